#pragma once

#include <array>

#include "model/compare/spread.h"
#include "model/naming/mode.h"
#include "model/plot/smoothing.h"
#include "model/tensors/statistics.h"

namespace trialview {

struct CurveSpec {
    std::string metric;  ///< A metric, a pattern, an expression, or with `statistic` a saved tensor.
    std::optional<Statistic> statistic{};
    bool rightAxis = false;

    std::string title() const;
    bool operator==(const CurveSpec&) const = default;
};

/// What the user has set for one chart alone. What is unset follows the options, or the data.
struct ChartLook {
    std::string title;
    std::optional<double> smoothing;
    std::optional<bool> logX, logY;
    std::optional<double> xFrom, xTo, yFrom, yTo;

    bool operator==(const ChartLook&) const = default;
};

/// In columns and rows of a dashboard.
struct CardSize {
    int columns = 1;
    double rows = 1;

    bool operator==(const CardSize&) const = default;
};

/// What one chart is of.
struct ChartSpec {
    std::vector<CurveSpec> curves;
    std::string xAxis{};  ///< Empty to follow the options.
    std::optional<Mode> mode{};
    std::string run{};  ///< The text of a run's id, or with groups a group; empty for all.
    ChartLook look{};
    CardSize size{};

    /// By what it shows, whatever the user has called it.
    std::string title() const;
    bool operator==(const ChartSpec&) const = default;
};

/// Or groups, on one chart.
inline constexpr std::size_t mostRunsOfFamily = 4;

enum class Split : std::uint8_t { None, ByMode, ByRun };

/// How all charts are drawn.
struct ChartOptions {
    /// One of `builtInAxes`, or a metric.
    std::string xAxis = "global-step";
    double smoothing = 0;
    bool logX = false, logY = false;
    bool ignoreOutliers = false;
    bool showSuperseded = false;
    SpreadKind spread = SpreadKind::Deviation;  ///< Of groups, in tables too.
    Split split = Split::None;
    Kernel kernel = Kernel::Distance;
    bool fullRange = false;     ///< The range holds blow-ups too.
    bool logCount = false;      ///< Of histograms.
    bool workersApart = false;  ///< Instead of their mean and range.
    std::size_t lastSteps = 0;  ///< How many of the newest steps are in sight; 0 for all.

    bool operator==(const ChartOptions&) const = default;
};

inline constexpr std::array<std::string_view, 8> builtInAxes{
    "global-step", "step", "steps-since-start", "percent-of-run", "epoch", "time", "active-time", "index"};

inline bool isBuiltInAxis(std::string_view axis) { return std::ranges::find(builtInAxes, axis) != builtInAxes.end(); }

/// With the chart's own settings over `options`.
ChartOptions optionsFor(const ChartSpec& chart, ChartOptions options);

}  // namespace trialview
