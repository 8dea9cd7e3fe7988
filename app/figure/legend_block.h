#pragma once

#include "app/figure/figure_content.h"
#include "app/figure/text_block.h"

namespace trialview {

struct PlacedSwatch {
    QLineF line;
    LegendEntry entry;
};

/// A legend in rows and columns, from its top left corner.
struct LegendBlock {
    LegendBlock() = default;
    /// In as few rows as `width` and `mostColumns` allow. An entry whose label is empty is left out.
    LegendBlock(const std::vector<FigureEntry>& entries, const FigureFont& font, double width,
                std::size_t mostColumns = 100);

    void placeAt(QPointF corner, std::vector<PlacedText>& allTexts, std::vector<PlacedSwatch>& allSwatches) const;

    QSizeF size{0, 0};
    std::vector<PlacedText> texts;
    std::vector<PlacedSwatch> swatches;
};

}  // namespace trialview
