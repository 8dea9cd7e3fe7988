#pragma once

#include "app/charts/plot.h"
#include "model/compare/run_table.h"

namespace trialview {

/// A table with a row for each run, and the selection that its rows point into.
struct RunResults {
    std::shared_ptr<const Selection> selection;
    RunTable table;
};

/// One column against another. Hidden runs are grey, and dragging selects.
PlotPtr scatterPlot(const std::shared_ptr<const RunResults>& results, std::size_t xColumn, std::size_t yColumn);

/// Each run as a line through the columns' axes. Dragging along an axis narrows the selection.
PlotPtr parallelPlot(const std::shared_ptr<const RunResults>& results, const std::vector<std::size_t>& columns,
                     std::size_t paramsLeftOut);

}  // namespace trialview
