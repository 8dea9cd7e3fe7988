#pragma once

#include <QString>

namespace trialview {

/// A desktop notification, where the desktop has them.
void notifyDesktop(const QString& title, const QString& text);

}  // namespace trialview
