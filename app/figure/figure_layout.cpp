#include "app/figure/figure_layout.h"

#include <numeric>

#include "app/charts/line_plot.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

constexpr double betweenPanels = 8, besideLegend = 5;
constexpr QSizeF smallestPlot(4 * lineHeight, 3 * lineHeight);

/// Whether a curve or its band passes through `box`, which is within the plot.
bool crossesCurves(const QRectF& box, const PlacedPanel& panel) {
    const auto* lines = dynamic_cast<const LinePlot*>(panel.plot.get());
    return lines == nullptr || std::ranges::any_of(lines->data().curves, [&](const Curve& curve) {
               const Viewport view = panel.view.of(curve.rightAxis);
               const Range across{view.valueX(box.left()), view.valueX(box.right())};
               Range reached;
               const auto add = [&](const Line& line) {
                   // With the neighbours outside, since the line runs on to them.
                   Polyline drawn;
                   line.decimate({Scale(across, view.x.isLog()), view.y, box.width(), view.height}, drawn);
                   for (const Vertex& vertex : clipped(drawn, {{}, {}, box.width(), view.height}, 0).vertices)
                       reached.add(vertex.y);
               };
               add(curve.raw);
               for (const Band& band : curve.bands) {
                   add(band.low);
                   add(band.high);
               }
               return reached.overlaps({box.top(), box.bottom()});
           });
}

class FigureArranger {
public:
    FigureArranger(const FigureContent& content, const FigureStyle& style)
        : content_(content), font_(qt(style.font)), columns_(columnsOfFigure(style, content.panels.size())) {
        layout_.style = style;
        layout_.size = QSizeF(style.width, style.height) * (figureFontUnits / style.fontSize);
        // A paper has its own margins, and a slide has none.
        const double edge = style.width > 600 ? 8 : 2;
        free_ = QRectF({}, layout_.size).adjusted(edge, edge, -edge, -edge);
    }

    FigureLayout arrange(const QStringList& notes) {
        const TextBlock text = font_.wrapped(notes.join(". "), free_.width());
        if (!text.lines.empty()) {
            free_.setBottom(free_.bottom() - text.size.height());
            layout_.texts.push_back(
                {.text = text, .box = {free_.bottomLeft(), QSizeF(free_.width(), text.size.height())}, .muted = true});
        }
        const LegendPlace place = layout_.style.legend;
        const bool legendFits = place == LegendPlace::None || place == LegendPlace::Inside || placeLegendOutside(place);
        if (!placePanels() || !legendFits) layout_.misfit = "too small";
        if (place == LegendPlace::Inside && !content_.legend.empty() && !placeLegendInside())
            layout_.remark = "no corner is free of curves, so the legend stands below";
        return std::move(layout_);
    }

private:
    bool placeLegendOutside(LegendPlace place) {
        constexpr std::size_t mostEntries = 1000;
        if (content_.legend.size() > mostEntries) return false;
        const bool isBeside = place == LegendPlace::Right;
        LegendBlock legend(content_.legend, font_, free_.width() * (isBeside ? 0.4 : 1), isBeside ? 1 : 100);
        for (std::size_t columns = 2; isBeside && columns <= 6 && legend.size.height() > free_.height(); ++columns)
            legend = LegendBlock(content_.legend, font_, free_.width() * 0.5, columns);
        if (legend.texts.empty()) return true;
        QRectF box({}, legend.size);
        box.moveCenter(free_.center());
        const bool fits = box.height() <= free_.height() * (isBeside ? 1 : 0.55);
        if (isBeside) {
            box.moveRight(free_.right());
            free_.setRight(box.left() - 2 * besideLegend);
        } else if (place == LegendPlace::Top) {
            box.moveTop(free_.top());
            free_.setTop(box.bottom() + besideLegend);
        } else {
            box.moveBottom(free_.bottom());
            free_.setBottom(box.top() - besideLegend / 2);
        }
        legend.placeAt(box.topLeft(), layout_.texts, layout_.swatches);
        return fits;
    }

    bool placeLegendInside() {
        for (std::size_t columns = 1; columns <= 3; ++columns) {
            for (const PlacedPanel& panel : layout_.panels) {
                const QRectF room = QRectF({}, panel.area.size()).adjusted(6, 2, -2, -4);
                const LegendBlock legend(content_.legend, font_, room.width(), columns);
                const QPointF spare(room.width() - legend.size.width(), room.height() - legend.size.height());
                for (const QPointF corner : {QPointF(spare.x(), 0), spare, QPointF(), QPointF(0, spare.y())}) {
                    const QRectF box(room.topLeft() + corner, legend.size);
                    if (spare.y() < 0 || crossesCurves(box.adjusted(-2, -2, 2, 2), panel)) continue;
                    legend.placeAt(panel.area.topLeft() + box.topLeft(), layout_.texts, layout_.swatches);
                    return true;
                }
            }
        }
        return false;
    }

    PanelFrame::Shared sharedAt(std::size_t i) const {
        const std::vector<FigurePanel>& panels = content_.panels;
        PanelFrame::Shared shared;
        if (const std::size_t below = i + columns_; layout_.style.shareX && below < panels.size()) {
            shared.xTicks = panels[i].x == panels[below].x && panels[i].plot->x.names == panels[below].plot->x.names;
            shared.xTitle = shared.xTicks && panels[i].xTitle == panels[below].xTitle;
        }
        if (layout_.style.shareY && i % columns_ > 0) {
            shared.yTicks = panels[i].y == panels[i - 1].y && panels[i].plot->y.names == panels[i - 1].plot->y.names;
            shared.yTitle = shared.yTicks && panels[i].yTitle == panels[i - 1].yTitle;
        }
        return shared;
    }

    /// All plots have one size. It depends on the words around them, and how those wrap on it, so margins grow until
    /// they suffice.
    bool placePanels() {
        const std::size_t count = content_.panels.size();
        const std::size_t rows = (count + columns_ - 1) / columns_;
        std::vector<double> lefts(columns_), rights(columns_), tops(rows), bottoms(rows);
        const auto shareOf = [](double length, const std::vector<double>& before, const std::vector<double>& after) {
            const auto parts = static_cast<double>(before.size());
            const double margins =
                std::accumulate(before.begin(), before.end(), std::accumulate(after.begin(), after.end(), 0.0));
            return (length - margins - betweenPanels * (parts - 1)) / parts;
        };
        layout_.panels.resize(count);
        QSizeF area;
        bool fits = true;
        for (bool grew = true; std::exchange(grew, false) && fits;) {
            area = {shareOf(free_.width(), lefts, rights), shareOf(free_.height(), tops, bottoms)};
            fits = area.width() >= smallestPlot.width() && area.height() >= smallestPlot.height();
            area = area.expandedTo({lineHeight, lineHeight});
            const auto widen = [&](double& margin, double needed) {
                grew = grew || needed > margin;
                margin = std::max(margin, std::ceil(needed));
            };
            for (std::size_t i = 0; i < count; ++i) {
                PanelFrame& frame = layout_.panels[i].frame;
                frame = {content_.panels[i], area, sharedAt(i), layout_.style.legend != LegendPlace::None, font_};
                const QMarginsF needed = frame.margins(area);
                widen(lefts[i % columns_], needed.left());
                widen(rights[i % columns_], needed.right());
                widen(tops[i / columns_], needed.top());
                widen(bottoms[i / columns_], needed.bottom());
            }
        }
        QPointF at = free_.topLeft();
        for (std::size_t i = 0; i < count; ++i) {
            const std::size_t row = i / columns_, column = i % columns_;
            if (column == 0 && row > 0)
                at = {free_.left(), at.y() + tops[row - 1] + area.height() + bottoms[row - 1] + betweenPanels};
            const FigurePanel& panel = content_.panels[i];
            layout_.panels[i].plot = panel.plot;
            layout_.panels[i].area = {at + QPointF(lefts[column], tops[row]), area};
            layout_.panels[i].view = {{panel.x, panel.y, area.width(), area.height()}, panel.right};
            at.rx() += lefts[column] + area.width() + rights[column] + betweenPanels;
        }
        return fits;
    }

    const FigureContent& content_;
    FigureFont font_;
    std::size_t columns_;
    FigureLayout layout_;
    QRectF free_;
};

/// With the first of the font sizes that fits, or else with the last.
FigureLayout firstThatFits(const FigureContent& content, FigureStyle style, const QStringList& notes) {
    std::vector<double> sizes{9, 8, 7, 6};
    constexpr double narrow = 300;
    if (style.width < narrow) sizes = {7, 6, 5};
    if (style.fontSize > 0) sizes = {style.fontSize};
    FigureLayout layout;
    for (const double size : sizes) {
        style.fontSize = size;
        layout = FigureArranger(content, style).arrange(notes);
        if (layout.misfit.empty()) break;
    }
    return layout;
}

}  // namespace

FigureLayout layOutFigure(const FigureContent& content, const FigureStyle& wished) {
    FigureStyle style = withSize(wished, content.panels.size());
    FigureLayout layout = firstThatFits(content, style, content.notes);
    if (const std::string remark = layout.remark; !remark.empty()) {
        style.legend = LegendPlace::Bottom;
        layout = firstThatFits(content, style, content.notes);
        layout.remark = remark;
    }
    if (layout.misfit.empty()) return layout;

    const std::string where = fmt::format("{:.3g} \u00d7 {:.3g} in at {:g} pt", style.width / pointsPerInch,
                                          style.height / pointsPerInch, layout.style.fontSize);
    const std::size_t entries = style.legend == LegendPlace::None ? 0 : content.allEntries().size();
    QStringList notes = content.notes;
    if (entries > 0) notes.append(QObject::tr("The legend does not fit"));
    style.legend = LegendPlace::None;
    layout = firstThatFits(content, style, notes);
    layout.misfit = layout.misfit.empty() && entries > 0
                        ? fmt::format("a legend of {} does not fit in {}", counted(entries, "label"), where)
                        : fmt::format("there is no room for {} in {}", counted(content.panels.size(), "chart"), where);
    return layout;
}

}  // namespace trialview
