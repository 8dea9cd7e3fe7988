#include "app/charts/chart_frame.h"

#include <QApplication>
#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLegend>
#include <QStyleOptionGraphicsItem>

#include "app/util/qt_text.h"

namespace trialview {
namespace {

/// Qt's own axes fail on training data, so each is a fixed 0..1 with our ticks as its categories.
QCategoryAxis* addUnitAxis(QChart& chart, Qt::Alignment side) {
    auto* axis = new QCategoryAxis;
    axis->setRange(0, 1);
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setTruncateLabels(false);
    chart.addAxis(axis, side);
    return axis;
}

struct TickLabels {
    std::vector<std::pair<QString, double>> placed;
    double width = 0;
};

TickLabels labelsFor(const Axis& axis, const Scale& scale, int wanted, const QFontMetricsF& metrics, double widest) {
    TickLabels labels;
    for (const Tick& tick : ticksFor(axis, scale, wanted)) {
        const QString text =
            axis.names.empty() ? qt(tick.label) : metrics.elidedText(oneLine(tick.label), Qt::ElideMiddle, widest);
        labels.width = std::max(labels.width, metrics.horizontalAdvance(text));
        // Labels are HTML, and must differ.
        QString label = text.toHtmlEscaped().replace(' ', "&nbsp;");
        if (!axis.names.empty()) label += QString("<!--%1-->").arg(labels.placed.size());
        labels.placed.emplace_back(label, std::clamp(scale.toUnit(tick.value), 1e-9, 1 - 1e-9));
    }
    return labels;
}

void showLabels(QCategoryAxis& axis, const TickLabels& labels) {
    const QStringList old = axis.categoriesLabels();
    const auto unchanged = [&](const QString& label, const auto& placed) {
        return label == placed.first && axis.endValue(label) == placed.second;
    };
    axis.setVisible(!labels.placed.empty());
    if (std::equal(old.begin(), old.end(), labels.placed.begin(), labels.placed.end(), unchanged)) return;
    for (const QString& label : old) axis.remove(label);
    for (const auto& [label, place] : labels.placed) axis.append(label, place);
}

void renderInto(QImage& image, const Plot& plot, const PlotView& view, const Theme& theme, double ratio,
                decltype(&Plot::paint) paint = &Plot::paint) {
    const QSize size = (QSizeF(view.left.width, view.left.height) * ratio).toSize();
    if (image.size() != size) image = QImage(size, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) return;
    image.setDevicePixelRatio(ratio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    (plot.*paint)({painter, &image}, view, theme);
}

}  // namespace

class ChartFrame::Painting : public QGraphicsItem {
public:
    explicit Painting(ChartFrame* frame) : QGraphicsItem(frame), frame_(frame) {
        setZValue(100);
        setFlag(ItemUsesExtendedStyleOption);
    }

    void resize(QSizeF size) {
        prepareGeometryChange();
        size_ = size;
    }
    QRectF boundingRect() const override { return {{}, size_}; }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) override {
        frame_->paintInside(*painter, option->exposedRect);
    }

private:
    ChartFrame* frame_;
    QSizeF size_;
};

ChartFrame::ChartFrame(const Theme& theme)
    : theme_(&theme),
      bottom_(addUnitAxis(*this, Qt::AlignBottom)),
      left_(addUnitAxis(*this, Qt::AlignLeft)),
      right_(addUnitAxis(*this, Qt::AlignRight)),
      painting_(new Painting(this)) {
    legend()->hide();
    layout()->setContentsMargins(0, 0, 0, 0);
    setMargins({});
    setMinimumSize(1, 1);
    setBackgroundVisible(false);
    right_->setGridLineVisible(false);
    setColors(theme);
}

void ChartFrame::present(PlotPtr plot, const Zoom& zoom) {
    if (plot->title != plot_->title) kept_ = {};
    if (!plot->backdrop) growth_ = {};
    plot_ = std::move(plot);
    zoom_ = zoom;
    layOutCaptions();
}

// Other axes would need every curve painted again, so a plot first grows into its margins.
bool ChartFrame::presentGrowth(const PlotPtr& plot, const Zoom& zoom) {
    const auto wordsOf = [](const Plot& p) {
        return std::tie(p.title, p.x.title, p.y.title, p.notes, p.links, p.advice, p.message, p.home, p.latest);
    };
    if (plot->backdrop != keptPlot() || zoom != zoom_ || wordsOf(*plot) != wordsOf(*plot_) || !viewHolds(*plot))
        return false;
    plot_ = plot;
    return true;
}

void ChartFrame::setZoom(const Zoom& zoom) {
    if (std::exchange(zoom_, zoom) != zoom) layOutAxes();
}

void ChartFrame::setColors(const Theme& theme) {
    theme_ = &theme;
    for (QCategoryAxis* axis : {bottom_, left_, right_}) {
        axis->setLinePen(QPen(theme.border, 1));
        axis->setGridLinePen(QPen(theme.grid, 1));
        axis->setLabelsColor(theme.muted);
    }
    layOutCaptions();
}

void ChartFrame::setFocusedRun(const RunId& id) {
    if (std::exchange(focusedRun_, id) != id) painting_->update();
}

void ChartFrame::setFrameSize(QSizeF size) {
    resize(size);
    painting_->resize(size);
    layOutCaptions();
}

void ChartFrame::layOutCaptions() {
    captions_ = ChartCaptions(plot_, *theme_, QApplication::font(), size());
    for (QCategoryAxis* axis : {bottom_, left_, right_}) axis->setLabelsFont(smallFont());
    bottom_->setGridLineVisible(!plot_->colorBar && plot_->x.names.empty());
    left_->setGridLineVisible(!plot_->colorBar);
    layOutAxes();
}

bool ChartFrame::viewHolds(const Plot& plot) const {
    const auto holds = [](const Scale& scale, Range data) {
        return scale.range().contains(data.low) && scale.range().contains(data.high);
    };
    const Range shown = view_.left.x.range();
    return (zoom_.x || holds(view_.left.x, plot.x.range)) &&
           (zoom_.y || holds(view_.left.y, plot.fitY(shown, false))) &&
           (!plot.right || holds(view_.right, plot.fitY(shown, true)));
}

void ChartFrame::layOutAxes() {
    const Plot& plot = *plot_;
    const PlotView scales = viewOf(plot, zoom_);
    const Scale &x = scales.left.x, &y = scales.left.y, &rightScale = scales.right;

    const QFontMetricsF metrics(smallFont());
    constexpr double tickRoom = 12;
    QRectF area = captions_.freeArea().adjusted(0, 0, 0, -metrics.height() - 8);
    const int rows =
        std::clamp(static_cast<int>(area.height() / (2.1 * metrics.height())), 3, plot.y.names.empty() ? 10 : 100);
    const TickLabels leftLabels = labelsFor(plot.y, y, rows, metrics, size().width() * 0.3);
    const TickLabels rightLabels = plot.right ? labelsFor(*plot.right, rightScale, rows, metrics, 0) : TickLabels();
    // In steps, so that the plot does not jitter while labels change in a drag.
    const auto roomFor = [&](const TickLabels& labels) {
        return std::max(plot.y.leastRoom, std::ceil((labels.width + tickRoom) / 12) * 12);
    };
    area.adjust(plot.y.hidden ? 10 : roomFor(leftLabels), 0, plot.right ? -roomFor(rightLabels) : 0, 0);
    area = QRect(area.topLeft().toPoint(), area.size().toSize().expandedTo({10, 10}));

    const double perName = area.width() / std::clamp(x.range().high - x.range().low, 1.0, 12.0) - 6;
    int columns = std::clamp(static_cast<int>(area.width() / (plot.x.names.empty() ? 60 : 70)), 2, 12);
    TickLabels bottomLabels = labelsFor(plot.x, x, columns, metrics, perName);
    while (columns > 2 && (bottomLabels.width + 5) * static_cast<double>(bottomLabels.placed.size()) > area.width() + 1)
        bottomLabels = labelsFor(plot.x, x, --columns, metrics, perName);

    view_ = {{x, y, area.width(), area.height()}, rightScale};
    showLabels(*bottom_, bottomLabels);
    showLabels(*left_, leftLabels);
    showLabels(*right_, rightLabels);
    if (std::exchange(area_, area) != area) setPlotArea(area);
    layout()->invalidate();
    painting_->update();
}

void ChartFrame::paintInside(QPainter& painter, const QRectF& exposed) {
    painter.setRenderHint(QPainter::Antialiasing);
    // Qt widens what it asks for by a pixel or two.
    const bool onlyCurves = plot_->message.isEmpty() && area_.adjusted(-4, -4, 4, 4).contains(exposed);
    if (!onlyCurves) captions_.paint(painter, area_);
    painter.save();
    painter.translate(area_.topLeft());
    painter.setClipRect(QRectF({}, area_.size()), Qt::IntersectClip);
    paintKeptImage(painter);
    if (keptPlot() != plot_) paintGrowth(painter);
    painter.setFont(smallFont());
    plot_->annotate({painter}, view_, *theme_, focusedRun_);
    painter.restore();
}

void ChartFrame::paintGrowth(QPainter& painter) {
    const double ratio = painter.device()->devicePixelRatioF();
    if (growth_.plot != plot_ || growth_.view != view_ || growth_.theme != theme_ ||
        growth_.image.devicePixelRatio() != ratio) {
        growth_ = {std::move(growth_.image), plot_, view_, theme_};
        renderInto(growth_.image, *plot_, view_, *theme_, ratio, &Plot::paintGrowth);
    }
    painter.drawImage(QPointF(), growth_.image);
}

void ChartFrame::paintKeptImage(QPainter& painter) {
    const double ratio = painter.device()->devicePixelRatioF();
    const auto isCurrent = [&](const Rendering& r) {
        return r.plot == keptPlot() && r.view == view_ && r.theme == theme_;
    };
    if (!isCurrent(kept_) || kept_.image.devicePixelRatio() != ratio) {
        if (!plot_->heavy) {
            rendering_.cancel();
            requested_ = {};
            kept_ = {std::move(kept_.image), plot_, view_, theme_};
            renderInto(kept_.image, *plot_, view_, *theme_, ratio);
        } else if (!isCurrent(requested_)) {
            requested_ = {{}, keptPlot(), view_, theme_};
            const auto render = [wanted = requested_, ratio](const std::stop_token& /*stop*/) {
                Rendering result = wanted;
                renderInto(result.image, *wanted.plot, wanted.view, *wanted.theme, ratio);
                return result;
            };
            rendering_.run(
                render,
                [this](Rendering result) {
                    kept_ = std::move(result);
                    if (kept_.plot == requested_.plot && kept_.view == requested_.view) requested_ = {};
                    painting_->update();
                },
                LatestJob::Earlier::Finish);
        }
    }
    if (kept_.view == view_) return painter.drawImage(QPointF(), kept_.image);
    // Until the worker has caught up, the last image moves and stretches with the drag.
    const Viewport& old = kept_.view.left;
    const Viewport& now = view_.left;
    const QRectF target(QPointF(now.pixelX(old.x.range().low), now.pixelY(old.y.range().high)),
                        QPointF(now.pixelX(old.x.range().high), now.pixelY(old.y.range().low)));
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (old.x.isLog() == now.x.isLog() && old.y.isLog() == now.y.isLog() && target.width() < 1e5 &&
        target.height() < 1e5)
        painter.drawImage(target, kept_.image);
    painter.setRenderHint(QPainter::Antialiasing);
}

}  // namespace trialview
