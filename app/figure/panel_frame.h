#pragma once

#include "app/figure/legend_block.h"

namespace trialview {

inline constexpr double tickLength = 4;

/// What stands around one plot of a given size, from the plot's top left corner.
struct PanelFrame {
    /// What its neighbours say for it.
    struct Shared {
        bool xTicks = false, xTitle = false, yTicks = false, yTitle = false;
    };

    PanelFrame() = default;
    PanelFrame(const FigurePanel& panel, QSizeF area, Shared shared, bool withLegend, const FigureFont& font);

    /// How far it reaches beyond the plot.
    QMarginsF margins(QSizeF area) const;

    std::vector<PlacedText> texts;
    std::vector<PlacedSwatch> swatches;
    std::vector<QLineF> ticks, grid;
    QRectF colorBar;
};

}  // namespace trialview
