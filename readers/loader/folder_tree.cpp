#include "readers/loader/folder_tree.h"

#include <unordered_set>

#include "model/util/machine.h"

namespace trialview {
namespace {

bool isSameFile(const FileStamp& a, const FileStamp& b) { return a.inode == b.inode && a.device == b.device; }

void addFilePaths(const Folder& folder, std::vector<fs::path>& paths) {
    for (const auto& [name, file] : folder.files) paths.push_back(file->path());
}

}  // namespace

FolderTree::FolderTree(StoragePtr storage, std::function<void(const fs::path&)> beforeListing)
    : storage_(std::move(storage)), beforeListing_(std::move(beforeListing)) {
    checkRoot();
}

const Folder* FolderTree::find(const std::string& relative) const {
    if (relative.empty()) return &root_;
    const auto found = byPath_.find(root_.path.native() + (root_.path == "/" ? "" : "/") + relative);
    return found != byPath_.end() ? found->second : nullptr;
}

void FolderTree::checkRoot() {
    const fs::path& opened = storage_->root();
    const auto stamp = storage_->stamp(opened);
    std::string failure = stamp ? "" : systemError();
    if (stamp && !stamp->isFile && !stamp->isFolder) failure = "not a file or folder";
    changed_ = changed_ || failure != failure_;
    failure_ = failure;
    if (!failure_.empty()) return clear(root_);

    fs::path path = stamp->isFile ? opened.parent_path() : opened;
    if (path.empty()) path = ".";
    if (!path.has_filename() && path.has_relative_path()) path = path.parent_path();
    if (path != root_.path) {
        clear(root_);
        byPath_ = {{path.string(), &root_}};
        root_.path = path;
        root_.queued = false;
        noteNewListing(root_);
    }
    onlyFile_ = stamp->isFile ? opened.filename().string() : "";
    enqueue(root_);
}

void FolderTree::queueAll(bool distrustTimes) {
    checkRoot();
    if (!failure_.empty()) return;
    for (const auto& [path, folder] : byPath_) {
        folder->listingIsSettled = folder->listingIsSettled && !distrustTimes;
        enqueue(*folder);
    }
}

void FolderTree::queue(const fs::path& path) {
    auto found = byPath_.find(path);
    if (found == byPath_.end()) found = byPath_.find(path.parent_path());
    if (found == byPath_.end()) return;
    Folder& folder = *found->second;
    // In a small folder all files are looked at, since one may be a link to another.
    constexpr std::size_t crowd = 100;
    if (path != folder.path && folder.files.size() > crowd) {
        const auto file = folder.files.find(path.filename().native());
        const auto stamp = storage_->stamp(path);
        if (file != folder.files.end() && stamp && stamp->isFile) {
            unread_.emplace(folder.relative, &folder);
            return file->second->observe(*stamp);
        }
    }
    &folder == &root_ ? checkRoot() : enqueue(folder);
}

void FolderTree::enqueue(Folder& folder) {
    if (!std::exchange(folder.queued, true)) (folder.linked ? linkQueue_ : queue_).push_back(folder.path);
}

std::vector<std::string> FolderTree::takeBatch() {
    std::deque<std::string>& next = queue_.empty() ? linkQueue_ : queue_;
    constexpr std::size_t many = 4 * Lookahead::waitingThreads;
    const bool isWorthThreads = lookahead_.diskIsSlow() || (next.size() >= many / 2 && coreCount() > 1);
    const std::size_t most = isWorthThreads ? many : 1;
    std::vector<std::string> batch(std::min(most, next.size()));
    for (std::string& path : batch) {
        path = std::move(next.front());
        next.pop_front();
    }
    return batch;
}

void FolderTree::lookAheadAt(const std::vector<std::string>& batch) {
    lookahead_.fetchStamps({batch.begin(), batch.end()});
    std::vector<std::pair<fs::path, FolderScope>> toList;
    std::vector<fs::path> files;
    std::set<std::pair<std::uint64_t, std::uint64_t>> claimed;
    for (const std::string& path : batch) {
        const auto found = byPath_.find(path);
        const auto stamp = lookahead_.stamp(path);
        if (found == byPath_.end() || !stamp || !stamp->isFolder) continue;
        const Folder& folder = *found->second;
        addFilePaths(folder, files);
        const std::pair key{stamp->device, stamp->inode};
        const bool isItsOwn =
            isSameFile(*stamp, folder.stamp) || (!owners_.contains(key) && claimed.insert(key).second);
        if (!isItsOwn || (*stamp == folder.stamp && folder.listingIsSettled)) continue;
        if (beforeListing_) beforeListing_(folder.path);
        toList.emplace_back(folder.path, folder.scope);
    }
    lookahead_.fetchListings(toList);
    for (const auto& [folder, scope] : toList) {
        for (const Listing::File& file : lookahead_.listingOf(folder, scope)->files)
            files.push_back(folder / file.name);
    }
    std::ranges::sort(files, {}, &fs::path::native);
    files.erase(std::unique(files.begin(), files.end()), files.end());
    lookahead_.fetchStamps(std::move(files));
}

bool FolderTree::scan(Deadline deadline, const std::stop_token& stop) {
    while (!idle() && !stop.stop_requested()) {
        const std::vector<std::string> batch = takeBatch();
        try {
            if (batch.size() > 1) lookAheadAt(batch);
        } catch (const std::system_error&) {
            // It is met again below, where it is known whose fault it is.
        }
        for (const std::string& path : batch) {
            const auto found = byPath_.find(path);
            if (found != byPath_.end() && std::exchange(found->second->queued, false)) checkOrReport(*found->second);
        }
        lookahead_.forget();
        if (std::chrono::steady_clock::now() >= deadline) break;
    }
    return std::exchange(changed_, false);
}

Survey FolderTree::survey(bool waitForTails) {
    Survey survey;
    for (auto entry = unread_.begin(); entry != unread_.end();) {
        Folder& folder = *entry->second;
        bool hasMore = false;
        totalBytes_ -= std::exchange(folder.surveyedBytes, 0);
        for (const auto& [name, file] : folder.files) {
            folder.surveyedBytes += file->size();
            if (!file->needsRead(false) && !file->tailDue()) continue;
            hasMore = true;
            if (const auto due = file->tailDue()) survey.tailDue = std::min(survey.tailDue.value_or(infinity), *due);
            if (!file->needsRead(waitForTails)) continue;
            survey.unread.push_back({file.get(), &folder});
            survey.unreadBytes += file->unreadBytes();
        }
        totalBytes_ += folder.surveyedBytes;
        entry = hasMore ? std::next(entry) : unread_.erase(entry);
    }
    survey.totalBytes = totalBytes_;
    return survey;
}

void FolderTree::checkOrReport(Folder& folder) {
    try {
        check(folder);
    } catch (const std::system_error& error) {
        // What was read before stays, and the next full pass tries again.
        folder.listingIsSettled = false;
        const std::vector<Diagnostic> problems{{folder.path, {}, fmt::format("cannot list it: {}", error.what())}};
        if (std::exchange(folder.problems, problems) != problems) noteNewListing(folder);
    }
}

void FolderTree::check(Folder& folder) {
    const auto stamp = lookahead_.stamp(folder.path);
    if (!failure_.empty() || !stamp || !stamp->isFolder) return clear(folder);
    // Some network disks number a folder anew at will, so its files are kept until the listing says otherwise.
    if (!isSameFile(*stamp, folder.stamp) && !claim(folder, *stamp)) return clear(folder);
    if (*stamp != folder.stamp || !folder.listingIsSettled) {
        // A second change within the clock's tick would leave the same stamp.
        constexpr double coarsestTick = 2;
        folder.listingIsSettled = std::abs(lookahead_.answeredSince() - stamp->modified()) > coarsestTick;
        folder.stamp = *stamp;
        // Every time, since a folder that was removed and made again often has its old number.
        if (beforeListing_ && lookahead_.listingOf(folder.path, folder.scope) == nullptr) beforeListing_(folder.path);
        list(folder);
    }
    if (lookahead_.diskIsSlow()) {
        std::vector<fs::path> files;
        addFilePaths(folder, files);
        lookahead_.fetchStamps(std::move(files));
    }
    bool hasNews = false;
    const std::size_t gone = std::erase_if(folder.files, [&](const auto& entry) {
        const auto fileStamp = lookahead_.stamp(entry.second->path());
        if (!fileStamp) return errno == ENOENT || errno == ELOOP || errno == ENOTDIR;
        entry.second->observe(*fileStamp);
        hasNews = hasNews || entry.second->needsRead(false);
        return !fileStamp->isFile;
    });
    if (hasNews || gone > 0) unread_.emplace(folder.relative, &folder);
    if (gone == 0) return;
    noteNewListing(folder);
    folder.listingIsSettled = false;  // The target of a link can come back without a change to this folder.
    if (onlyFile_.empty())
        folder.problems = storage_->list(folder.path, folder.scope).problems;  // Such a link now dangles.
}

bool FolderTree::claim(Folder& folder, const FileStamp& stamp) {
    forget(folder);
    const std::pair key{stamp.device, stamp.inode};
    if (const auto found = owners_.find(key); found != owners_.end() && stamp.inode != 0) {
        Folder& owner = *found->second;
        if (isSameFile(storage_->stamp(owner.path).value_or(FileStamp{}), stamp)) {
            if (folder.linked || !owner.linked) return false;
            clear(owner);
        }
    }
    owners_[key] = &folder;
    return true;
}

void FolderTree::addFile(Folder& folder, const Listing::File& listed) {
    std::unique_ptr<SourceFile>& file = folder.files[listed.name];
    if (file) return;
    const bool byName = !onlyFile_.empty();
    file = std::make_unique<SourceFile>(*storage_, byName ? storage_->root() : folder.path / listed.name, listed.weight,
                                        byName);
    unread_.emplace(folder.relative, &folder);
    noteNewListing(folder);
}

Folder& FolderTree::addSubfolder(Folder& folder, const Listing::Subfolder& listed) {
    std::unique_ptr<Folder>& child = folder.subfolders[listed.name];
    const bool linked = folder.linked || listed.isLink;
    if (child && child->linked == linked && child->scope == listed.scope) return *child;
    if (child) drop(*child);
    const std::string& name = listed.name;
    child = std::make_unique<Folder>(
        Folder{folder.relative.empty() ? name : folder.relative + "/" + name, folder.path / name, &folder});
    child->linked = linked;
    child->scope = listed.scope;
    byPath_[child->path] = child.get();
    noteNewListing(folder);
    noteNewListing(*child);
    return *child;
}

void FolderTree::list(Folder& folder) {
    if (!onlyFile_.empty())
        return addFile(folder, {onlyFile_, storage_->filter().weightOf(onlyFile_).value_or(Weight::Log)});

    Listing listing = lookahead_.list(folder.path, folder.scope);
    folder.listingIsSettled = folder.listingIsSettled && listing.isSettled;
    for (const Listing::File& file : listing.files) addFile(folder, file);
    std::unordered_set<std::string_view> names;
    for (const Listing::Subfolder& listed : listing.subfolders) names.insert(listed.name);
    std::erase_if(folder.subfolders, [&](const auto& entry) {
        if (names.contains(entry.first)) return false;
        drop(*entry.second);
        noteNewListing(folder);
        return true;
    });
    // In natural order, so that the runs that are listed first are also the first to show.
    std::ranges::sort(listing.subfolders, naturalLess, &Listing::Subfolder::name);
    for (const Listing::Subfolder& listed : listing.subfolders) {
        Folder& child = addSubfolder(folder, listed);
        // Nothing else tells of a folder that a rename further up has replaced, or of a link that leads elsewhere now.
        if (child.stamp.inode != listed.inode || child.stamp.inode == 0) enqueue(child);
    }
    if (listing.problems != folder.problems) noteNewListing(folder);
    folder.problems = std::move(listing.problems);
    folder.unopened = std::move(listing.unopened);
}

void FolderTree::noteNewListing(const Folder& folder) {
    changes_[folder.relative] = FolderChange::Listing;
    changed_ = true;
}

void FolderTree::forget(const Folder& folder) {
    const auto owner = owners_.find({folder.stamp.device, folder.stamp.inode});
    if (owner != owners_.end() && owner->second == &folder) owners_.erase(owner);
}

void FolderTree::clear(Folder& folder) {
    for (const auto& [name, child] : folder.subfolders) drop(*child);
    if (!folder.files.empty() || !folder.subfolders.empty() || !folder.problems.empty()) noteNewListing(folder);
    forget(folder);
    unread_.erase(folder.relative);
    totalBytes_ -= std::exchange(folder.surveyedBytes, 0);
    folder.subfolders.clear();
    folder.files.clear();
    folder.problems.clear();
    folder.unopened.clear();
    folder.stamp = {};
}

void FolderTree::drop(Folder& folder) {
    clear(folder);
    byPath_.erase(folder.path);
    noteNewListing(folder);
}

}  // namespace trialview
