#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/util/result.h"

namespace trialview {

enum class LegendPlace : std::uint8_t { Bottom, Top, Right, Inside, None };
inline constexpr std::array<std::string_view, 5> legendWords{"bottom", "top", "right", "inside", "none"};
inline constexpr std::array<std::string_view, 5> dashWords{"solid", "dashed", "dotted", "dashdot", "long"};

/// What the user has set for one entry of the legend, and so for its curves.
struct CurveLook {
    std::optional<std::string> label;
    std::optional<std::uint32_t> rgb;
    std::optional<std::size_t> dash;
    bool hidden = false;

    bool operator==(const CurveLook&) const = default;
};

/// An empty text is left out, and an unset one follows the chart.
struct PanelWords {
    std::optional<std::string> title, x, y;

    bool operator==(const PanelWords&) const = default;
};

/// How charts become a figure. Lengths are in points, and what is 0 is chosen to suit the rest.
struct FigureStyle {
    double width = 0, height = 0, fontSize = 0;
    std::string font;
    std::size_t rows = 0, columns = 0;
    bool shareX = false, shareY = false, letters = false;
    bool notes = true, counts = true;
    LegendPlace legend = LegendPlace::Bottom;
    bool wholeLabels = false;  ///< Else one of two params may go to the colours, and the other to the dashes.
    std::vector<PanelWords> panels;
    std::map<std::string, CurveLook> curves;  ///< By the label that the legend would have.
    int dpi = 192;
    bool dark = false;

    bool operator==(const FigureStyle&) const = default;
};

inline constexpr double pointsPerInch = 72, smallestFigure = 36, largestFigure = 12'000, smallestFont = 4,
                        largestFont = 72;

struct FigurePreset {
    std::string_view name;
    double width, height, fontSize;
    LegendPlace legend;

    void applyTo(FigureStyle& style) const;
};

inline constexpr std::array figurePresets{FigurePreset{"one-column", 234, 162, 7, LegendPlace::Bottom},
                                          FigurePreset{"two-column", 486, 180, 8, LegendPlace::Bottom},
                                          FigurePreset{"slide", 960, 540, 18, LegendPlace::Right}};

struct LengthUnit {
    std::string_view name;
    double points;
};
inline constexpr std::array<LengthUnit, 4> lengthUnits{{{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}}};

/// `3.25x2in` or `8.5cm x 5cm`, in points.
Result<std::pair<double, double>> parseFigureSize(std::string_view text);

/// How many charts stand side by side.
std::size_t columnsOfFigure(const FigureStyle& style, std::size_t charts);
/// With the width and height that suit so many charts, where it has none.
FigureStyle withSize(FigureStyle style, std::size_t charts);

}  // namespace trialview
