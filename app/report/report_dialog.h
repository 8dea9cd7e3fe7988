#pragma once

class QWidget;

namespace trialview {

class Session;

/// Asks for a file, and writes a report of what the window shows into it.
void shareReport(QWidget* parent, Session& session);

}  // namespace trialview
