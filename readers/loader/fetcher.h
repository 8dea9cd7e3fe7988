#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "readers/storage/storage.h"

namespace trialview {

/// Fills the copies of archives and remote folders on a thread of its own, and keeps those of remote folders fresh.
class Fetcher {
public:
    struct Outcome {
        std::vector<Diagnostic> problems;
        std::chrono::steady_clock::time_point workingSince;  ///< Waiting for the user's answer is no work.
        bool failed = false;                                 ///< A whole location, not only files in it.
    };
    /// All are called on that thread.
    struct Listener {
        std::function<void(SyncProgress)> onProgress;
        std::function<void(const Outcome& outcome, bool wasFirstPass)> onPassEnded;
        PromptListener onPrompt;
    };

    /// At most once.
    void start(std::vector<StoragePtr> storages, SyncScope scope, Listener listener);
    /// A pause cancels the pass that is under way.
    void setPaused(bool paused);
    void fetchNow();

private:
    void fetchRepeatedly(const std::stop_token& stop);
    Outcome fetchAll(const std::stop_token& cancelled, bool isRepeat) const;

    std::vector<StoragePtr> storages_;
    SyncScope scope_ = SyncScope::Logs;
    Listener listener_;
    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::stop_source currentPass_;
    bool paused_ = false, passWanted_ = false;
    std::jthread thread_;
};

}  // namespace trialview
