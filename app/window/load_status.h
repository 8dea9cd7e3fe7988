#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

#include "app/session/session.h"

namespace trialview {

/// For the status bar: progress and cancel while loading, then whether the runs are followed.
class LoadStatus : public QWidget {
    Q_OBJECT

public:
    explicit LoadStatus(Session& session);

private:
    void showState();
    bool offersReconnect() const;

    Session& session_;
    QLabel* text_ = new QLabel;
    QProgressBar* bar_ = new QProgressBar;
    QToolButton* pause_ = new QToolButton;
};

}  // namespace trialview
