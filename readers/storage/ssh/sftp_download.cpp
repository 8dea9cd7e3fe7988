#include "readers/storage/ssh/sftp_download.h"

#include <fcntl.h>

namespace trialview {
namespace {

/// Below this, a whole copy takes no longer.
constexpr std::uint64_t smallestExtendedBySftp = 64 << 10;

void removeWhatHasGone(const RemoteTree& tree, const Staging& staging) {
    std::set<fs::path> files, folders, unreadable;
    for (const RemoteTree::File& file : tree.files) {
        files.insert(file.path);
        for (fs::path folder = file.path.parent_path(); !folder.empty() && folders.insert(folder).second;)
            folder = folder.parent_path();
    }
    for (const Diagnostic& problem : tree.unreadable) unreadable.insert(problem.file);
    staging.removeUnless(
        [&](const fs::path& entry, bool isFolder) { return (isFolder ? folders : files).contains(entry); }, unreadable);
}

class Download {
public:
    using File = RemoteTree::File;

    Download(SftpChannel& channel, const Staging& staging, const FetchRequest& request,
             std::vector<Diagnostic>& unreadable)
        : channel_(channel), staging_(staging), request_(request), unreadable_(unreadable) {}

    void add(const File& file) {
        const auto copy = stampOf(copyOf(file));
        if (copy && copy->isCopyOf(file)) return;
        sftpRead(channel_, file.remotePath, [this, &file] {
            auto growing = file.weight == Weight::Checkpoint
                               ? std::nullopt
                               : GrowingCopy::of(copyOf(file), file.size, smallestExtendedBySftp);
            return growing ? extend(file, std::make_shared<GrowingCopy>(std::move(*growing))) : copyWhole(file);
        });
        const bool grows = copy && file.weight != Weight::Checkpoint &&
                           GrowingCopy::suits(copy->size, file.size, smallestExtendedBySftp);
        progress_.totalBytes += file.size - (grows ? copy->size : 0);
    }

    Result<void> run() {
        showProgress();
        Result<void> done = channel_.run(request_.stop);
        if (done && !cacheError_.empty()) return failure("cannot write to the cache: {}", cacheError_);
        progress_.doneBytes = progress_.totalBytes;
        if (done) showProgress();
        return done;
    }

private:
    fs::path copyOf(const File& file) const { return staging_.mirror() / file.path; }

    SftpReading extend(const File& file, const std::shared_ptr<GrowingCopy>& growing) {
        const auto take = [this, growing](std::string_view bytes) {
            count(bytes);
            return growing->take(bytes);
        };
        const auto onEnd = [this, &file, growing](const Result<void>& result) {
            if (!result) return unreadable_.push_back({file.path, {}, result.error()});
            if (growing->isWhole()) return setModified(copyOf(file), file.modifiedNanos);
            progress_.totalBytes += file.size;
            sftpRead(channel_, file.remotePath, [this, &file] { return copyWhole(file); });
        };
        return {{growing->ranges().begin(), growing->ranges().end()}, take, onEnd};
    }

    /// A new log shows while it arrives, and a later pass goes on with it. Any other file shows only once it is whole.
    SftpReading copyWhole(const File& file) {
        const bool showsAtOnce = file.weight != Weight::Checkpoint && !stampOf(copyOf(file));
        const fs::path target = showsAtOnce ? copyOf(file) : staging_.incoming() / fmt::format("{}.partial", ++staged_);
        const auto output = std::make_shared<Descriptor>();
        const auto take = [this, &file, target, output](std::string_view bytes) {
            if (!output->valid()) {
                std::error_code ignored;
                fs::create_directories(copyOf(file).parent_path(), ignored);
                *output =
                    Descriptor(::open(target.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
            }
            count(bytes);
            if (cacheError_.empty() && !(output->valid() && output->writeAll(bytes))) cacheError_ = systemError();
            return cacheError_.empty();
        };
        const auto onEnd = [this, &file, target, take](const Result<void>& result) {
            if (!result) return unreadable_.push_back({file.path, {}, result.error()});
            if (!take({})) return;  // It makes an empty file too.
            setModified(target, file.modifiedNanos);
            if (::rename(target.c_str(), copyOf(file).c_str()) != 0) cacheError_ = systemError();
        };
        return {{{0, file.size}}, take, onEnd};
    }

    void count(std::string_view bytes) {
        progress_.doneBytes = std::min(progress_.doneBytes + bytes.size(), progress_.totalBytes);
        if (std::chrono::steady_clock::now() >= nextShown_) showProgress();
    }

    void showProgress() {
        nextShown_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(200);
        if (request_.onProgress) request_.onProgress(progress_);
    }

    SftpChannel& channel_;
    const Staging& staging_;
    const FetchRequest& request_;
    std::vector<Diagnostic>& unreadable_;
    SyncProgress progress_;
    std::chrono::steady_clock::time_point nextShown_;
    std::size_t staged_ = 0;
    std::string cacheError_;
};

}  // namespace

Result<std::size_t> downloadOverSftp(SftpChannel& channel, RemoteTree& tree, const Staging& staging,
                                     const FetchRequest& request) {
    if (tree.files.empty()) return 0;
    removeWhatHasGone(tree, staging);
    if (request.scope == SyncScope::Logs)
        std::erase_if(tree.files, [](const RemoteTree::File& file) { return file.weight == Weight::Checkpoint; });
    std::ranges::sort(tree.files, {}, [](const RemoteTree::File& file) { return std::tie(file.weight, file.path); });

    Download download(channel, staging, request, tree.unreadable);
    for (const RemoteTree::File& file : tree.files) download.add(file);
    return download.run().map([&] {
        return static_cast<std::size_t>(std::ranges::count_if(tree.files, [&](const RemoteTree::File& file) {
            return stampOf(staging.mirror() / file.path).has_value();
        }));
    });
}

}  // namespace trialview
