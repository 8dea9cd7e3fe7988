#include "app/figure/figure_content.h"

#include "app/charts/line_plot.h"
#include "app/figure/curve_looks.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

const ChartData* curvesOfPanel(const FigurePanel& panel) {
    const auto* lines = dynamic_cast<const LinePlot*>(panel.plot.get());
    return lines != nullptr ? &lines->data() : nullptr;
}

/// `a` to `z`, then `aa`.
QString letterOf(std::size_t index) {
    constexpr std::size_t letters = 26;
    return (index < letters ? "" : letterOf(index / letters - 1)) + QChar(static_cast<char>('a' + index % letters));
}

FigurePanel panelOf(const PlotPtr& plot, const Zoom& zoom, std::size_t index, std::size_t count,
                    const FigureStyle& style) {
    const PlotView view = viewOf(*plot, zoom);
    FigurePanel panel{plot, view.left.x, view.left.y, view.right, {}, plot->title, plot->x.title, plot->y.title};
    if (const ChartData* data = curvesOfPanel(panel)) panel.title = oneLine(data->title);
    // It is said once. In a grid, titles are easier to scan than turned labels.
    constexpr std::size_t fewPanels = 3;
    if (panel.title == panel.yTitle) (count <= fewPanels || plot->right ? panel.title : panel.yTitle).clear();
    if (plot->x.hidden) panel.xTitle.clear();
    if (style.letters) panel.letter = "(" + letterOf(index) + ")";
    const PanelWords words = index < style.panels.size() ? style.panels[index] : PanelWords{};
    if (words.title && panel.yTitle.isEmpty()) panel.yTitle = plot->y.title;
    if (words.title) panel.title = oneLine(*words.title);
    if (words.x) panel.xTitle = oneLine(*words.x);
    if (words.y) panel.yTitle = oneLine(*words.y);
    return panel;
}

/// Only between axes of one kind.
void shareAxis(std::vector<FigurePanel>& panels, Scale FigurePanel::*scale, Axis Plot::*axis) {
    const auto isNumeric = [&](const FigurePanel& panel) {
        return !(*panel.plot.*axis).hidden && (*panel.plot.*axis).names.empty();
    };
    const auto kindOf = [&](const FigurePanel& panel) {
        return std::tuple((panel.*scale).isLog(), (*panel.plot.*axis).downwards,
                          axis == &Plot::x ? panel.plot->xUnit : "");
    };
    std::map<std::tuple<bool, bool, std::string>, Range> ranges;
    for (const FigurePanel& panel : panels) {
        if (isNumeric(panel)) ranges[kindOf(panel)].add((panel.*scale).range());
    }
    for (FigurePanel& panel : panels) {
        if (isNumeric(panel)) panel.*scale = Scale(ranges[kindOf(panel)], (panel.*scale).isLog());
    }
}

/// Whether each label has one look in all panels, and each look one label.
bool canShareLegend(const std::vector<FigurePanel>& panels) {
    using Look = std::pair<QRgb, std::size_t>;
    std::map<std::string, Look> looks;
    std::map<Look, const FigurePanel*> firstWith;
    for (const FigurePanel& panel : panels) {
        for (const FigureEntry& entry : panel.legend) {
            const Look look(entry.shown.color.rgb(), entry.shown.style);
            const auto [known, isNew] = looks.try_emplace(entry.key, look);
            const FigurePanel* first = firstWith.try_emplace(look, &panel).first->second;
            if (known->second != look || (isNew && first != &panel)) return false;
        }
    }
    return true;
}

QString noteOnGroups(const std::vector<FigurePanel>& panels, const FigureStyle& style) {
    Range counts;
    QStringList parts;
    for (const FigurePanel& panel : panels) {
        const ChartData* data = curvesOfPanel(panel);
        if (data == nullptr || !data->isOfGroups) continue;
        if (style.notes) parts = {qt(describeSpread(data->options.spread))};
        for (const Curve& curve : data->curves) {
            for (const auto& piece : curve.group->pieces) {
                for (const Spread& spread : piece->spreads)
                    counts.add(spread.count > 0 ? static_cast<double>(spread.count) : notANumber);
            }
        }
    }
    if (style.counts && !counts.empty())
        parts.append(QString("n=%1").arg(counts.low) +
                     (counts.high > counts.low ? QString(" to %1").arg(counts.high) : ""));
    return parts.join(", ");
}

QStringList notesOn(const std::vector<FigurePanel>& panels) {
    QStringList notes;
    std::map<QString, QStringList> owners;
    for (const FigurePanel& panel : panels) {
        QStringList own = panel.plot->notes;
        for (const PlotLink& link : panel.plot->links) {
            if (link.isPrinted) own.append(link.text);
        }
        const QString name = panel.title.isEmpty() ? panel.yTitle : panel.title;
        for (const QString& note : own) {
            if (owners[note].empty()) notes.append(note);
            owners[note].append(panel.letter.isEmpty() ? name : panel.letter);
        }
    }
    for (QString& note : notes) {
        if (owners[note].size() < std::ssize(panels)) note = owners[note].join(", ") + ": " + note;
    }
    return notes;
}

}  // namespace

std::vector<ChartSpec> zoomedSpecsOf(const std::vector<Tile>& tiles, const std::vector<FigureChart>& charts) {
    std::vector<ChartSpec> specs;
    for (std::size_t i = 0; i < charts.size(); ++i) {
        const std::optional<ChartSpec>& spec = tiles[i].spec;
        if (!spec) return {};
        ChartLook& look = specs.emplace_back(*spec).look;
        if (const std::optional<Range>& x = charts[i].zoom.x)
            std::tie(look.xFrom, look.xTo) = std::pair(x->low, x->high);
        if (const std::optional<Range>& y = charts[i].zoom.y)
            std::tie(look.yFrom, look.yTo) = std::pair(y->low, y->high);
    }
    return specs;
}

FigureContent::FigureContent(const std::vector<FigureChart>& charts, const FigureStyle& style) {
    std::vector<RestyledPlot> restyled = restyledPlots(charts, style);
    for (std::size_t i = 0; i < charts.size(); ++i) {
        panels.push_back(panelOf(restyled[i].plot, charts[i].zoom, i, charts.size(), style));
        panels.back().legend = std::move(restyled[i].legend);
    }
    if (style.shareX) shareAxis(panels, &FigurePanel::x, &Plot::x);
    if (style.shareY) shareAxis(panels, &FigurePanel::y, &Plot::y);
    if (canShareLegend(panels)) {
        legend = allEntries();
        for (FigurePanel& panel : panels) panel.legend.clear();
    }
    notes.append(noteOnGroups(panels, style));
    if (style.notes) notes.append(notesOn(panels));
    notes.removeAll(QString());
}

std::vector<FigureEntry> FigureContent::allEntries() const {
    std::vector<FigureEntry> all = legend;
    std::set<std::string_view> listed;
    for (const FigurePanel& panel : panels) {
        std::ranges::copy_if(panel.legend, std::back_inserter(all),
                             [&](const FigureEntry& entry) { return listed.insert(entry.key).second; });
    }
    std::ranges::stable_sort(all, {}, &FigureEntry::isOfDashes);
    return all;
}

}  // namespace trialview
