#pragma once

#include "app/charts/plot.h"
#include "model/plot/figure_style.h"

namespace trialview {

struct FigureChart {
    PlotPtr plot;
    Zoom zoom{};
};

/// What the charts are of, with their zoom as limits. Empty unless all are charts of metrics.
std::vector<ChartSpec> zoomedSpecsOf(const std::vector<Tile>& tiles, const std::vector<FigureChart>& charts);

struct FigureEntry {
    std::string key;  ///< In FigureStyle::curves.
    LegendEntry shown;
    bool isOfDashes = false;
};

struct FigurePanel {
    PlotPtr plot;
    Scale x, y, right;
    QString letter, title, xTitle, yTitle;
    std::vector<FigureEntry> legend;  ///< Where the panels cannot share one.
};

/// What a figure says, before it is known where.
struct FigureContent {
    FigureContent(const std::vector<FigureChart>& charts, const FigureStyle& style);

    /// Of all legends, each once.
    std::vector<FigureEntry> allEntries() const;

    std::vector<FigurePanel> panels;
    std::vector<FigureEntry> legend;
    QStringList notes;
};

}  // namespace trialview
