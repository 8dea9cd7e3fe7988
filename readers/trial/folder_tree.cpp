#include "readers/trial/folder_tree.h"

#include <dirent.h>

namespace trialview {

const Folder* Folder::subfolder(std::string_view name) const {
    const auto found = subfolders.find(name);
    return found != subfolders.end() ? found->second.get() : nullptr;
}

FolderTree::FolderTree(const fs::path& opened, std::function<void(const fs::path&)> beforeListing)
    : opened_(opened), beforeListing_(std::move(beforeListing)) {
    checkRoot();
}

void FolderTree::checkRoot() {
    const auto stamp = stampOf(opened_);
    const std::string failure = !stamp ? systemError() : stamp->isFile || stamp->isFolder ? "" : "not a file or folder";
    changed_ = changed_ || failure != failure_;
    failure_ = failure;
    if (!failure_.empty()) return clear(root_);

    fs::path path = stamp->isFile ? opened_.parent_path() : opened_;
    if (path.empty()) path = ".";
    if (!path.has_filename() && path.has_relative_path()) path = path.parent_path();
    if (path != root_.path) {
        clear(root_);
        byPath_ = {{path.string(), &root_}};
        root_.path = path;
    }
    onlyFile_ = stamp->isFile ? opened_.filename().string() : "";
    queue_.push_back(root_.path);
}

void FolderTree::queueAll(bool distrustTimes) {
    queue_.clear();
    linkQueue_.clear();
    checkRoot();
    if (!failure_.empty()) return;
    for (const auto& [path, folder] : byPath_) {
        folder->listingIsSettled = folder->listingIsSettled && !distrustTimes;
        if (folder != &root_) (folder->linked ? linkQueue_ : queue_).push_back(path);
    }
}

void FolderTree::queue(const fs::path& folder) {
    if (folder == root_.path) return checkRoot();
    if (byPath_.contains(folder)) queue_.push_back(folder);
}

bool FolderTree::scan(Deadline deadline, const std::stop_token& stop) {
    while (!idle() && !stop.stop_requested()) {
        std::deque<std::string>& next = queue_.empty() ? linkQueue_ : queue_;
        const auto found = byPath_.find(next.front());
        next.pop_front();
        if (found != byPath_.end()) check(*found->second);
        if (std::chrono::steady_clock::now() >= deadline) break;
    }
    return std::exchange(changed_, false);
}

void FolderTree::check(Folder& folder) {
    const auto stamp = stampOf(folder.path);
    if (!stamp || !stamp->isFolder) return clear(folder);
    if (stamp->inode != folder.stamp.inode || stamp->device != folder.stamp.device) {
        // Some network disks number a folder anew at will, so its files are kept until the listing says otherwise.
        forget(folder);
        Folder*& owner = owners_[{stamp->device, stamp->inode}];
        const auto ownersStamp = owner != nullptr ? stampOf(owner->path) : std::nullopt;
        const bool taken = ownersStamp && ownersStamp->inode == stamp->inode && stamp->inode != 0;
        if (taken && (folder.linked || !owner->linked)) return clear(folder);
        if (taken) clear(*std::exchange(owner, nullptr));
        owners_[{stamp->device, stamp->inode}] = &folder;
        if (beforeListing_) beforeListing_(folder.path);
    }
    if (*stamp != folder.stamp || !folder.listingIsSettled) {
        // A second change within the clock's tick would leave the same stamp.
        constexpr double coarsestTick = 2;
        folder.listingIsSettled = std::abs(currentTime() - stamp->modified()) > coarsestTick;
        folder.stamp = *stamp;
        list(folder);
    }
    std::erase_if(folder.files, [&](const auto& entry) {
        const auto fileStamp = stampOf(entry.second->path());
        const bool gone = fileStamp ? !fileStamp->isFile : errno == ENOENT || errno == ELOOP;
        if (fileStamp) entry.second->observe(*fileStamp);
        changed_ = changed_ || gone;
        return gone;
    });
}

void FolderTree::list(Folder& folder) {
    const auto addFile = [&](const std::string& name) {
        std::unique_ptr<SourceFile>& file = folder.files[name];
        if (!file)
            file = std::make_unique<SourceFile>(onlyFile_.empty() ? folder.path / name : opened_, !onlyFile_.empty());
    };
    if (!onlyFile_.empty()) return addFile(onlyFile_);

    std::vector<Diagnostic> problems;
    std::set<std::string> subfolders;
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(::opendir(folder.path.c_str()), ::closedir);
    if (!listing) problems.push_back({folder.path, {}, "cannot list it: " + systemError()});
    while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
        const std::string_view name = entry->d_name;
        FileStamp kind{.isFile = entry->d_type == DT_REG, .isFolder = entry->d_type == DT_DIR};
        if (entry->d_type == DT_LNK || entry->d_type == DT_UNKNOWN) {
            const auto target = stampOf(folder.path / name);
            if (!target && errno == ELOOP)
                problems.push_back({folder.path / name, {}, "it is a loop of symbolic links"});
            if (!target) continue;
            kind = *target;
        }
        if (kind.isFolder && !isIgnoredFolder(name)) {
            std::unique_ptr<Folder>& child = folder.subfolders[*subfolders.emplace(name).first];
            if (!child) {
                const std::string relative =
                    folder.relative.empty() ? std::string(name) : fmt::format("{}/{}", folder.relative, name);
                child = std::make_unique<Folder>(Folder{relative, folder.path / name, &folder});
                child->linked = folder.linked || entry->d_type == DT_LNK;
                byPath_[child->path] = child.get();
                changed_ = true;
            }
            // One that has not been listed is new, or was removed and made again.
            if (child->stamp.inode == 0) (child->linked ? linkQueue_ : queue_).push_back(child->path);
        } else if (!kind.isFolder && isCandidateName(name)) {
            kind.isFile ? addFile(entry->d_name) : problems.push_back({folder.path / name, {}, "not a regular file"});
        }
    }
    std::erase_if(folder.subfolders, [&](const auto& entry) {
        if (subfolders.contains(entry.first)) return false;
        clear(*entry.second);
        byPath_.erase(entry.second->path);
        return changed_ = true;
    });
    std::ranges::sort(problems, {}, &Diagnostic::file);
    changed_ = changed_ || problems != folder.problems;
    folder.problems = std::move(problems);
}

void FolderTree::forget(const Folder& folder) {
    const auto owner = owners_.find({folder.stamp.device, folder.stamp.inode});
    if (owner != owners_.end() && owner->second == &folder) owners_.erase(owner);
}

void FolderTree::clear(Folder& folder) {
    for (const auto& [name, child] : folder.subfolders) {
        clear(*child);
        byPath_.erase(child->path);
    }
    changed_ = changed_ || !folder.files.empty() || !folder.subfolders.empty();
    forget(folder);
    folder.subfolders.clear();
    folder.files.clear();
    folder.problems.clear();
    folder.stamp = {};
}

}  // namespace trialview
