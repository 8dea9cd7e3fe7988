#include "readers/storage/ssh/sftp_walk.h"

namespace trialview {
namespace {

class SftpWalk {
public:
    SftpWalk(SftpChannel& channel, const FileFilter& filter) : channel_(channel), filter_(filter) {}

    Result<RemoteTree> from(const fs::path& real, const std::stop_token& stop) {
        links_.emplace(fs::path(), Folder{{}, real, {}});
        while (!links_.empty()) {
            // After the folders themselves, and in order, so that one with several names always gets the same.
            for (const auto& [path, link] : std::exchange(links_, {})) {
                if (std::ranges::any_of(walked_, [real = link.real](const fs::path& top) { return liesIn(real, top); }))
                    continue;
                walked_.push_back(link.real);
                enter(link);
            }
            if (Result<void> done = channel_.run(stop); !done) return tl::make_unexpected(done.error());
        }
        return std::move(tree_);
    }

private:
    struct Folder {
        fs::path path, real;
        FolderScope scope;
    };

    void enter(const Folder& folder) {
        sftpList(channel_, folder.real, [this, folder](const Result<std::vector<SftpEntry>>& entries) {
            if (entries) return takeAll(folder, *entries);
            tree_.unreadable.push_back({folder.path, {}, entries.error()});
        });
    }

    void takeAll(Folder folder, const std::vector<SftpEntry>& entries) {
        Listing named;
        for (const SftpEntry& entry : entries) {
            if (const auto weight = filter_.weightOf(entry.name)) named.files.push_back({entry.name, *weight});
        }
        if (!filter_.takesAllIn(folder.scope))
            folder.scope = ownScopeOf(folder.real, named, filter_).value_or(folder.scope);
        for (const SftpEntry& entry : entries) {
            if (entry.isLink) {
                follow(folder, entry.name);
            } else if (entry.isFolder && filter_.takesFolder(entry.name)) {
                if (std::ranges::find(walked_, folder.real / entry.name) == walked_.end())
                    enter({folder.path / entry.name, folder.real / entry.name, folder.scope.below(entry.name)});
            } else if (entry.isFile) {
                takeFile(folder, entry.name, entry);
            }
        }
    }

    void follow(const Folder& holder, const std::string& name) {
        sftpResolve(channel_, holder.real / name, [this, holder, name](const Result<SftpEntry>& target) {
            if (!target) {
                if (filter_.takesFile(name))
                    tree_.unreadable.push_back({holder.path / name, {}, "it is a link: " + target.error()});
            } else if (target->isFile) {
                takeFile(holder, name, *target);
            } else if (target->isFolder && filter_.takesFolder(name) && !liesIn(holder.real, target->name)) {
                links_.emplace(holder.path / name, Folder{holder.path / name, target->name, holder.scope.below(name)});
            }
        });
    }

    void takeFile(const Folder& folder, const std::string& name, const SftpEntry& entry) {
        if (name.starts_with('.')) return;
        std::optional<Weight> weight = filter_.takesAllIn(folder.scope) ? Weight::Log : filter_.weightOf(name);
        if (modelArchives_.matches(name)) weight = Weight::Checkpoint;
        if (weight)
            tree_.files.push_back({folder.path / name, folder.real / name, entry.size, entry.modifiedNanos, *weight});
    }

    SftpChannel& channel_;
    const FileFilter& filter_;
    const Glob modelArchives_{modelArchiveGlob};
    RemoteTree tree_;
    std::map<fs::path, Folder> links_;
    std::vector<fs::path> walked_;
};

}  // namespace

Result<RemoteTree> walkOverSftp(SftpChannel& channel, const std::string& path, const FileFilter& filter,
                                const std::stop_token& stop) {
    Result<SftpEntry> top;
    sftpResolve(channel, path, [&](const Result<SftpEntry>& entry) { top = entry; });
    if (Result<void> done = channel.run(stop); !done) return tl::make_unexpected(done.error());
    if (!top) return failure("there is no such folder, or it cannot be reached: {}", top.error());
    if (top->isFile) return RemoteTree{{{fs::path(path).filename(), top->name, top->size, top->modifiedNanos}}, {}};

    Result<RemoteTree> tree = SftpWalk(channel, filter).from(top->name, stop);
    if (tree && !tree->unreadable.empty() && tree->unreadable.front().file.empty())
        return failure("cannot list it: {}", tree->unreadable.front().cause);
    return tree;
}

}  // namespace trialview
