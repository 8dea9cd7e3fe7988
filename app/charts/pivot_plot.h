#pragma once

#include "app/charts/plot.h"
#include "model/compare/paper_table.h"

namespace trialview {

/// A heat map with its numbers written in, where they fit. The best is bright and bold.
PlotPtr pivotPlot(Pivot pivot, NumberStyle style);

}  // namespace trialview
