#include "app/charts/chart_view.h"

#include <QMenu>
#include <QMetaMethod>
#include <QMimeData>
#include <QMouseEvent>
#include <QStyle>

#include "app/charts/chart_actions.h"
#include "app/charts/readout_box.h"
#include "app/look/flat_style.h"
#include "app/look/icons.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

QString questionText() { return QObject::tr("zoomed \u00b7 what changed here?"); }

}  // namespace

ChartView::ChartView(QWidget* parent) : QGraphicsView(parent), frame_(new ChartFrame(Theme::current())) {
    setScene(new QGraphicsScene(this));
    scene()->setItemIndexMethod(QGraphicsScene::NoIndex);
    scene()->addItem(frame_);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setViewportUpdateMode(FullViewportUpdate);
    setInteractive(false);
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumSize(200, 150);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    building_.onFailure([this](const std::string& cause) {
        hasPlot_ = false;
        frame_->present(messagePlot({}, tr("This chart could not be made: %1").arg(oneLine(cause))), {});
        updateReadout();
    });
}

void ChartView::setTile(Tile tile) {
    const bool same = tile.key == tile_.key;
    if (!same) {
        hasPlot_ = false;
        frame_->present(messagePlot({}, tr("Loading\u2026")), {});
        updateReadout();
    }
    if (tile.pinned != tile_.pinned) emit pinnedChanged(tile.pinned);
    tile_ = std::move(tile);
    interrupted_ = false;
    const int serial = ++unbuiltTiles_;
    const auto build = [make = tile_.plot, previous = frame_->plot()](const std::stop_token& stop) {
        return make(previous.get(), stop);
    };
    building_.run(
        build,
        [this, serial](const PlotPtr& plot) {
            if (serial == unbuiltTiles_) unbuiltTiles_ = 0;
            const Plot& old = *frame_->plot();
            const bool sameAxes = old.x.title == plot->x.title && old.y.title == plot->y.title;
            hasPlot_ = true;
            const Zoom own = sameAxes ? frame_->zoomed() : Zoom{};
            const Zoom zoom = zoomFor ? zoomFor(*plot) : own;
            const bool grown = frame_->presentGrowth(plot, zoom);
            if (!grown) frame_->present(plot, zoom);
            setAccessibleName(plot->title);
            grown && !pointer_ ? viewport()->update(frame_->plotArea().toAlignedRect()) : updateReadout();
            emit plotShown();
        },
        same ? LatestJob::Earlier::Finish : LatestJob::Earlier::Cancel);
}

void ChartView::setLinkedCursor(std::optional<double> x) {
    if (std::exchange(linkedCursor_, x) != x) viewport()->update();
}

void ChartView::zoomTo(const Zoom& zoom) {
    frame_->setZoom(zoom);
    updateReadout();
    emit zoomChanged(zoom);
}

void ChartView::setButtons(QWidget* buttons) {
    buttons_ = buttons;
    buttons_->setParent(this);
    buttons_->adjustSize();
    buttons_->hide();
}

void ChartView::fillMenu(QMenu& menu) {
    emit menuOpening(menu);
    if (hasPlot_ && takesQuestions_) {
        menu.addAction(tr("&What Changed in This Stretch?\tCtrl+drag"), this,
                       [this] { emit stretchAsked(frame_->view().left.x.range()); })
            ->setEnabled(frame_->zoomed().x.has_value());
    }
    if (hasPlot_) addChartActions(menu, *this);
}

QRectF ChartView::zoomLabelArea(const QString& text) const {
    const QFontMetricsF metrics(frame_->smallFont());
    const double length = metrics.horizontalAdvance(text) + 1;
    return {width() - 12 - length, frame_->plotArea().bottom() + metrics.height() + 8, length, metrics.height()};
}

QRectF ChartView::questionArea() const {
    const QRectF area = zoomLabelArea(questionText());
    const double titleWidth = QFontMetricsF(frame_->smallFont()).horizontalAdvance(frame_->plot()->x.title);
    const bool fits = area.left() > frame_->plotArea().center().x() + titleWidth / 2 + 6;
    return takesQuestions_ && frame_->zoomed().x && !frame_->plot()->x.title.isEmpty() && fits ? area : QRectF();
}

void ChartView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    setSceneRect(viewport()->rect());
    frame_->setFrameSize(viewport()->size());
    if (buttons_ != nullptr) buttons_->move(width() - buttons_->width() - 4, 3);
}

// A chart out of sight must not go on reading gigabytes.
void ChartView::hideEvent(QHideEvent* event) {
    QGraphicsView::hideEvent(event);
    building_.cancel();
    interrupted_ = unbuiltTiles_ > 0;
}

void ChartView::showEvent(QShowEvent* event) {
    QGraphicsView::showEvent(event);
    if (interrupted_) setTile(tile_);
}

void ChartView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) frame_->setColors(Theme::current());
    QGraphicsView::changeEvent(event);
}

void ChartView::enterEvent(QEnterEvent* /*event*/) {
    if (buttons_ != nullptr) buttons_->show();
}

void ChartView::leaveEvent(QEvent* /*event*/) {
    if (buttons_ != nullptr) buttons_->hide();
    pointer_.reset();
    updateReadout();
}

void ChartView::updateReadout() {
    const bool inside = pointer_ && !(drag_ && drag_->moved) && frame_->plotArea().contains(*pointer_);
    const std::optional<double> before = readout_.x;
    readout_ = inside ? frame_->plot()->readout(inPlot(*pointer_), frame_->view(), frame_->colors()) : Readout();
    if (readout_.x != before) emit cursorMoved(readout_.x);
    viewport()->update();
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    const PlotLink* link = frame_->captions().linkAt(event->position());
    if (link != nullptr && event->button() == Qt::LeftButton) emit linkClicked(std::string(link->action));
    if (questionArea().contains(event->position()) && event->button() == Qt::LeftButton)
        emit stretchAsked(frame_->view().left.x.range());
    if (!hasPlot_ || event->button() == Qt::RightButton || !frame_->plotArea().contains(event->position())) return;
    const bool pans = event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
    drag_ = Drag{inPlot(event->position()),
                 inPlot(event->position()),
                 pans,
                 false,
                 frame_->view().left,
                 takesQuestions_ && event->modifiers().testFlag(Qt::ControlModifier)};
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    const bool isOnLink = frame_->captions().linkAt(*pointer_) != nullptr || questionArea().contains(*pointer_);
    viewport()->setCursor(isOnLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (drag_) {
        drag_->to = inPlot(event->position());
        drag_->moved = drag_->moved || (drag_->to - drag_->from).manhattanLength() > 4;
    }
    if (!drag_ || !drag_->pans || !drag_->moved) return updateReadout();
    const Viewport& start = drag_->start;
    const double across = (drag_->from.x() - drag_->to.x()) / start.width;
    const double up = (drag_->to.y() - drag_->from.y()) / start.height;
    // A y axis that fits its data goes on doing so.
    zoomTo({start.x.between(across, 1 + across),
            frame_->zoomed().y ? std::optional(start.y.between(up, 1 + up)) : std::nullopt});
}

QRectF ChartView::rubberBand() const {
    if (!drag_ || drag_->pans || !drag_->moved) return {};
    const Viewport& view = frame_->view().left;
    const auto inside = [&](QPointF p) {
        return QPointF(std::clamp(p.x(), 0.0, view.width), std::clamp(p.y(), 0.0, view.height));
    };
    QRectF band = QRectF(inside(drag_->from), inside(drag_->to)).normalized();
    if (frame_->plot()->runsIn({}, frame_->view())) return band.adjusted(-3, 0, 3, 0);
    // A level drag zooms x alone, an upright one y alone.
    constexpr double slack = 18;
    if (drag_->asks || (band.height() < slack && band.height() <= band.width()))
        return {band.left(), 0, band.width(), view.height};
    return band.width() < slack ? QRectF(0, band.top(), view.width, band.height()) : band;
}

void ChartView::mouseReleaseEvent(QMouseEvent* event) {
    if (!drag_) return;
    const QRectF band = rubberBand();
    const bool moved = drag_->moved, asks = drag_->asks;
    drag_.reset();
    pointer_ = event->position();
    updateReadout();
    if (!moved && event->modifiers().testFlag(Qt::ControlModifier)) {
        emit controlClicked();
    } else if (!moved) {
        emit clicked(Readout(readout_));
    }
    if (band.isEmpty()) return;
    const Viewport view = frame_->view().left;
    if (const auto runs = frame_->plot()->runsIn(band, frame_->view())) {
        if (!runs->empty()) emit brushed(*runs);
        return;
    }
    const Range across = view.x.between(band.left() / view.width, band.right() / view.width);
    if (asks) return emit stretchAsked(across);
    Zoom zoom = frame_->zoomed();
    if (band.width() < view.width) zoom.x = across;
    if (band.height() < view.height)
        zoom.y = view.y.between(1 - band.top() / view.height, 1 - band.bottom() / view.height);
    zoomTo(zoom);
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    zoomTo({});
    emit doubleClicked();
}

void ChartView::zoomAround(QPointF anchor, double factor, bool vertical) {
    const Viewport& view = frame_->view().left;
    const double at = std::clamp(vertical ? 1 - anchor.y() / view.height : anchor.x() / view.width, 0.0, 1.0);
    Zoom zoom = frame_->zoomed();
    (vertical ? zoom.y : zoom.x) = (vertical ? view.y : view.x).between(at - at * factor, at + (1 - at) * factor);
    // Zoomed out past its data, an axis follows the data again.
    const Range all = frame_->plot()->x.range;
    if (!vertical && factor > 1 && zoom.x->low <= all.low && zoom.x->high >= all.high) zoom.x.reset();
    zoomTo(zoom);
}

void ChartView::wheelEvent(QWheelEvent* event) {
    if (!hasPlot_ || (wheelScrolls_ && !event->modifiers().testFlag(Qt::ControlModifier))) return event->ignore();
    zoomAround(inPlot(event->position()), std::pow(0.8, (event->angleDelta().y() + event->angleDelta().x()) / 120.0),
               event->modifiers().testFlag(Qt::ShiftModifier));
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const Viewport& view = frame_->view().left;
    const QPointF middle(view.width / 2, view.height / 2);
    switch (event->key()) {
        case Qt::Key_Plus:
        case Qt::Key_Equal: return zoomAround(middle, 0.7, false);
        case Qt::Key_Minus: return zoomAround(middle, 1 / 0.7, false);
        case Qt::Key_Left: return zoomTo({view.x.between(-0.15, 0.85), frame_->zoomed().y});
        case Qt::Key_Right: return zoomTo({view.x.between(0.15, 1.15), frame_->zoomed().y});
        case Qt::Key_0: return zoomTo({});
        default: break;
    }
    event->matches(QKeySequence::Copy) && hasPlot_ ? copyChart(*this) : event->ignore();
}

void ChartView::contextMenuEvent(QContextMenuEvent* event) {
    pointer_ = event->pos();
    updateReadout();
    QMenu menu;
    fillMenu(menu);
    menu.exec(event->globalPos());
}

void ChartView::dragEnterEvent(QDragEnterEvent* event) { dragMoveEvent(event); }

void ChartView::dragMoveEvent(QDragMoveEvent* event) {
    event->setAccepted(event->mimeData()->hasFormat(metricsMimeType) &&
                       isSignalConnected(QMetaMethod::fromSignal(&ChartView::metricsDropped)));
}

void ChartView::dropEvent(QDropEvent* event) {
    emit metricsDropped(
        QString::fromUtf8(event->mimeData()->data(metricsMimeType)).split(QChar(0), Qt::SkipEmptyParts));
    event->acceptProposedAction();
}

void ChartView::drawBackground(QPainter* painter, const QRectF& rect) {
    constexpr int radius = 6;
    const Theme& theme = frame_->colors();
    const QRect all = viewport()->rect();
    painter->fillRect(all, theme.surface);
    painter->setPen(theme.border);
    painter->drawRect(all.adjusted(0, 0, -1, -1));
    // Smooth edges are slow, so only the corners are painted with them.
    for (const Qt::Alignment corner : {Qt::AlignLeft | Qt::AlignTop, Qt::AlignRight | Qt::AlignTop,
                                       Qt::AlignLeft | Qt::AlignBottom, Qt::AlignRight | Qt::AlignBottom}) {
        const auto squareOf = [&](int side) { return QStyle::alignedRect(Qt::LeftToRight, corner, {side, side}, all); };
        if (!rect.intersects(squareOf(radius))) continue;
        painter->save();
        painter->setClipRect(squareOf(radius), Qt::IntersectClip);
        painter->fillRect(squareOf(radius), theme.window);
        paintBox(*painter, squareOf(3 * radius), theme.surface, theme.border, radius);
        painter->restore();
    }
}

void ChartView::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    const Theme& theme = frame_->colors();
    const QRectF area = frame_->plotArea();
    painter->setFont(frame_->smallFont());
    painter->setPen(theme.accent);
    if (tile_.pinned) paintIcon(*painter, "starred", QRectF(width() - 23, 7, 14, 14), theme.accent);
    if (frame_->zoomed() != Zoom{} && !frame_->plot()->x.title.isEmpty()) {
        const QString text = questionArea().isEmpty() ? tr("zoomed") : questionText();
        painter->drawText(zoomLabelArea(text), Qt::AlignRight, text);
    }
    if (const QRectF band = rubberBand(); !band.isEmpty()) {
        painter->setPen(theme.accent);
        painter->setBrush(withOpacity(theme.accent, 0.15));
        painter->drawRect(band.translated(area.topLeft()));
    }
    if (const auto cursor = readout_.x ? readout_.x : linkedCursor_) {
        const double x = area.left() + frame_->view().left.pixelX(*cursor);
        painter->setPen(withOpacity(theme.muted, 0.6));
        if (x >= area.left() && x <= area.right()) painter->drawLine(QLineF(x, area.top(), x, area.bottom()));
    }
    if (pointer_) paintReadout(*painter, readout_, *pointer_, area, viewport()->rect(), theme);
}

}  // namespace trialview
