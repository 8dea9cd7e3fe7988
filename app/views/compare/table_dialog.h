#pragma once

#include "app/views/compare/comparison.h"

class QWidget;

namespace trialview {

class Session;

/// Chooses the columns or the pivot of a table for a document, and copies it as LaTeX or Markdown.
void openTableDialog(QWidget* parent, Session& session, const Comparison& comparison);

}  // namespace trialview
