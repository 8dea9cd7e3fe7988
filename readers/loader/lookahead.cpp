#include "readers/loader/lookahead.h"

#include "model/util/parallel.h"

namespace trialview {

void Lookahead::askAtOnce(std::size_t count, const std::function<void(std::size_t)>& ask) {
    if (count == 0) return;
    std::atomic<std::size_t> slow = 0;
    const auto timed = [&](std::size_t i) {
        const auto started = std::chrono::steady_clock::now();
        ask(i);
        if (std::chrono::steady_clock::now() - started > std::chrono::microseconds(300)) ++slow;
    };
    parallelFor(count, timed, diskIsSlow() ? waitingThreads : coreCount());
    (slowAnswers_ <<= 1).set(0, 2 * slow > count);
}

std::optional<FileStamp> Lookahead::stamp(const fs::path& path) {
    Stamped answer;
    if (const auto fetched = stamps_.find(path.native()); fetched != stamps_.end()) {
        answer = fetched->second;
    } else {
        askAtOnce(1, [&](std::size_t /*only*/) { answer = {storage_.stamp(path), errno}; });
    }
    errno = answer.error;
    return answer.stamp;
}

const Listing* Lookahead::listingOf(const fs::path& folder, const FolderScope& scope) const {
    const auto fetched = listings_.find(folder.native());
    return fetched != listings_.end() && fetched->second.first == scope ? &fetched->second.second : nullptr;
}

Listing Lookahead::list(const fs::path& folder, const FolderScope& scope) {
    if (const Listing* fetched = listingOf(folder, scope)) return *fetched;
    Listing listing;
    askAtOnce(1, [&](std::size_t /*only*/) { listing = storage_.list(folder, scope); });
    return listing;
}

void Lookahead::fetchStamps(std::vector<fs::path> paths) {
    firstFetch_ = answeredSince();
    std::erase_if(paths, [this](const fs::path& path) { return stamps_.contains(path.native()); });
    std::vector<Stamped> answers(paths.size());
    askAtOnce(paths.size(), [&](std::size_t i) { answers[i] = {storage_.stamp(paths[i]), errno}; });
    for (std::size_t i = 0; i < paths.size(); ++i) stamps_.emplace(paths[i].native(), answers[i]);
}

void Lookahead::fetchListings(const std::vector<std::pair<fs::path, FolderScope>>& folders) {
    std::vector<Listing> answers(folders.size());
    askAtOnce(folders.size(), [&](std::size_t i) { answers[i] = storage_.list(folders[i].first, folders[i].second); });
    for (std::size_t i = 0; i < folders.size(); ++i)
        listings_.try_emplace(folders[i].first.native(), folders[i].second, std::move(answers[i]));
}

void Lookahead::forget() {
    stamps_.clear();
    listings_.clear();
}

}  // namespace trialview
