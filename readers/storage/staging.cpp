#include "readers/storage/staging.h"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

namespace trialview {
namespace {

constexpr std::string_view stagingName = ".staging";

bool isUnfinished(const fs::path& file) { return file.extension() == ".partial"; }

/// Relative to `folder`, and each before what it holds.
std::vector<fs::path> entriesBelow(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (entry->path().filename() == stagingName) {
            entry.disable_recursion_pending();
        } else {
            entries.push_back(entry->path().lexically_relative(folder));
        }
    }
    return entries;
}

/// A reader of `target` sees the old file or the new one, never a part.
std::error_code linkInPlace(const fs::path& source, const fs::path& target, const fs::path& scratch) {
    std::error_code error;
    fs::remove(scratch, error);
    fs::create_hard_link(source, scratch, error);
    if (error) {  // Some disks have no hard links.
        const fs::file_time_type time = fs::last_write_time(source, error);
        if (fs::copy_file(source, scratch, error)) fs::last_write_time(scratch, time, error);
    }
    if (!error) fs::create_directories(target.parent_path(), error);
    if (!error) fs::rename(scratch, target, error);
    return error;
}

}  // namespace

Result<Staging> Staging::enter(const fs::path& mirror, const std::stop_token& stop) {
    Staging staging;
    staging.mirror_ = mirror;
    std::error_code error;
    fs::create_directories(staging.incoming(), error);
    staging.lock_ =
        Descriptor(::open((mirror / stagingName / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!staging.lock_.valid()) return failure("cannot write to the cache: {}", systemError());
    // Any other error is a disk without locks.
    while (::flock(staging.lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (stop.stop_requested()) return failure("cancelled");
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    // Those of a cancelled pass. rclone would use the name again, then fail to delete it.
    for (const fs::path& entry : entriesBelow(staging.incoming())) {
        if (isUnfinished(entry)) fs::remove(staging.incoming() / entry, error);
    }
    return staging;
}

fs::path Staging::incoming() const { return mirror_ / stagingName / "incoming"; }
fs::path Staging::replaced() const { return mirror_ / stagingName / "replaced"; }

void Staging::removeUnless(const std::function<bool(const fs::path&, bool)>& stays,
                           const std::set<fs::path>& unreadable) const {
    for (const fs::path& entry : entriesBelow(mirror_)) {
        std::error_code ignored;
        if (!stays(entry, fs::is_directory(mirror_ / entry, ignored)) &&
            std::ranges::none_of(unreadable,
                                 [&](const fs::path& path) { return liesIn(path, entry) || liesIn(entry, path); }))
            fs::remove_all(mirror_ / entry, ignored);
    }
}

std::vector<std::pair<fs::path, FileStamp>> Staging::arrivedFiles() const {
    std::vector<std::pair<fs::path, FileStamp>> files;
    for (fs::path& entry : entriesBelow(incoming())) {
        const auto stamp = stampOf(incoming() / entry);
        if (stamp && stamp->isFile && !isUnfinished(entry)) files.emplace_back(std::move(entry), *stamp);
    }
    return files;
}

Result<std::size_t> Staging::publish(Pass pass, const std::set<fs::path>& unreadable) const {
    std::error_code ignored;
    const auto files = arrivedFiles();
    if (pass != Pass::Running) fs::remove_all(replaced(), ignored);
    const auto hasCome = [this](const fs::path& entry, bool isFolder) {
        const auto source = stampOf(incoming() / entry);
        return source && source->isFolder == isFolder;
    };
    if (pass == Pass::Whole && !files.empty()) removeUnless(hasCome, unreadable);

    for (const auto& [entry, stamp] : files) {
        if (const auto shown = stampOf(mirror_ / entry)) {
            if (shown->isCopyOf(stamp) || pass == Pass::Running || (pass == Pass::Failed && stamp.size < shown->size))
                continue;
        }
        const std::error_code error = linkInPlace(incoming() / entry, mirror_ / entry, mirror_ / stagingName / "link");
        if (error) return failure("cannot write {} to the cache: {}", entry.string(), error.message());
    }
    return files.size();
}

}  // namespace trialview
