#include "readers/loader/fetcher.h"

#include <algorithm>

namespace trialview {
namespace {

/// Listing a bucket costs money and a login node's patience, so the pause grows with the pass.
std::chrono::steady_clock::duration pauseAfterPass(std::chrono::steady_clock::duration pass, bool failed) {
    using namespace std::chrono_literals;
    return std::clamp<std::chrono::steady_clock::duration>(3 * pass, failed ? 30s : 5s, 5min);
}

}  // namespace

void Fetcher::start(std::vector<StoragePtr> storages, SyncScope scope, Listener listener) {
    storages_ = std::move(storages);
    scope_ = scope;
    listener_ = std::move(listener);
    thread_ = std::jthread([this](const std::stop_token& stop) { fetchRepeatedly(stop); });
}

void Fetcher::setPaused(bool paused) {
    const std::scoped_lock lock(mutex_);
    paused_ = paused;
    if (paused) currentPass_.request_stop();
    wake_.notify_all();
}

void Fetcher::fetchNow() {
    const std::scoped_lock lock(mutex_);
    passWanted_ = true;
    wake_.notify_all();
}

Fetcher::Outcome Fetcher::fetchAll(const std::stop_token& cancelled, bool isRepeat) const {
    Outcome outcome{.workingSince = std::chrono::steady_clock::now()};
    const PromptListener onPrompt = [&](const std::shared_ptr<LoginPrompt>& prompt) {
        outcome.workingSince = std::chrono::steady_clock::now();
        listener_.onPrompt(prompt);
    };
    for (const StoragePtr& storage : storages_) {
        Result<void> done;
        try {
            done = storage->fetch({scope_, listener_.onProgress, cancelled, onPrompt, isRepeat}, outcome.problems);
        } catch (const std::exception& error) {
            done = failure("{}", error.what());
        }
        if (done || cancelled.stop_requested()) continue;
        outcome.problems.push_back({storage->label(), {}, done.error()});
        outcome.failed = true;
    }
    return outcome;
}

void Fetcher::fetchRepeatedly(const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    const std::stop_callback forwardStop(stop, [this] {
        const std::scoped_lock lock(mutex_);
        currentPass_.request_stop();
    });
    const bool repeats = std::ranges::any_of(
        storages_, [](const StoragePtr& storage) { return storage->fetching() == Storage::Fetching::Repeatedly; });
    bool isRepeat = false;
    for (bool first = true;; first = false) {
        std::unique_lock lock(mutex_);
        if (stop.stop_requested()) return;
        currentPass_ = {};
        const std::stop_token cancelled = currentPass_.get_token();
        lock.unlock();

        const Outcome outcome = fetchAll(cancelled, isRepeat);
        listener_.onPassEnded(outcome, first && !cancelled.stop_requested());

        const Clock::duration pause =
            repeats ? pauseAfterPass(Clock::now() - outcome.workingSince, outcome.failed) : std::chrono::hours(24);
        lock.lock();
        if (!cancelled.stop_requested()) wake_.wait_for(lock, stop, pause, [&] { return passWanted_; });
        wake_.wait(lock, stop, [&] { return !paused_ || passWanted_; });
        isRepeat = !std::exchange(passWanted_, false) && !cancelled.stop_requested();
    }
}

}  // namespace trialview
