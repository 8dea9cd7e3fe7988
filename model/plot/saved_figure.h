#pragma once

#include "model/compare/selection.h"
#include "model/plot/chart_spec.h"
#include "model/plot/figure_style.h"

namespace trialview {

/// All that it takes to draw a figure again from newer data, whatever the window shows by then.
struct SavedFigure {
    FigureStyle style;
    std::vector<ChartSpec> charts;
    ChartOptions options;
    RunChoices choices;  ///< Its notes only say which runs are hidden.

    /// `charts` may be those of a split.
    static SavedFigure of(FigureStyle style, const std::vector<ChartSpec>& charts, ChartOptions options,
                          const Selection& selection);

    /// With the labels, colours and readings that the runs have now.
    RunChoices choicesWith(const std::map<RunId, RunNote>& notes) const;
    /// One for each panel.
    std::vector<ChartSpec> panelsFor(const Selection& selection) const;

    bool operator==(const SavedFigure&) const = default;
};

}  // namespace trialview
