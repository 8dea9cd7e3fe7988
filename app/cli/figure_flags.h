#pragma once

#include "app/cli/options.h"
#include "app/figure/figure_content.h"

namespace trialview {

/// `style` with the flags on top, for a figure of these charts.
Result<FigureStyle> styleFromFlags(const Options& options, FigureStyle style, const std::vector<FigureChart>& charts);

}  // namespace trialview
