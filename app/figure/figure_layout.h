#pragma once

#include "app/figure/panel_frame.h"

namespace trialview {

struct PlacedPanel {
    PlotPtr plot;
    QRectF area;
    PlotView view;
    PanelFrame frame;
};

/// Where everything in a figure is. No text is cut, and none lies on another unless `misfit` says so.
struct FigureLayout {
    FigureStyle style;  ///< With its size and that of its font settled.
    QSizeF size;        ///< In units: see `figureFontUnits`.
    std::vector<PlacedPanel> panels;
    std::vector<PlacedText> texts;  ///< Of the legend and the notes.
    std::vector<PlacedSwatch> swatches;
    std::string misfit;  ///< What does not fit. The layout is then the best that can be done.
    std::string remark;  ///< On a wish that had to give way.
};

/// Where the style has no font size, it takes the largest usual one with which all fits.
FigureLayout layOutFigure(const FigureContent& content, const FigureStyle& style);

}  // namespace trialview
