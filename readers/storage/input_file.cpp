#include "readers/storage/input_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include <array>
#include <chrono>
#include <cstring>

namespace trialview {
namespace {

FileStamp stampFrom(const struct stat& status) {
    const auto nanos = [](const timespec& time) {
        constexpr std::int64_t farthest = 9'000'000'000;
        return std::clamp<std::int64_t>(time.tv_sec, -farthest, farthest) * 1'000'000'000 + time.tv_nsec;
    };
    return {status.st_dev,          status.st_ino,         static_cast<std::uint64_t>(status.st_size),
            nanos(status.st_mtim),  nanos(status.st_ctim), S_ISREG(status.st_mode),
            S_ISDIR(status.st_mode)};
}

}  // namespace

std::optional<FileStamp> stampOf(const fs::path& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return stampFrom(status);
}

double currentTime() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<InputFilePtr> InputFile::open(const fs::path& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for its writer.
    Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!descriptor.valid()) return failure("cannot open it: {}", systemError());
    return adopt(std::move(descriptor));
}

Result<InputFilePtr> InputFile::adopt(Descriptor descriptor) {
    struct stat status {};
    if (::fstat(descriptor.number(), &status) != 0) return failure("cannot open it: {}", systemError());
    if (!S_ISREG(status.st_mode)) return failure("not a regular file");
    auto file = std::make_shared<InputFile>();
    file->descriptor_ = std::move(descriptor);
    file->stamp_ = stampFrom(status);
    return file;
}

std::size_t InputFile::readAt(std::uint64_t offset, std::span<char> out) const {
    if (offset >= size()) return 0;
    const std::size_t wanted = std::min<std::uint64_t>(out.size(), size() - offset);
    std::size_t done = 0;
    while (done < wanted) {
        const ssize_t got = ::pread(descriptor(), out.data() + done, wanted - done, static_cast<off_t>(offset + done));
        if (got == 0) {
            shrank_ = true;
            break;
        }
        if (got > 0) {
            done += static_cast<std::size_t>(got);
        } else if (errno != EINTR) {
            throw std::system_error(errno, std::generic_category(), fmt::format("cannot read byte {}", offset + done));
        }
    }
    return done;
}

std::size_t InputFile::readAt(std::uint64_t offset, std::span<char> first, std::span<char> second) const {
    const std::array<iovec, 2> parts{{{first.data(), first.size()}, {second.data(), second.size()}}};
    const std::size_t wanted = first.size() + second.size();
    if (offset + wanted <= size() &&
        ::preadv(descriptor(), parts.data(), 2, static_cast<off_t>(offset)) == static_cast<ssize_t>(wanted))
        return wanted;
    const std::size_t got = readAt(offset, first);
    return got < first.size() ? got : got + readAt(offset + got, second);
}

std::string InputFile::read(std::uint64_t offset, std::uint64_t most) const {
    std::string bytes(offset < size() ? std::min(most, size() - offset) : 0, '\0');
    bytes.resize(readAt(offset, bytes));
    return bytes;
}

void FileWindow::refill(std::uint64_t offset, std::size_t least) {
    const std::uint64_t left = offset < file_.size() ? file_.size() - offset : 0;
    const std::size_t wanted = std::min<std::uint64_t>(std::max(least, readAhead_ << slowReads_), left);
    if (!buffer_ || wanted > capacity_) {
        buffer_ = std::make_unique_for_overwrite<char[]>(wanted + padding);
        capacity_ = wanted;
    }
    start_ = offset;
    filled_ = 0;
    const auto started = std::chrono::steady_clock::now();
    filled_ = file_.readAt(offset, {buffer_.get(), wanted});
    constexpr std::size_t mostDoublings = 4;
    const bool wasSlow = std::chrono::steady_clock::now() - started > std::chrono::milliseconds(1);
    slowReads_ = wasSlow ? std::min(slowReads_ + 1, mostDoublings) : 0;
    std::memset(buffer_.get() + filled_, 0, padding);
}

}  // namespace trialview
