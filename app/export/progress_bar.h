#pragma once

#include <QProgressBar>
#include <QTimer>
#include <atomic>
#include <memory>
#include <stop_token>

namespace trialview {

/// Follows a job on another thread, and is hidden while there is none.
class JobProgressBar : public QProgressBar {
public:
    /// Takes the share that is done, and says whether to go on.
    using Report = std::function<bool(double share, const std::stop_token& stop)>;

    JobProgressBar();

    /// The result may outlive this.
    Report start();
    void finish();

private:
    std::shared_ptr<std::atomic<double>> share_;
    QTimer timer_;
};

}  // namespace trialview
