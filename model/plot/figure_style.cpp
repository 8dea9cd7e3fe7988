#include "model/plot/figure_style.h"

#include <cmath>

#include "model/util/text.h"

namespace trialview {

void FigurePreset::applyTo(FigureStyle& style) const {
    std::tie(style.width, style.height, style.fontSize, style.legend) = std::tie(width, height, fontSize, legend);
    style.dpi = width > 600 ? 144 : 300;
}

Result<std::pair<double, double>> parseFigureSize(std::string_view text) {
    std::string plain = lowered(text);
    if (const std::size_t times = plain.find("\u00d7"); times != std::string::npos) plain.replace(times, 2, "x");
    std::ranges::replace(plain, ',', '.');
    const std::vector<std::string_view> sides = split(plain, 'x');
    const auto unitOf = [](std::string_view side) {
        return std::ranges::find_if(lengthUnits,
                                    [&](const LengthUnit& unit) { return trimmed(side).ends_with(unit.name); });
    };
    const auto* const common = unitOf(sides.back());
    std::vector<double> lengths;
    for (const std::string_view side : sides) {
        const auto* const own = unitOf(side);
        const auto number =
            parseDouble(trimmed(trimmed(side).substr(0, trimmed(side).size() - (own != lengthUnits.end() ? 2 : 0))));
        if (sides.size() != 2 || common == lengthUnits.end() || !number)
            return failure("expected a size such as 3.25x2in, in in, cm, mm or pt, not '{}'", printable(text));
        lengths.push_back(*number * (own != lengthUnits.end() ? own : common)->points);
        if (!(lengths.back() >= smallestFigure && lengths.back() <= largestFigure))
            return failure("a side must be from {} to {} pt long", smallestFigure, largestFigure);
    }
    return std::pair(lengths.front(), lengths.back());
}

std::size_t columnsOfFigure(const FigureStyle& style, std::size_t charts) {
    charts = std::max<std::size_t>(charts, 1);
    if (style.columns > 0) return std::min(style.columns, charts);
    if (style.rows > 0) return (charts + style.rows - 1) / style.rows;
    if (style.width <= 0 || style.height <= 0)
        return charts <= 3 ? charts : static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(charts))));
    const auto roomWith = [&](std::size_t columns) {
        const std::size_t rows = (charts + columns - 1) / columns;
        constexpr double goodShape = 1.25;
        return std::min(style.width / static_cast<double>(columns) / goodShape,
                        style.height / static_cast<double>(rows));
    };
    std::size_t best = 1;
    for (std::size_t columns = 2; columns <= charts; ++columns)
        best = roomWith(columns) > roomWith(best) ? columns : best;
    return best;
}

FigureStyle withSize(FigureStyle style, std::size_t charts) {
    if (style.width > 0 && style.height > 0) return style;
    const std::size_t columns = columnsOfFigure(style, charts);
    const std::size_t rows = (std::max<std::size_t>(charts, 1) + columns - 1) / columns;
    const double width = charts <= 1 ? 480 : 360 * static_cast<double>(columns);
    const double height = charts <= 1 ? 300 : 247.5 * static_cast<double>(rows);
    // With one side given, the other keeps the usual shape.
    double scale = style.height > 0 ? style.height / height : 1;
    if (style.width > 0) scale = style.width / width;
    // Text does not shrink with the charts, and needs its rows.
    constexpr double narrow = 300, flattest = 0.62;
    const double least = style.width > 0 && style.width < narrow ? flattest * style.width : 0;
    style.width = width * scale;
    style.height = std::max(height * scale, least);
    return style;
}

}  // namespace trialview
