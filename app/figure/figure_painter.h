#pragma once

#include "app/figure/figure_layout.h"

namespace trialview {

/// Told the share of the work that is done. It returns false to give up.
using FigureProgress = std::function<bool(double)>;

/// How finely the plots are drawn, in pixels or columns for each unit.
struct FigureDetail {
    double fineness = 3;
    bool isRaster = false;  ///< Only the plots; text and axes never are.
};

/// In the layout's units.
void paintFigure(QPainter& painter, const FigureLayout& layout, FigureDetail detail, const FigureProgress& progress);

}  // namespace trialview
