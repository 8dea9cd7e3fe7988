#include "app/figure/panel_frame.h"

#include "app/util/qt_text.h"

namespace trialview {
namespace {

constexpr double besideTick = 2.5, besideTitle = 3;

struct FittedTick {
    double at = 0;  ///< Along the axis, from its low end.
    TextBlock text;
};

/// As many as stand clear of each other. `room` is for a name beside an upright axis.
std::vector<FittedTick> fittedTicks(const Axis& axis, const Scale& scale, double length, bool isUpright, double room,
                                    const FigureFont& font) {
    const auto measured = [&](int wanted) {
        const std::vector<Tick> ticks = ticksFor(axis, scale, wanted);
        std::vector<FittedTick> fitted;
        for (const Tick& tick : ticks) {
            QString label = oneLine(tick.label);
            if (axis.names.empty() && label.startsWith('-')) label[0] = QChar(0x2212);
            double widest = isUpright ? room : length / static_cast<double>(ticks.size()) - 6;
            if (axis.names.empty()) widest = infinity;
            fitted.push_back({std::clamp(scale.toUnit(tick.value), 0.0, 1.0) * length,
                              isUpright ? font.wrapped(label, widest) : font.wrappedAtSpaces(label, widest)});
        }
        return fitted;
    };
    const auto touch = [&](const FittedTick& a, const FittedTick& b) {
        const QSizeF both = (a.text.size + b.text.size) / 2;
        return std::abs(b.at - a.at) < (isUpright ? both.height() : both.width() + 7);
    };
    const double spacing = axis.names.empty() ? (isUpright ? 1.5 : 2.4) * lineHeight : lineHeight;
    std::vector<FittedTick> fitted;
    for (int wanted = std::clamp(static_cast<int>(length / spacing), 2, axis.names.empty() ? 8 : 60); wanted >= 2;
         --wanted) {
        fitted = measured(wanted);
        if (std::ranges::adjacent_find(fitted, touch) == fitted.end()) return fitted;
    }
    std::vector<FittedTick> thinned;
    for (const FittedTick& tick : fitted) {
        if (thinned.empty() || !touch(thinned.back(), tick)) thinned.push_back(tick);
    }
    return thinned;
}

/// Puts labels and a turned title beside an upright axis at `x`. `outwards` is -1 or 1.
class UprightSide {
public:
    UprightSide(PanelFrame& frame, double x, double outwards, double height)
        : frame_(frame), x_(x), outwards_(outwards), height_(height) {}

    void addTicks(const std::vector<FittedTick>& ticks, bool withLabels) {
        for (const FittedTick& tick : ticks) {
            const double y = height_ - tick.at;
            frame_.ticks.emplace_back(x_, y, x_ + outwards_ * tickLength, y);
            if (!withLabels) continue;
            frame_.texts.push_back({tick.text, boxAt(tickLength + besideTick, y, tick.text.size),
                                    outwards_ < 0 ? Qt::AlignRight : Qt::AlignLeft});
            reach_ = std::max(reach_, tickLength + besideTick + tick.text.size.width());
        }
    }

    void addTitle(const QString& title, const FigureFont& font) {
        const TextBlock text = font.wrapped(title, height_);
        if (!text.lines.empty())
            frame_.texts.push_back(
                {text, boxAt(reach_ + besideTitle, height_ / 2, text.size.transposed()), Qt::AlignHCenter, true});
    }

private:
    QRectF boxAt(double distance, double y, QSizeF size) const {
        return {{outwards_ < 0 ? x_ - distance - size.width() : x_ + distance, y - size.height() / 2}, size};
    }

    PanelFrame& frame_;
    double x_, outwards_, height_;
    double reach_ = tickLength;
};

void addBottom(PanelFrame& frame, const FigurePanel& panel, QSizeF area, PanelFrame::Shared shared,
               const FigureFont& font) {
    const Plot& plot = *panel.plot;
    double bottom = area.height() + tickLength;
    for (const FittedTick& tick : fittedTicks(plot.x, panel.x, area.width(), false, 0, font)) {
        frame.ticks.emplace_back(tick.at, area.height(), tick.at, area.height() + tickLength);
        if (!plot.colorBar && plot.x.names.empty()) frame.grid.emplace_back(tick.at, 0, tick.at, area.height());
        if (shared.xTicks) continue;
        frame.texts.push_back(
            {tick.text, {{tick.at - tick.text.size.width() / 2, area.height() + tickLength + 1}, tick.text.size}});
        bottom = std::max(bottom, frame.texts.back().box.bottom());
    }
    const TextBlock title = font.wrapped(shared.xTitle ? "" : panel.xTitle, area.width());
    if (!title.lines.empty())
        frame.texts.push_back({title, {{(area.width() - title.size.width()) / 2, bottom}, title.size}});
}

void addTop(PanelFrame& frame, const FigurePanel& panel, QSizeF area, bool withLegend, const FigureFont& font) {
    const LegendBlock legend = withLegend ? LegendBlock(panel.legend, font, area.width()) : LegendBlock();
    double top = -besideTitle - legend.size.height();
    legend.placeAt({0, top}, frame.texts, frame.swatches);
    const TextBlock letter = font.wrapped(panel.letter, infinity, true);
    const double indent = letter.lines.empty() ? 0 : letter.size.width() + 4;
    const TextBlock title = font.wrapped(panel.title, area.width() - indent);
    top -= std::max(letter.size.height(), title.size.height());
    if (!letter.lines.empty()) frame.texts.push_back({letter, {{0, top}, letter.size}, Qt::AlignLeft});
    if (title.lines.empty()) return;
    const double left = indent > 0 ? indent : (area.width() - title.size.width()) / 2;
    frame.texts.push_back({title, {{left, top}, title.size}, indent > 0 ? Qt::AlignLeft : Qt::AlignHCenter});
}

}  // namespace

PanelFrame::PanelFrame(const FigurePanel& panel, QSizeF area, Shared shared, bool withLegend, const FigureFont& font) {
    const Plot& plot = *panel.plot;
    const auto upright = [&](const Axis& axis, const Scale& scale) {
        return fittedTicks(axis, scale, area.height(), true, std::max(area.width() * 0.7, 60.0), font);
    };
    UprightSide left(*this, 0, -1, area.height());
    left.addTicks(upright(plot.y, panel.y), !shared.yTicks);
    for (const QLineF& tick : plot.colorBar || !plot.y.names.empty() ? std::vector<QLineF>() : ticks)
        grid.emplace_back(0, tick.y1(), area.width(), tick.y1());
    if (!shared.yTitle) left.addTitle(panel.yTitle, font);
    if (plot.colorBar) {
        colorBar = {area.width() + 7, 0, 9, area.height()};
        UprightSide right(*this, colorBar.right(), 1, area.height());
        right.addTicks(upright({}, plot.colorBar->scale), true);
        right.addTitle(plot.colorBar->title, font);
    } else if (plot.right) {
        UprightSide right(*this, area.width(), 1, area.height());
        right.addTicks(upright(*plot.right, panel.right), true);
        right.addTitle(plot.right->title, font);
    }
    addBottom(*this, panel, area, shared, font);
    addTop(*this, panel, area, withLegend, font);
    if (const TextBlock message = font.wrapped(plot.message, area.width()); !message.lines.empty()) {
        const QSizeF around = (area - message.size) / 2;
        texts.push_back({.text = message, .box = {{around.width(), around.height()}, message.size}, .muted = true});
    }
}

QMarginsF PanelFrame::margins(QSizeF area) const {
    QRectF all = QRectF({}, area).adjusted(-tickLength, -1, 1, tickLength) | colorBar;
    for (const PlacedText& text : texts) all |= text.box;
    return {-all.left(), -all.top(), all.right() - area.width(), all.bottom() - area.height()};
}

}  // namespace trialview
