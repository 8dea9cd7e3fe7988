#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <stop_token>

#include "model/util/diagnostic.h"
#include "readers/storage/file_filter.h"
#include "readers/storage/input_file.h"
#include "readers/storage/login_prompt.h"

namespace trialview {

struct SyncProgress {
    std::uint64_t doneBytes = 0, totalBytes = 0;
};

enum class SyncScope : std::uint8_t { Logs, WithCheckpoints };

struct FetchRequest {
    SyncScope scope = SyncScope::Logs;
    std::function<void(SyncProgress)> onProgress;
    std::stop_token stop;
    PromptListener onPrompt{};  ///< Without one, ssh asks on the terminal.
    bool isRepeat = false;      ///< Nobody has just asked for this pass, so it must not prompt.
};

/// How many files have each ending, in lower case and with its dot. Those without one count under an empty text.
using EndingCounts = std::map<std::string, std::size_t>;

/// The files and folders in one folder that the filter takes.
struct Listing {
    struct File {
        std::string name;
        Weight weight = Weight::Log;
    };
    struct Subfolder {
        std::string name;
        std::uint64_t inode = 0;
        bool isLink = false;
        FolderScope scope{};
    };

    std::vector<File> files;
    std::vector<Subfolder> subfolders;
    std::vector<Diagnostic> problems;
    EndingCounts unopened;  ///< The files that the filter does not take.
    /// False if it can change while the folder's own stamp stays, as when a link's target is still to come.
    bool isSettled = true;
};

/// The scope that a folder begins, by its name or by a file in it.
std::optional<FolderScope> ownScopeOf(const fs::path& folder, const Listing& listing, const FileFilter& filter);

/// Where the bytes of something that the user opened are. This class is a folder or file on a local disk; an archive
/// and a remote folder are the same, but for a `fetch` that fills their copy in the cache.
class Storage {
public:
    enum class Fetching : std::uint8_t { Never, Once, Repeatedly };

    Storage(const fs::path& path, const FileFilter& filter);
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    virtual ~Storage() = default;

    /// As the user gave it.
    const std::string& label() const { return label_; }
    /// The same from any working folder: an absolute path, or a remote's address.
    const std::string& address() const { return address_; }
    /// What `stamp`, `list` and `open` take lies at or below this path.
    const fs::path& root() const { return root_; }
    const FileFilter& filter() const { return filter_; }

    /// Follows links. On failure `errno` says why.
    virtual std::optional<FileStamp> stamp(const fs::path& path) const { return stampOf(path); }
    /// `scope` is the one that the listing of the folder above gave.
    virtual Listing list(const fs::path& folder, const FolderScope& scope) const;
    virtual Result<InputFilePtr> open(const fs::path& file) const { return InputFile::open(file); }

    virtual Fetching fetching() const { return Fetching::Never; }
    /// Brings the files below `root` up to date, where a `FolderWatch` sees them change. One thread may call this while
    /// others read. What was skipped or damaged is added to `diagnostics`.
    virtual Result<void> fetch(const FetchRequest& /*request*/, std::vector<Diagnostic>& /*diagnostics*/) { return {}; }

protected:
    /// For a copy at `root` of what the user knows as `label`.
    Storage(std::string label, fs::path root, const FileFilter& filter);

private:
    std::string label_, address_;
    fs::path root_;
    const FileFilter& filter_;
};

using StoragePtr = std::shared_ptr<Storage>;

}  // namespace trialview
