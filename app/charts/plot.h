#pragma once

#include <QImage>
#include <QPainter>
#include <set>
#include <stop_token>

#include "app/look/theme.h"
#include "model/plot/chart_spec.h"
#include "model/plot/polyline.h"
#include "model/plot/run_labels.h"
#include "model/runs/run.h"

namespace trialview {

/// A surface in logical pixels, whose origin is the plot's top left corner.
struct Canvas {
    QPainter& painter;
    QImage* pixels = nullptr;  ///< What the painter paints on; null for SVG and PDF.
    bool forPrint = false;
    double fineness = 3;  ///< Without pixels: in how many columns a line is drawn for each logical pixel.
};

struct PlotView {
    Viewport left;
    Scale right;

    Viewport of(bool rightAxis) const { return {left.x, rightAxis ? right : left.y, left.width, left.height}; }
    bool operator==(const PlotView&) const = default;
};

struct Axis {
    QString title;
    Range range;
    bool log = false;
    TickKind kind = TickKind::Real;
    double padding = 0;
    /// For 0, 1, 2 and so on, in place of numbers.
    std::vector<std::string> names{};
    double lastTick = infinity;  ///< Beyond it, the axis only makes room.
    bool hidden = false;
    bool downwards = false;  ///< The plot draws at minus the value, and the labels say the value.
    double leastRoom = 36;   ///< For its labels. Charts that are stacked line up by it.
};

struct LegendEntry {
    QString label;
    QColor color;
    std::size_t style = 0;
};

/// Words under a chart on screen that can be clicked. The page that shows the chart knows what `action` means.
struct PlotLink {
    QString text;
    std::string action;
    bool isPrinted = false;  ///< A figure has it as a note.
    bool operator==(const PlotLink&) const = default;
};

struct ColorBar {
    Scale scale;
    bool diverging = false;
    QString title;
};

/// What is under the pointer.
struct Readout {
    struct Row {
        QColor color;
        QString label, value;
        bool nearest = false;
    };

    struct CurvePoint {
        std::size_t curve = 0, index = 0;
    };

    QString heading;
    std::vector<Row> rows;
    std::vector<std::pair<QPointF, QColor>> dots;
    std::optional<double> x;
    RunId run;                        ///< The run that a click would pick.
    std::optional<std::size_t> row;   ///< Of a heat map.
    std::optional<CurvePoint> point;  ///< The nearest, if it is one run's own.
};

/// What is drawn inside a chart's frame. It is built on a worker and never changes, so any thread may paint it.
class Plot : public std::enable_shared_from_this<Plot> {
public:
    virtual ~Plot() = default;

    virtual void paint(const Canvas& /*canvas*/, const PlotView& /*view*/, const Theme& /*theme*/) const {}
    /// What `paint` has more than that of the `backdrop`.
    virtual void paintGrowth(const Canvas& /*canvas*/, const PlotView& /*view*/, const Theme& /*theme*/) const {}
    /// Labels, and the focused run: cheap, and drawn over the kept image of `paint`.
    virtual void annotate(const Canvas& /*canvas*/, const PlotView& /*view*/, const Theme& /*theme*/,
                          const RunId& /*focusedRun*/) const {}
    virtual Range fitY(Range /*x*/, bool rightAxis) const { return rightAxis && right ? right->range : y.range; }
    virtual std::vector<LegendEntry> legend(const Theme& /*theme*/) const { return {}; }
    /// On screen it may give the latest values, and leave the runs' names to the list of runs.
    virtual std::vector<LegendEntry> screenLegend(const Theme& theme) const { return legend(theme); }
    virtual Readout readout(QPointF /*at*/, const PlotView& /*view*/, const Theme& /*theme*/) const { return {}; }
    /// For a plot in which dragging selects runs instead of zooming.
    virtual std::optional<std::set<RunId>> runsIn(const QRectF& /*area*/, const PlotView& /*view*/) const {
        return std::nullopt;
    }

    QString title;
    std::optional<ShortLabel> runInTitle;
    Axis x, y;
    std::optional<Axis> right;
    Zoom home;  ///< What is in sight while the user has not zoomed.
    std::optional<ColorBar> colorBar;
    QStringList notes;
    std::vector<PlotLink> links;
    QString latest;     ///< The newest values of curves too many to list.
    QString advice;     ///< A note for the screen alone.
    QString message;    ///< Shown in the middle where there is nothing to draw.
    std::string xUnit;  ///< Plots with the same one can share their zoom and cursor.
    bool hasOwnTitle = false;
    bool heavy = false;  ///< Too slow to paint in every frame of a drag.
    /// An earlier heavy plot that this one only adds to, so that the screen can keep its picture.
    std::shared_ptr<const Plot> backdrop;
};

using PlotPtr = std::shared_ptr<const Plot>;

/// One chart of a grid or an export. Both functions run on a worker.
struct Tile {
    std::string key;
    std::function<PlotPtr(const Plot* previous, const std::stop_token&)> plot;
    std::function<std::vector<Run>()> data{};
    bool pinned = false;
    std::optional<ChartSpec> spec{};  ///< Of a chart of metrics.
};

/// For a plot with a blow-up: switches `ChartOptions::fullRange`, which is now `fullRange`.
PlotLink fullRangeLink(bool fullRange);
inline constexpr std::string_view fullRangeAction = "full range";
inline constexpr std::string_view readingAction = "reading";
inline constexpr std::string_view explainAction = "explain";

PlotPtr messagePlot(const QString& title, const QString& message);
Tile messageTile(const QString& message);

/// The scales that the plot has under that zoom, still without a size.
PlotView viewOf(const Plot& plot, const Zoom& zoom);

/// About `wanted` ticks: numbers, or the axis's names.
std::vector<Tick> ticksFor(const Axis& axis, const Scale& scale, int wanted);

}  // namespace trialview
