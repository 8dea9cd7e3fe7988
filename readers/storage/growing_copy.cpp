#include "readers/storage/growing_copy.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace trialview {

std::optional<GrowingCopy> GrowingCopy::of(const fs::path& copy, std::uint64_t remoteSize, std::uint64_t least) {
    const Result<InputFilePtr> old = InputFile::open(copy);
    const std::uint64_t size = old ? (*old)->size() : 0;
    if (!suits(size, remoteSize, least)) return std::nullopt;
    GrowingCopy growing;
    growing.copy_ = Descriptor(::open(copy.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!growing.copy_.valid()) return std::nullopt;
    growing.missing_ = remoteSize - size;
    growing.ranges_ = {{{0, compared}, {size - compared, compared + growing.missing_}}};
    growing.toConfirm_ = (*old)->read(0, compared) + (*old)->read(size - compared, compared);
    return growing;
}

bool GrowingCopy::take(std::string_view bytes) {
    const std::string_view known = bytes.substr(0, toConfirm_.size()), added = bytes.substr(known.size());
    if (!toConfirm_.starts_with(known) || added.size() > missing_ || !copy_.writeAll(added)) return false;
    toConfirm_.erase(0, known.size());
    missing_ -= added.size();
    return true;
}

void setModified(const fs::path& file, std::int64_t nanos) {
    constexpr std::int64_t perSecond = 1'000'000'000;
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {nanos / perSecond, nanos % perSecond}}};
    ::utimensat(AT_FDCWD, file.c_str(), times.data(), 0);  // If it fails, the file is only fetched again.
}

}  // namespace trialview
