#pragma once

#include <QObject>
#include <functional>
#include <memory>
#include <stop_token>

namespace trialview {

/// Runs work off the GUI thread, one piece at a time. Of the pieces that wait, only the latest is run.
class LatestJob {
public:
    enum class Earlier : std::uint8_t {
        Cancel,
        /// For new data: a steady stream of updates must not keep every result from showing.
        Finish,
    };

    LatestJob();
    LatestJob(const LatestJob&) = delete;
    LatestJob& operator=(const LatestJob&) = delete;
    ~LatestJob();

    /// `work(stop)` runs on a worker and must own what it uses. `deliver(result)` runs here, unless this is gone.
    template <class Work, class Deliver>
    void run(Work work, Deliver deliver, Earlier earlier = Earlier::Cancel) {
        submit(
            [work = std::move(work),
             deliver = std::move(deliver)](const std::stop_token& stop) -> std::function<void()> {
                auto result = std::make_shared<decltype(work(stop))>(work(stop));
                return [deliver, result] { deliver(std::move(*result)); };
            },
            earlier);
    }
    void cancel();

    /// Whether any job in the program has work left.
    static bool anyBusy();

private:
    using Task = std::function<std::function<void()>(const std::stop_token&)>;
    struct State;

    void submit(Task task, Earlier earlier);
    static void startNext(const std::shared_ptr<State>& state);

    std::shared_ptr<State> state_;
};

}  // namespace trialview
