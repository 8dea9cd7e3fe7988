#pragma once

#include <QMenu>

namespace trialview {

class Session;

/// Chooses what the bands of groups and the ± of their results stand for.
void addSpreadMenu(QMenu& parent, Session& session);

}  // namespace trialview
