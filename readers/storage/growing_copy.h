#pragma once

#include <array>

#include "readers/storage/input_file.h"

namespace trialview {

struct ByteRange {
    std::uint64_t offset = 0, size = 0;
};

/// Adds to a copy in the cache what its remote file has gained. As for a local file, that has grown if the first and
/// last 4 KiB of its old length are unchanged.
class GrowingCopy {
public:
    /// Whether the copy has `least` bytes, and fewer than the remote file.
    static bool suits(std::uint64_t copySize, std::uint64_t remoteSize, std::uint64_t least) {
        return copySize >= std::max(least, compared) && copySize < remoteSize;
    }
    /// Nothing unless it `suits`.
    static std::optional<GrowingCopy> of(const fs::path& copy, std::uint64_t remoteSize, std::uint64_t least);

    /// What to fetch and pass to `take`, in this order.
    const std::array<ByteRange, 2>& ranges() const { return ranges_; }
    /// False if the file was rewritten, or the copy cannot be written. The copy never gets a byte of another file.
    bool take(std::string_view bytes);
    bool isWhole() const { return missing_ == 0; }

private:
    static constexpr std::uint64_t compared = 4096;

    std::array<ByteRange, 2> ranges_;
    std::string toConfirm_;
    std::uint64_t missing_ = 0;
    Descriptor copy_;
};

/// Gives a copy its remote file's time.
void setModified(const fs::path& file, std::int64_t nanos);

}  // namespace trialview
