#pragma once

#include <QChart>

#include "app/charts/chart_captions.h"
#include "app/session/latest_job.h"

class QCategoryAxis;

namespace trialview {

/// A chart on screen: Qt Charts' frame and axes around a plot that paints itself.
class ChartFrame : public QChart {
public:
    explicit ChartFrame(const Theme& theme);

    const PlotPtr& plot() const { return plot_; }
    const Zoom& zoomed() const { return zoom_; }
    const PlotView& view() const { return view_; }
    const Theme& colors() const { return *theme_; }
    const QFont& smallFont() const { return captions_.smallFont(); }
    const ChartCaptions& captions() const { return captions_; }
    /// Whether the present plot has been painted; a heavy one takes a moment.
    bool hasPicture() const { return kept_.plot == keptPlot(); }

    void present(PlotPtr plot, const Zoom& zoom);
    /// Takes a plot that has only grown, within the present axes and captions; then the caller must repaint the plot
    /// area, and nothing else. False for any other.
    bool presentGrowth(const PlotPtr& plot, const Zoom& zoom);
    void setZoom(const Zoom& zoom);
    void setColors(const Theme& theme);
    void setFocusedRun(const RunId& id);
    void setFrameSize(QSizeF size);

private:
    class Painting;
    struct Rendering {
        QImage image;
        PlotPtr plot;
        PlotView view;
        const Theme* theme = nullptr;
    };

    /// The plot whose picture is kept.
    const PlotPtr& keptPlot() const { return plot_->backdrop ? plot_->backdrop : plot_; }
    void layOutCaptions();
    void layOutAxes();
    bool viewHolds(const Plot& plot) const;
    void paintGrowth(QPainter& painter);
    void paintInside(QPainter& painter, const QRectF& exposed);
    void paintKeptImage(QPainter& painter);

    const Theme* theme_;
    PlotPtr plot_ = messagePlot({}, {});
    Zoom zoom_;
    PlotView view_;
    RunId focusedRun_;
    ChartCaptions captions_;
    QRectF area_;
    QCategoryAxis *bottom_, *left_, *right_;
    Painting* painting_;
    Rendering kept_, requested_, growth_;
    LatestJob rendering_;
};

}  // namespace trialview
