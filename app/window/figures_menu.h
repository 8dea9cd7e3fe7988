#pragma once

#include <QMenu>

#include "app/session/session.h"

namespace trialview {

/// Opens and removes the figures that the workspace keeps.
class FiguresMenu : public QMenu {
    Q_OBJECT

public:
    FiguresMenu(QWidget* window, Session& session);

private:
    void fill();
    void open(const std::string& name);

    Session& session_;
    LatestJob selecting_;
};

}  // namespace trialview
