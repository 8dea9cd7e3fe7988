#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "readers/loader/lookahead.h"
#include "readers/loader/source_file.h"

namespace trialview {

struct Folder {
    std::string relative;  ///< Empty for the opened folder.
    fs::path path;
    Folder* parent = nullptr;
    std::map<std::string, std::unique_ptr<Folder>, NaturalOrder> subfolders;
    std::map<std::string, std::unique_ptr<SourceFile>, NaturalOrder> files;
    std::vector<Diagnostic> problems;
    EndingCounts unopened;

    FolderScope scope;
    FileStamp stamp;
    std::uint64_t surveyedBytes = 0;
    bool listingIsSettled = false;  ///< Any later change must show in `stamp`.
    bool linked = false;
    bool queued = false;
};

struct UnreadFile {
    SourceFile* file = nullptr;
    const Folder* folder = nullptr;
};

/// What is left to read in a tree.
struct Survey {
    std::vector<UnreadFile> unread;  ///< In natural order.
    std::uint64_t totalBytes = 0, unreadBytes = 0;
    std::optional<double> tailDue;  ///< The earliest of any file.
};

enum class FolderChange : std::uint8_t {
    Contents,  ///< A file says something else.
    Listing,   ///< The folder, or a file or folder in it, came or went.
};

/// By the folder's relative path.
using FolderChanges = std::unordered_map<std::string, FolderChange>;

/// The candidate files of one storage, kept up to date. Only `queueAll` costs by the size of the tree.
class FolderTree {
public:
    using Deadline = std::chrono::steady_clock::time_point;

    /// `beforeListing` is told of a folder each time before it is listed, so that a watch on it misses nothing.
    FolderTree(StoragePtr storage, std::function<void(const fs::path&)> beforeListing);

    const Storage& storage() const { return *storage_; }
    /// Null if there is no such folder now.
    const Folder* find(const std::string& relative) const;
    bool isOneFile() const { return !onlyFile_.empty(); }
    bool diskIsSlow() const { return lookahead_.diskIsSlow(); }
    /// Why the opened path cannot be read; empty if it can.
    const std::string& failure() const { return failure_; }

    /// `distrustTimes` lists a folder again even if its time has not changed, as some network disks need.
    void queueAll(bool distrustTimes);
    /// Does nothing for a path that is neither a folder of this tree nor in one.
    void queue(const fs::path& path);
    bool idle() const { return queue_.empty() && linkQueue_.empty(); }

    /// Looks at queued folders, shallow ones first. Returns whether a file or folder came or went.
    bool scan(Deadline deadline, const std::stop_token& stop);
    Survey survey(bool waitForTails);

    void noteNewContents(const Folder& folder) { changes_.try_emplace(folder.relative, FolderChange::Contents); }
    /// All that has changed since the last call.
    FolderChanges takeChanges() { return std::exchange(changes_, {}); }

private:
    void checkRoot();
    void enqueue(Folder& folder);
    /// The next folders of the queue: one, or many if the disk is slow or the queue long.
    std::vector<std::string> takeBatch();
    void lookAheadAt(const std::vector<std::string>& batch);
    void checkOrReport(Folder& folder);
    void check(Folder& folder);
    /// False if the folder is read under another path.
    bool claim(Folder& folder, const FileStamp& stamp);
    void list(Folder& folder);
    void addFile(Folder& folder, const Listing::File& listed);
    Folder& addSubfolder(Folder& folder, const Listing::Subfolder& listed);
    void noteNewListing(const Folder& folder);
    void forget(const Folder& folder);
    void clear(Folder& folder);
    /// Before a folder is destroyed.
    void drop(Folder& folder);

    StoragePtr storage_;
    Lookahead lookahead_{*storage_};
    std::function<void(const fs::path&)> beforeListing_;
    Folder root_;
    std::string onlyFile_;
    std::string failure_;
    std::unordered_map<std::string, Folder*> byPath_;
    /// Each real folder is read once, under one path: this ends loops of links.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Folder*> owners_;
    // Links come last, so that `latest -> version_3` leaves the run its own name.
    std::deque<std::string> queue_, linkQueue_;
    /// The folders that may have something to read, now or once a held line is due.
    std::map<std::string_view, Folder*, NaturalOrder> unread_;
    std::uint64_t totalBytes_ = 0;
    FolderChanges changes_;
    bool changed_ = false;
};

}  // namespace trialview
