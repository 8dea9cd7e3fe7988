#pragma once

#include "app/figure/figure_content.h"

namespace trialview {

struct RestyledPlot {
    PlotPtr plot;
    std::vector<FigureEntry> legend;
};

/// The charts with the colours, dashes and labels that they have in a figure.
std::vector<RestyledPlot> restyledPlots(const std::vector<FigureChart>& charts, const FigureStyle& style);

}  // namespace trialview
