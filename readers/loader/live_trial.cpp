#include "readers/loader/live_trial.h"

#include "readers/storage/location.h"

namespace trialview {
namespace {

/// The last part of a first load that had runs to show. Each trial is drawn whole, so the next must be much larger.
struct ShownPortion {
    std::uint64_t bytes = 0;
    std::chrono::steady_clock::time_point at{};

    bool isOutgrownBy(const LoadProgress& progress) const {
        using namespace std::chrono_literals;
        if (bytes == 0) return progress.doneBytes > 0;
        // The end, when it is near, brings a trial anyway.
        return progress.doneBytes >= 2 * bytes && progress.doneBytes < progress.totalBytes / 2 &&
               std::chrono::steady_clock::now() - at >= 1s;
    }
};

}  // namespace

LiveTrial::LiveTrial(std::vector<fs::path> locations, LiveOptions options, std::function<void(LiveUpdate)> onUpdate)
    : locations_(std::move(locations)),
      options_(std::move(options)),
      onUpdate_(std::move(onUpdate)),
      watch_(builtInFormats().filter(), options_.useNotification),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

LiveTrial::~LiveTrial() {
    thread_.request_stop();
    watch_.wake();
    answerSurveys([] { return FileSurvey{}; });
}

void LiveTrial::setPaused(bool paused) {
    paused_ = paused;
    fetcher_.setPaused(paused);
    watch_.wake();
}

void LiveTrial::reloadNow() {
    rereadNow();
    fetcher_.fetchNow();
}

void LiveTrial::rereadNow() {
    reloadWanted_ = true;
    watch_.wake();
}

std::shared_future<FileSurvey> LiveTrial::surveyFiles() {
    const std::scoped_lock lock(surveying_);
    watch_.wake();
    return surveysWanted_.emplace_back().get_future();
}

void LiveTrial::answerSurveys(const std::function<FileSurvey()>& survey) {
    std::unique_lock lock(surveying_);
    std::vector<std::promise<FileSurvey>> wanted = std::exchange(surveysWanted_, {});
    lock.unlock();
    for (std::promise<FileSurvey>& promise : wanted) promise.set_value(survey());
}

void LiveTrial::publish(const std::function<void(LiveUpdate&)>& change) {
    const std::scoped_lock lock(publishing_);
    change(latest_);
    onUpdate_(latest_);
}

void LiveTrial::run(const std::stop_token& stop) {
    const std::vector<StoragePtr> storages = openAndFetch();
    while (!stop.stop_requested()) {
        try {
            follow(storages, stop);
        } catch (const std::exception& error) {
            // What was shown stays. A reload, or some patience, starts afresh.
            publish([&](LiveUpdate& update) {
                auto trial = std::make_shared<Trial>(*update.trial);
                trial->failures = {{storages.front()->label(), {}, fmt::format("cannot follow it: {}", error.what())}};
                update.trial = std::move(trial);
                update.progress.complete = true;
            });
            loadedOnce_ = false;
            if (!stop.stop_requested()) watch_.wait(std::chrono::seconds(30));
        }
    }
}

std::vector<StoragePtr> LiveTrial::openAndFetch() {
    std::vector<StoragePtr> storages, fetched;
    for (const fs::path& location : locations_) {
        const StoragePtr& storage = storages.emplace_back(openStorage(location, builtInFormats().filter()));
        watch_.alwaysNotice(storage->root().filename());
        if (storage->fetching() != Storage::Fetching::Never) fetched.push_back(storage);
        latest_.hasRemote = latest_.hasRemote || storage->fetching() == Storage::Fetching::Repeatedly;
    }
    if (fetched.empty()) return storages;
    publish([](LiveUpdate& update) {
        update.fetches = true;
        update.fetching.emplace();
    });
    const auto onProgress = [this](SyncProgress progress) {
        if (progress.doneBytes < progress.totalBytes) publish([&](LiveUpdate& update) { update.fetching = progress; });
    };
    const auto onPassEnded = [this](const Fetcher::Outcome& outcome, bool wasFirstPass) {
        if (wasFirstPass) rereadNow();
        publish([&](LiveUpdate& update) {
            update.fetching.reset();
            update.fetchProblems = outcome.problems;
            update.fetchFailed = outcome.failed;
        });
    };
    const auto onPrompt = [this](const std::shared_ptr<LoginPrompt>& prompt) {
        publish([&](LiveUpdate& update) { update.prompt = prompt; });
    };
    fetcher_.start(std::move(fetched), options_.scope, {onProgress, onPassEnded, onPrompt});
    return storages;
}

void LiveTrial::follow(const std::vector<StoragePtr>& storages, const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    using namespace std::chrono_literals;
    TrialLoader loader(storages, {options_.patterns, true, [this](const fs::path& folder) { watch_.add(folder); }});
    catchUp(loader, false, stop);

    // With notification, a rare poll still catches what it cannot see, such as the target of a linked file.
    const auto pollInterval = [&](Clock::duration cost) -> Clock::duration {
        if (watch_.seesEverything() && !pathsMissing_) return std::max<Clock::duration>(4s, cost * 1000);
        return std::max<Clock::duration>(std::clamp<Clock::duration>(cost * 200, options_.shortestPoll, 4s), cost * 10);
    };
    Clock::time_point nextPoll = Clock::now() + pollInterval(0s);
    bool missedChanges = false;
    while (!stop.stop_requested()) {
        auto timeout = std::chrono::ceil<std::chrono::milliseconds>(nextPoll - Clock::now());
        if (const auto due = loader.tailDue())
            timeout = std::min(timeout, std::chrono::milliseconds(std::lround((*due - currentTime()) * 1000) + 10));
        const FolderWatch::Changes changes = watch_.wait(paused_ ? 1h : std::max(timeout, 0ms));
        answerSurveys([&] { return loader.files(); });
        const bool forced = reloadWanted_.exchange(false);
        if (paused_ && !forced) {
            missedChanges = true;
            continue;
        }
        const Clock::time_point started = Clock::now();
        const bool everything =
            std::exchange(missedChanges, false) || forced || changes.lostTrack || started >= nextPoll;
        if (everything) loader.recheckAll(forced || !watch_.seesEverything());
        for (const fs::path& path : changes.paths) loader.recheck(path);
        const bool changed = catchUp(loader, forced, stop);
        const Clock::duration cost = Clock::now() - started;
        if (everything) {
            nextPoll = Clock::now() + pollInterval(loader.lastScanTime());
        } else if (pathsMissing_ || !watch_.seesEverything()) {
            nextPoll = std::min(nextPoll, Clock::now() + pollInterval(0s));
        }
        // A writer that never rests must not cost a whole core, whether it writes logs or files that concern nobody.
        if (!forced && !stop.stop_requested())
            std::this_thread::sleep_for(std::clamp<Clock::duration>(cost, changed ? 40ms : 0ms, 100ms));
    }
}

bool LiveTrial::catchUp(TrialLoader& loader, bool forced, const std::stop_token& stop) {
    // The first load comes in growing portions, so that a chart shows at once. Later changes come whole.
    Allowance allowance = loadedOnce_ ? Allowance{} : Allowance{8 << 20, std::chrono::milliseconds(30)};
    bool changedAtAll = false;
    bool hasUnshown = false;
    bool goesOn = true;
    ShownPortion shown;
    while (goesOn) {
        const bool changed = loader.advance(allowance, stop, forced);
        if (stop.stop_requested()) break;
        const LoadProgress progress = loader.progress();
        goesOn = !progress.complete && !loadedOnce_ && (!paused_ || forced);
        changedAtAll = changedAtAll || changed;
        hasUnshown = hasUnshown || changed || forced || !loadedOnce_ || !toldComplete_;
        if (goesOn && !shown.isOutgrownBy(progress)) {
            publish([&](LiveUpdate& update) { update.progress = progress; });
        } else if (std::exchange(hasUnshown, false)) {
            toldComplete_ = progress.complete;
            auto trial = std::make_shared<const Trial>(loader.trial());
            pathsMissing_ = !trial->failures.empty();
            if (!trial->runs.empty()) shown = {progress.doneBytes, std::chrono::steady_clock::now()};
            publish([&](LiveUpdate& update) {
                update.trial = std::move(trial);
                update.progress = progress;
                update.polling = !watch_.seesEverything();
            });
        }
        answerSurveys([&] { return loader.files(); });
        if (allowance.time && progress.doneBytes > 0)
            allowance = {std::min<std::uint64_t>(allowance.bytes * 8, 512 << 20),
                         std::min(*allowance.time * 3, std::chrono::milliseconds(300))};
    }
    loadedOnce_ = loadedOnce_ || loader.progress().complete;
    return changedAtAll;
}

}  // namespace trialview
