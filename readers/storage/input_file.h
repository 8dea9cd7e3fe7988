#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "model/util/result.h"
#include "readers/storage/descriptor.h"

namespace trialview {

namespace fs = std::filesystem;

/// What `stat` says: enough to tell that a file or folder has changed.
struct FileStamp {
    std::uint64_t device = 0, inode = 0, size = 0;
    std::int64_t modifiedNanos = 0, changedNanos = 0;
    bool isFile = false, isFolder = false;

    double modified() const { return static_cast<double>(modifiedNanos) * 1e-9; }
    /// A copy is up to date if it has its source's size and time.
    template <class Source>
    bool isCopyOf(const Source& source) const {
        return size == source.size && modifiedNanos == source.modifiedNanos;
    }
    bool operator==(const FileStamp&) const = default;
};

/// Follows links. On failure `errno` says why.
std::optional<FileStamp> stampOf(const fs::path& path);

/// Whether `path` is `folder` or below it, by their names alone.
inline bool liesIn(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// Unix seconds.
double currentTime();

/// A regular file, read by offset from any thread. It is never mapped: a sync tool may shorten it at any moment.
class InputFile {
public:
    static Result<std::shared_ptr<const InputFile>> open(const fs::path& path);
    static Result<std::shared_ptr<const InputFile>> adopt(Descriptor descriptor);

    /// As it was when opened.
    const FileStamp& stamp() const { return stamp_; }
    std::uint64_t size() const { return stamp_.size; }
    int descriptor() const { return descriptor_.number(); }

    /// Returns how many bytes it read: fewer only at the end of the file. Throws `std::system_error` if the disk fails.
    std::size_t readAt(std::uint64_t offset, std::span<char> out) const;
    /// The same for two buffers, one after the other.
    std::size_t readAt(std::uint64_t offset, std::span<char> first, std::span<char> second) const;
    std::string read(std::uint64_t offset, std::uint64_t most) const;
    /// Whether a read has met the end before `size`.
    bool shrank() const { return shrank_; }

private:
    Descriptor descriptor_;
    FileStamp stamp_;
    mutable std::atomic<bool> shrank_ = false;
};

using InputFilePtr = std::shared_ptr<const InputFile>;

/// A moving view of a file through one reused buffer.
class FileWindow {
public:
    /// This many readable bytes follow every view, for parsers that read in whole vectors.
    static constexpr std::size_t padding = 64;

    FileWindow(const InputFile& file, std::size_t readAhead) : file_(file), readAhead_(readAhead) {}

    std::uint64_t fileSize() const { return file_.size(); }

    /// All that is buffered from `offset` on: at least `least` bytes, unless the file ends first. Ends earlier views.
    std::string_view from(std::uint64_t offset, std::size_t least) {
        if (offset < start_ || offset - start_ + least > filled_) refill(offset, least);
        return {buffer_.get() + (offset - start_), static_cast<std::size_t>(filled_ - (offset - start_))};
    }
    std::string_view view(std::uint64_t offset, std::size_t length) { return from(offset, length).substr(0, length); }
    /// Whether the buffer has the bytes before `offset`, or begins there.
    bool holds(std::uint64_t offset) const { return offset >= start_ && offset - start_ <= filled_; }

private:
    void refill(std::uint64_t offset, std::size_t least);

    const InputFile& file_;
    std::size_t readAhead_;
    /// Each doubles the next read. On a fast disk, small ones stay in the processor's cache.
    std::size_t slowReads_ = 0;
    std::unique_ptr<char[]> buffer_;
    std::size_t capacity_ = 0, filled_ = 0;
    std::uint64_t start_ = 0;
};

}  // namespace trialview
