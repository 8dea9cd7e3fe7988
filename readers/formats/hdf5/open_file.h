#pragma once

#include <functional>
#include <set>

#include "helper.pb.h"
#include "model/util/result.h"
#include "readers/formats/hdf5/file_image.h"

namespace trialview::hdf5 {

/// The helper's side: the only code that gives a user's file to the library.
class OpenFile {
public:
    using Found = std::function<void(helper::Object)>;

    /// An empty path only closes the last file.
    Result<void> open(const helper::Request& request);
    /// Follows hard links only, and visits each object once.
    void list(const Found& found);
    Result<void> read(const helper::Slice& slice, std::string& out);

private:
    void visit(hid_t object, const std::string& path, int depth, const Found& found);

    std::optional<FileImage> image_;
    Handle file_;
    std::set<std::string> visited_;
};

}  // namespace trialview::hdf5
