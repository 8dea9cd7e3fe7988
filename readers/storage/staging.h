#pragma once

#include <functional>
#include <set>
#include <stop_token>
#include <vector>

#include "readers/storage/input_file.h"

namespace trialview {

/// A hidden folder in a mirror, where a sync works. Its files are linked into the mirror when they are fit to read.
///
/// Older rclone empties a file to copy it again, and every version removes a copy that failed. Written straight
/// into the mirror, a running job's charts would vanish and grow back at each pass.
class Staging {
public:
    enum class Pass : std::uint8_t {
        Running,  ///< Only new files show, and grow as they arrive.
        Failed,   ///< Files are replaced too, but never by shorter ones.
        Whole,    ///< Files are also removed, unless none would be left.
    };

    /// Waits while another process syncs the same mirror.
    static Result<Staging> enter(const fs::path& mirror, const std::stop_token& stop);

    const fs::path& mirror() const { return mirror_; }
    fs::path incoming() const;
    /// Where rclone moves a file instead of writing over it, which would reach the mirror through the link.
    fs::path replaced() const;

    /// The whole files in `incoming`, relative to it.
    std::vector<std::pair<fs::path, FileStamp>> arrivedFiles() const;
    /// Returns how many files the remote folder has given. The old copies of `unreadable` paths stay.
    Result<std::size_t> publish(Pass pass, const std::set<fs::path>& unreadable = {}) const;
    /// Removes from the mirror, with all that it holds, what is no longer in the remote folder.
    void removeUnless(const std::function<bool(const fs::path& entry, bool isFolder)>& stays,
                      const std::set<fs::path>& unreadable) const;

private:
    fs::path mirror_;
    Descriptor lock_;
};

}  // namespace trialview
