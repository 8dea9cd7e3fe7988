#include "app/figure/legend_block.h"

#include <numeric>

namespace trialview {
namespace {

constexpr double swatchLength = 20, besideSwatch = 4, betweenEntries = 11;

struct LegendItem {
    LegendEntry entry;
    TextBlock text;

    double indent() const { return entry.color.isValid() ? swatchLength + besideSwatch : 0; }
};

std::vector<double> columnWidthsOf(const std::vector<LegendItem>& items, std::size_t columns) {
    std::vector<double> widths(columns);
    for (std::size_t i = 0; i < items.size(); ++i)
        widths[i % columns] =
            std::max(widths[i % columns], items[i].indent() + items[i].text.size.width() + betweenEntries);
    return widths;
}

double totalOf(const std::vector<double>& widths) {
    return std::accumulate(widths.begin(), widths.end(), -betweenEntries);
}

LegendBlock gridOfItems(const std::vector<LegendItem>& items, double width, std::size_t mostColumns) {
    LegendBlock block;
    if (items.empty()) return block;
    const auto fits = [&](std::size_t columns) { return totalOf(columnWidthsOf(items, columns)) <= width; };
    const auto rowsWith = [&](std::size_t columns) { return (items.size() + columns - 1) / columns; };
    // Of those with the fewest rows, the narrowest is the most even.
    std::size_t columns = 1;
    for (std::size_t more = 2; more <= std::min(items.size(), mostColumns); ++more)
        columns = rowsWith(more) < rowsWith(columns) && fits(more) ? more : columns;
    const std::vector<double> widths = columnWidthsOf(items, columns);
    block.size.setWidth(totalOf(widths));
    QPointF at;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i % columns == 0) at = {0, block.size.height()};
        const LegendItem& item = items[i];
        const QPointF middle = at + QPointF(0, lineHeight / 2);
        if (item.entry.color.isValid())
            block.swatches.push_back({{middle, middle + QPointF(swatchLength, 0)}, item.entry});
        block.texts.push_back({item.text, {at + QPointF(item.indent(), 0), item.text.size}, Qt::AlignLeft});
        block.size.setHeight(std::max(block.size.height(), at.y() + item.text.size.height()));
        at.rx() += widths[i % columns];
    }
    return block;
}

}  // namespace

LegendBlock::LegendBlock(const std::vector<FigureEntry>& entries, const FigureFont& font, double width,
                         std::size_t mostColumns) {
    std::vector<LegendItem> all;
    std::array<std::vector<LegendItem>, 2> byKind;
    for (const FigureEntry& entry : entries) {
        if (entry.shown.label.isEmpty()) continue;
        all.push_back({entry.shown, font.wrapped(entry.shown.label, width - swatchLength - besideSwatch)});
        byKind[entry.isOfDashes ? 1 : 0].push_back(all.back());
    }
    *this = gridOfItems(all, width, mostColumns);
    if (mostColumns == 1 || size.height() <= lineHeight || byKind[1].empty()) return;
    // Colours and dashes then get rows of their own.
    const std::array parts{gridOfItems(byKind[0], width, mostColumns), gridOfItems(byKind[1], width, mostColumns)};
    *this = {};
    size.setWidth(std::max(parts[0].size.width(), parts[1].size.width()));
    for (const LegendBlock& part : parts) {
        part.placeAt({(size.width() - part.size.width()) / 2, size.height()}, texts, swatches);
        size.rheight() += part.size.height();
    }
}

void LegendBlock::placeAt(QPointF corner, std::vector<PlacedText>& allTexts,
                          std::vector<PlacedSwatch>& allSwatches) const {
    for (const PlacedText& text : texts) allTexts.emplace_back(text).box.translate(corner);
    for (const PlacedSwatch& swatch : swatches) allSwatches.emplace_back(swatch).line.translate(corner);
}

}  // namespace trialview
