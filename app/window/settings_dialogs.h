#pragma once

#include "app/session/session.h"

class QWidget;

namespace trialview {

void openThresholdsDialog(QWidget* parent, Session& session);
/// The user's patterns for log lines, with a preview of what they find.
void openPatternsDialog(QWidget* parent, Session& session);

}  // namespace trialview
