#pragma once

#include <bitset>
#include <unordered_map>

#include "readers/storage/storage.h"

namespace trialview {

/// A cluster's disk takes milliseconds for each answer, but gives many at once. This notices such a disk, and asks it
/// ahead of time what the walk is about to ask.
class Lookahead {
public:
    /// They mostly wait, so they can be far more than the cores.
    static constexpr std::size_t waitingThreads = 64;

    explicit Lookahead(const Storage& storage) : storage_(storage) {}

    bool diskIsSlow() const { return slowAnswers_.count() >= 2; }

    // As in `Storage`. An answer that was fetched ahead serves until `forget`.
    std::optional<FileStamp> stamp(const fs::path& path);
    Listing list(const fs::path& folder, const FolderScope& scope);

    void fetchStamps(std::vector<fs::path> paths);
    void fetchListings(const std::vector<std::pair<fs::path, FolderScope>>& folders);
    /// Null unless it was fetched ahead.
    const Listing* listingOf(const fs::path& folder, const FolderScope& scope) const;
    /// Unix seconds. No answer is older.
    double answeredSince() const { return stamps_.empty() ? currentTime() : firstFetch_; }
    void forget();

private:
    struct Stamped {
        std::optional<FileStamp> stamp;
        int error = 0;
    };

    /// Asks on many threads, and notes how long the disk took.
    void askAtOnce(std::size_t count, const std::function<void(std::size_t)>& ask);

    const Storage& storage_;
    std::bitset<6> slowAnswers_;  ///< Of the latest calls. A network disk answers some from its cache.
    std::unordered_map<std::string, Stamped> stamps_;
    std::unordered_map<std::string, std::pair<FolderScope, Listing>> listings_;
    double firstFetch_ = 0;
};

}  // namespace trialview
