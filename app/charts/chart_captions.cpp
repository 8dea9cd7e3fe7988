#include "app/charts/chart_captions.h"

#include "app/charts/fitted_labels.h"
#include "app/charts/line_painter.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

constexpr double captionMargin = 10;
constexpr double swatchWidth = 16;
constexpr double colorBarWidth = 74;

}  // namespace

ChartCaptions::ChartCaptions(PlotPtr plot, const Theme& theme, const QFont& font, QSizeF size)
    : plot_(std::move(plot)), theme_(&theme), small_(font), bold_(font), size_(size) {
    const int pixels = QFontInfo(font).pixelSize();
    small_.setPixelSize(pixels * 7 / 8);
    bold_.setPixelSize(pixels);
    bold_.setWeight(QFont::DemiBold);
    const QFontMetricsF metrics(small_);
    const double line = metrics.height();
    titleRoom_ = size.width() - 2 * captionMargin;

    // The title already says what the y axis is.
    yTitle_ =
        plot_->right || !(plot_->title.contains(plot_->y.title) || plot_->hasOwnTitle) ? plot_->y.title : QString();
    const int legendRows = size.height() > 450 ? 3 : 2;
    const double top = layOutLegend(8 + QFontMetricsF(bold_).height() + 2, legendRows) + 8;
    const double bottom = layOutNotes();
    const double besideAxis = plot_->right ? line + 6 : 14;
    const double right = plot_->colorBar ? colorBarWidth : besideAxis;
    free_ = {QPointF(yTitle_.isEmpty() ? 4 : line + 8, top),
             QPointF(size.width() - right, bottom - (plot_->x.title.isEmpty() ? 0 : line))};
}

/// Returns their top.
double ChartCaptions::layOutNotes() {
    constexpr double apart = 10;
    const QFontMetricsF metrics(small_);
    QStringList notes = plot_->notes;
    if (!plot_->advice.isEmpty()) notes.append(plot_->advice);
    notes_ = notes.join(". ");
    const QRectF wrapped = metrics.boundingRect({0, 0, titleRoom_, 1000}, Qt::TextWordWrap, notes_);
    const double notesHeight = notes_.isEmpty() ? 0 : std::min(wrapped.height(), 3 * metrics.lineSpacing());
    const bool isOneLine = notesHeight < 1.5 * metrics.height();
    QPointF at(0, isOneLine ? 0 : notesHeight);
    if (isOneLine && !notes_.isEmpty()) at.rx() = wrapped.width() + apart;
    for (const PlotLink& link : plot_->links) {
        const double width = std::min(metrics.horizontalAdvance(link.text) + 1, titleRoom_);
        if (at.x() + width > titleRoom_) at = {0, at.y() + metrics.height()};
        links_.emplace_back(at, QSizeF(width, metrics.height()));
        at.rx() += width + apart;
    }
    const QPointF corner(captionMargin, size_.height() - 6 - (links_.empty() ? notesHeight : links_.back().bottom()));
    notesArea_ = {corner, QSizeF(titleRoom_, notesHeight)};
    for (QRectF& link : links_) link.translate(corner);
    return corner.y();
}

const PlotLink* ChartCaptions::linkAt(QPointF position) const {
    for (std::size_t i = 0; i < links_.size(); ++i) {
        if (links_[i].adjusted(-3, -2, 3, 2).contains(position)) return &plot_->links[i];
    }
    return nullptr;
}

/// Charts side by side may differ only in their run, so that is cut last, and not just anywhere.
QString ChartCaptions::fittedTitle() const {
    const QFontMetricsF metrics(bold_);
    const double room = titleRoom_ - 14;
    const QString& title = plot_->title;
    const ShortLabel label = plot_->runInTitle.value_or(ShortLabel{});
    const QString whole = oneLine(label.whole);
    const qsizetype at = whole.isEmpty() ? -1 : title.indexOf(" \u00b7 " + whole);
    if (at < 0 || metrics.horizontalAdvance(title) <= room) return metrics.elidedText(title, Qt::ElideMiddle, room);
    const QString run = " \u00b7 " + oneLine(label.shortened);
    const double rest = room - metrics.horizontalAdvance(run);
    const QString before = title.left(at);
    const QString after = metrics.elidedText(title.mid(at + 3 + whole.size()), Qt::ElideRight,
                                             std::max(rest / 2, rest - metrics.horizontalAdvance(before)));
    return metrics.elidedText(before, Qt::ElideMiddle, rest - metrics.horizontalAdvance(after)) + run + after;
}

double ChartCaptions::layOutLegend(double top, int mostRows) {
    const QFontMetricsF metrics(small_);
    const std::vector<LegendEntry> entries = plot_->screenLegend(*theme_);
    const double right = size_.width() - captionMargin;
    QPointF at(captionMargin, top);
    // More than any legend has room for.
    constexpr std::size_t mostListed = 300;
    QStringList labels;
    for (std::size_t i = 0; i < std::min(entries.size(), mostListed); ++i) labels.append(entries[i].label);
    labels = fittedLabels(labels, metrics, entries.size() > 1 ? size_.width() * 0.6 : titleRoom_ - swatchWidth);
    int row = 1;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        LegendEntry entry = entries[i];
        const QString fitted = labels.value(static_cast<qsizetype>(i), entry.label);
        // The run of a chart of its own must differ from those of the other charts.
        const std::optional<ShortLabel>& own = plot_->runInTitle;
        entry.label =
            own && fitted != entry.label && entry.label == oneLine(own->whole) ? oneLine(own->shortened) : fitted;
        const double width = (entry.color.isValid() ? swatchWidth + 4 : 0) + metrics.horizontalAdvance(entry.label);
        if (at.x() + width > right && at.x() > captionMargin && row < mostRows) {
            at = {captionMargin, at.y() + metrics.height()};
            ++row;
        }
        const QString more = QObject::tr("+%1 more").arg(qt(withCommas(entries.size() - i)));
        if (row == mostRows && i > 0 &&
            at.x() + width + (i + 1 < entries.size() ? metrics.horizontalAdvance(more) + 10 : 0) > right) {
            legend_.push_back({{more}, at});
            break;
        }
        legend_.push_back({entry, at});
        at.rx() += width + 10;
    }
    return entries.empty() ? top : at.y() + metrics.height();
}

void ChartCaptions::paint(QPainter& painter, const QRectF& plotArea) const {
    if (!plot_) return;
    const QFontMetricsF metrics(small_);
    painter.setFont(bold_);
    painter.setPen(theme_->text);
    painter.drawText(QPointF(captionMargin, 8 + QFontMetricsF(bold_).ascent()), fittedTitle());

    painter.setFont(small_);
    for (const auto& [entry, at] : legend_) {
        const double middle = at.y() + metrics.height() / 2;
        if (entry.color.isValid()) {
            painter.setPen(penOf({entry.color, entry.color == theme_->muted ? 1.5 : 3, entry.style}));
            painter.drawLine(QLineF(at.x(), middle, at.x() + swatchWidth, middle));
        }
        painter.setPen(entry.color.isValid() ? theme_->text : theme_->muted);
        painter.drawText(QPointF(at.x() + (entry.color.isValid() ? swatchWidth + 4 : 0), at.y() + metrics.ascent()),
                         entry.label);
    }

    painter.setPen(theme_->muted);
    if (!plot_->x.hidden) {
        painter.drawText(QRectF(plotArea.left(), free_.bottom(), plotArea.width(), metrics.height()), Qt::AlignCenter,
                         metrics.elidedText(plot_->x.title, Qt::ElideMiddle, plotArea.width()));
    }
    if (!plot_->y.hidden) paintTurned(painter, yTitle_, 6, plotArea);
    if (plot_->right) paintTurned(painter, plot_->right->title, free_.right() + 1, plotArea);
    if (plot_->colorBar) paintColorBar(painter, *plot_->colorBar, plotArea);
    painter.setPen(theme_->muted);
    painter.drawText(plotArea, Qt::AlignCenter | Qt::TextWordWrap, plot_->message);
    painter.setPen(theme_->warning);
    painter.drawText(notesArea_, Qt::TextWordWrap, notes_);
    QFont underlined = small_;
    underlined.setUnderline(true);
    painter.setFont(underlined);
    painter.setPen(theme_->accent);
    for (std::size_t i = 0; i < links_.size(); ++i)
        painter.drawText(links_[i], metrics.elidedText(plot_->links[i].text, Qt::ElideRight, links_[i].width()));
}

void ChartCaptions::paintTurned(QPainter& painter, const QString& text, double left, const QRectF& plotArea) const {
    const QFontMetricsF metrics(small_);
    painter.save();
    painter.translate(left, plotArea.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, plotArea.height(), metrics.height()), Qt::AlignCenter,
                     metrics.elidedText(text, Qt::ElideMiddle, plotArea.height()));
    painter.restore();
}

void ChartCaptions::paintColorBar(QPainter& painter, const ColorBar& bar, const QRectF& plotArea) const {
    const QFontMetricsF metrics(small_);
    const QRectF strip(plotArea.right() + 8, plotArea.top() + metrics.height() + 6, 10,
                       plotArea.height() - metrics.height() - 6);
    QLinearGradient gradient(strip.bottomLeft(), strip.topLeft());
    for (int i = 0; i <= 12; ++i)
        gradient.setColorAt(i / 12.0, bar.diverging ? theme_->diverging(i / 12.0) : Theme::sequential(i / 12.0));
    painter.fillRect(strip, gradient);
    painter.drawText(QPointF(strip.left(), plotArea.top() + metrics.ascent() - 2),
                     metrics.elidedText(bar.title, Qt::ElideRight, colorBarWidth - 10));
    for (const Tick& tick : ticksOf(bar.scale, std::min(8, static_cast<int>(strip.height() / 36)))) {
        const double y = strip.bottom() - bar.scale.toUnit(tick.value) * strip.height();
        painter.drawText(QPointF(strip.right() + 4, y + metrics.ascent() / 2 - 1), qt(tick.label));
    }
}

}  // namespace trialview
