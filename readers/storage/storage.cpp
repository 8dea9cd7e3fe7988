#include "readers/storage/storage.h"

#include <dirent.h>

#include "model/util/text.h"

namespace trialview {
namespace {

/// Of a link, all but `isLink` describe its target.
struct ListedEntry {
    std::uint64_t inode = 0;
    bool isFile = false, isFolder = false, isLink = false;
};

/// Asks the disk only where the listing does not tell. On failure `errno` says why.
std::optional<ListedEntry> describeEntry(const fs::path& folder, const dirent& entry) {
    if (entry.d_type != DT_LNK && entry.d_type != DT_UNKNOWN)
        return ListedEntry{entry.d_ino, entry.d_type == DT_REG, entry.d_type == DT_DIR};
    const fs::path path = folder / entry.d_name;
    std::error_code ignored;
    const bool isLink = entry.d_type == DT_LNK || fs::is_symlink(path, ignored);
    const auto target = stampOf(path);
    if (!target) return std::nullopt;
    return ListedEntry{target->inode, target->isFile, target->isFolder, isLink};
}

/// Following a link to a folder above itself would read all that lies beside the opened path.
bool leadsUp(const fs::path& link) {
    std::error_code ignored;
    const fs::path target = fs::canonical(link, ignored);
    const fs::path holder = fs::canonical(link.parent_path(), ignored);
    return liesIn(holder, target);
}

/// Nothing for a file that has just been removed.
std::optional<Diagnostic> danglingLinkAt(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::read_symlink(path, error);
    if (error) return std::nullopt;
    return Diagnostic{path, {}, fmt::format("it is a link to {}, which is not there", target.native())};
}

std::string endingOf(std::string_view name) {
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos || dot == 0 ? "" : lowered(name.substr(dot));
}

void applyScope(const FolderScope& scope, const FileFilter& filter, Listing& listing) {
    if (!scope.pattern) return;
    std::erase_if(listing.files, [&](const Listing::File& file) {
        const bool skipped = filter.skips(scope, file.name);
        if (skipped) ++listing.unopened[endingOf(file.name)];
        return skipped;
    });
    std::erase_if(listing.subfolders, [&](const Listing::Subfolder& child) { return filter.skips(scope, child.name); });
    std::erase_if(listing.problems, [&](const Diagnostic& problem) {
        return filter.skips(scope, fs::path(problem.file).filename().native());
    });
    for (Listing::Subfolder& child : listing.subfolders) child.scope = scope.below(child.name);
}

std::string withoutFinalSlashes(std::string address) {
    while (address.size() > 1 && address.ends_with('/')) address.pop_back();
    return address;
}

}  // namespace

std::optional<FolderScope> ownScopeOf(const fs::path& folder, const Listing& listing, const FileFilter& filter) {
    if (auto scope = filter.scopeByName(folder.filename().native())) return scope;
    for (const Listing::File& file : listing.files) {
        // Markers are among the few files that are surely training output.
        if (file.weight != Weight::Records) continue;
        if (auto scope = filter.scopeByMarker(file.name)) return scope;
    }
    return std::nullopt;
}

Storage::Storage(const fs::path& path, const FileFilter& filter) : label_(path), root_(path), filter_(filter) {
    std::error_code ignored;
    address_ = withoutFinalSlashes(fs::absolute(path, ignored).lexically_normal());
}

Storage::Storage(std::string label, fs::path root, const FileFilter& filter)
    : label_(std::move(label)), address_(withoutFinalSlashes(label_)), root_(std::move(root)), filter_(filter) {}

Listing Storage::list(const fs::path& folder, const FolderScope& scope) const {
    const bool takesAll = filter_.takesAllIn(scope);
    Listing listing;
    const std::unique_ptr<DIR, int (*)(DIR*)> entries(::opendir(folder.c_str()), ::closedir);
    if (!entries) {
        // One that has just been removed is no fault; its parent's next listing drops it.
        const bool removed = errno == ENOENT;
        return {.problems = {{folder, {}, "cannot list it: " + systemError(), removed}}, .isSettled = false};
    }
    while (const dirent* entry = ::readdir(entries.get())) {
        const std::string_view name = entry->d_name;
        const std::optional<ListedEntry> listed = describeEntry(folder, *entry);
        if (!listed) {
            if (errno == ELOOP) {
                listing.problems.push_back({folder / name, {}, "it is a loop of symbolic links"});
            } else if (const int cause = errno; filter_.takesFile(name)) {
                if (cause != ENOENT && cause != ENOTDIR) {
                    listing.problems.push_back(
                        {folder / name, {}, "cannot open it: " + std::generic_category().message(cause)});
                } else if (auto dangling = danglingLinkAt(folder / name)) {
                    listing.problems.push_back(std::move(*dangling));
                }
            }
            listing.isSettled = false;
        } else if (listed->isFolder) {
            if (filter_.takesFolder(name) && !(listed->isLink && leadsUp(folder / name)))
                listing.subfolders.push_back({std::string(name), listed->inode, listed->isLink});
        } else if (takesAll && listed->isFile && !name.starts_with('.')) {
            listing.files.push_back({std::string(name)});
        } else if (const auto weight = filter_.weightOf(name); weight && listed->isFile) {
            listing.files.push_back({std::string(name), *weight});
        } else if (weight) {
            listing.problems.push_back({folder / name, {}, "not a regular file"});
        } else {
            ++listing.unopened[endingOf(name)];
        }
    }
    applyScope(takesAll ? scope : ownScopeOf(folder, listing, filter_).value_or(scope), filter_, listing);
    std::ranges::sort(listing.problems, {}, &Diagnostic::file);
    return listing;
}

}  // namespace trialview
