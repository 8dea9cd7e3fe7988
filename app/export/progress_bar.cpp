#include "app/export/progress_bar.h"

namespace trialview {

JobProgressBar::JobProgressBar() {
    setTextVisible(false);
    setFixedHeight(6);
    QSizePolicy policy = sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    setSizePolicy(policy);
    hide();
    // Quick jobs do not make it flash.
    timer_.setInterval(150);
    connect(&timer_, &QTimer::timeout, this, [this] {
        const auto percent = static_cast<int>(100 * share_->load());
        setRange(0, percent > 0 ? 100 : 0);
        setValue(percent);
        show();
    });
}

JobProgressBar::Report JobProgressBar::start() {
    share_ = std::make_shared<std::atomic<double>>(0);
    timer_.start();
    return [done = share_](double share, const std::stop_token& stop) {
        done->store(share);
        return !stop.stop_requested();
    };
}

void JobProgressBar::finish() {
    timer_.stop();
    hide();
}

}  // namespace trialview
