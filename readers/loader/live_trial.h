#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "readers/loader/fetcher.h"
#include "readers/loader/trial_loader.h"
#include "readers/storage/folder_watch.h"

namespace trialview {

/// What is known of the opened locations at one moment.
struct LiveUpdate {
    std::shared_ptr<const Trial> trial = std::make_shared<const Trial>();
    LoadProgress progress{.complete = false};
    bool polling = false;
    bool fetches = false;  ///< Some location is an archive or a remote folder.
    bool hasRemote = false;
    std::optional<SyncProgress> fetching;
    std::vector<Diagnostic> fetchProblems;
    bool fetchFailed = false;             ///< A whole location, in the last pass.
    std::shared_ptr<LoginPrompt> prompt;  ///< What the fetch is waiting for.
};

struct LiveOptions {
    std::shared_ptr<const LogPatterns> patterns;
    bool useNotification = true;
    std::chrono::milliseconds shortestPoll{2000};
    SyncScope scope = SyncScope::Logs;
};

/// Fetches and loads a trial on threads of its own, then follows its files. No call of it waits for a disk.
class LiveTrial {
public:
    /// `onUpdate` is called on those threads, one at a time: often while the first load runs, then after each change.
    LiveTrial(std::vector<fs::path> locations, LiveOptions options, std::function<void(LiveUpdate)> onUpdate);
    LiveTrial(const LiveTrial&) = delete;
    LiveTrial& operator=(const LiveTrial&) = delete;
    ~LiveTrial();

    /// A pause also stops a first load, keeping what has been read.
    void setPaused(bool paused);
    /// Looks at everything again, even in a pause, and reads last lines that lack their newline. Always gives an
    /// update.
    void reloadNow();
    /// The loader's thread answers as soon as it is free, also in a pause. If this object ends first, with no files.
    std::shared_future<FileSurvey> surveyFiles();

private:
    void run(const std::stop_token& stop);
    std::vector<StoragePtr> openAndFetch();
    void follow(const std::vector<StoragePtr>& storages, const std::stop_token& stop);
    /// Returns whether anything had changed.
    bool catchUp(TrialLoader& loader, bool forced, const std::stop_token& stop);
    void rereadNow();
    void answerSurveys(const std::function<FileSurvey()>& survey);
    void publish(const std::function<void(LiveUpdate&)>& change);

    std::vector<fs::path> locations_;
    LiveOptions options_;
    std::function<void(LiveUpdate)> onUpdate_;
    FolderWatch watch_;
    std::atomic<bool> paused_ = false, reloadWanted_ = false;
    bool loadedOnce_ = false;
    bool pathsMissing_ = false;
    bool toldComplete_ = false;
    std::mutex surveying_;
    std::vector<std::promise<FileSurvey>> surveysWanted_;
    std::mutex publishing_;
    LiveUpdate latest_;
    Fetcher fetcher_;
    std::jthread thread_;
};

}  // namespace trialview
