#include "app/report/report_charts.h"

#include <QRegularExpression>

#include "app/charts/line_plot.h"
#include "app/charts/linked_zoom.h"
#include "app/figure/figure.h"
#include "app/report/html_text.h"
#include "model/dashboard/chart_list.h"

namespace trialview {
namespace {

constexpr std::size_t bytesOfHoverPoint = 17;

/// At most about `most` of a curve's points in sight: all, or the lowest and highest of even stretches.
std::vector<Line::Hit> hoverPointsOf(const Line& line, Viewport view, std::size_t most) {
    std::map<std::size_t, Line::Hit> points;
    const auto add = [&](const std::optional<Line::Hit>& hit) {
        if (hit && view.x.range().contains(hit->x) && std::isfinite(hit->y)) points.emplace(hit->index, *hit);
    };
    for (std::size_t i = 0; line.size() <= most && i < line.size(); ++i) add(line.at(i));
    if (line.size() > most) {
        const std::size_t stretches = most / 2;
        view.width = static_cast<double>(stretches);
        Polyline drawn;
        line.decimate(view, drawn);
        std::map<double, std::pair<Vertex, Vertex>> extremes;
        for (const Vertex& vertex : drawn.vertices) {
            auto& [top, bottom] = extremes.try_emplace(std::floor(vertex.x), vertex, vertex).first->second;
            top = vertex.y < top.y ? vertex : top;
            bottom = vertex.y > bottom.y ? vertex : bottom;
        }
        for (const auto& [column, both] : extremes) {
            for (const Vertex& vertex : {both.first, both.second}) add(line.nearest(view, vertex));
        }
        for (const std::size_t end : {std::size_t{0}, line.size() - 1}) add(line.at(end));
    }
    std::vector<Line::Hit> hits;
    hits.reserve(points.size());
    for (const auto& [index, hit] : points) hits.push_back(hit);
    return hits;
}

/// What report.js needs to say which value is under the pointer.
std::string hoverDataOf(const PlacedPanel& panel, std::size_t mostBytes) {
    const ChartData& data = static_cast<const LinePlot&>(*panel.plot).data();
    const std::size_t most =
        std::clamp<std::size_t>(mostBytes / bytesOfHoverPoint / std::max<std::size_t>(data.curves.size(), 1), 8, 1000);
    std::vector<std::string> curves;
    for (const Curve& curve : data.curves) {
        std::vector<std::string> xs, ys, details;
        for (const Line::Hit& hit : hoverPointsOf(curve.main(), panel.view.of(curve.rightAxis), most)) {
            xs.push_back(fmt::format("{:.12g}", hit.x));
            ys.push_back(fmt::format("{:.5g}", hit.y));
            std::string detail = curve.smoothed.empty() ? "" : " (raw " + roundedText(curve.raw.at(hit.index).y) + ")";
            if (curve.group) {
                const Spread& spread = curve.group->spreadAt(hit.index);
                detail += fmt::format("{}, n={}", spreadText(spread, data.options.spread), spread.count);
            }
            if (!detail.empty()) details.push_back(jsonQuoted(detail));
        }
        curves.push_back(fmt::format(R"({{"label":{},"color":"{}","right":{},"x":[{}],"y":[{}],"details":[{}]}})",
                                     jsonQuoted(printable(curve.label)),
                                     Theme::of(false).colorOf(curve.color, curve.shade).name().toStdString(),
                                     curve.rightAxis, joined(xs, ","), joined(ys, ","), joined(details, ",")));
    }
    const auto scaleOf = [](const Scale& scale) {
        return fmt::format("[{},{},{}]", scale.range().low, scale.range().high, scale.isLog());
    };
    const QRectF& area = panel.area;
    const std::string json = fmt::format(
        R"({{"area":[{:.1f},{:.1f},{:.1f},{:.1f}],"xTitle":{},"x":{},"y":{},"right":{},"curves":[{}]}})", area.left(),
        area.top(), area.width(), area.height(),
        jsonQuoted(printable(data.xTitle) + (data.xKind == TickKind::Duration ? " (s)" : "")),
        scaleOf(panel.view.left.x), scaleOf(panel.view.left.y), scaleOf(panel.view.right), joined(curves, ","));
    return qt(json).replace('<', "\\u003c").toStdString();
}

std::string cardOf(const FigureChart& chart, std::size_t mostBytes) {
    constexpr std::ptrdiff_t mostListed = 16;
    FigureStyle style{.width = 345, .height = 240, .fontSize = 8.25, .panels = {{.title = ""}}};
    if (!chart.plot->right) style.panels.front().y = "";
    FigureContent content({chart}, style);
    if (std::ranges::count(content.legend, false, &FigureEntry::isOfDashes) > mostListed) {
        std::erase_if(content.legend, [](const FigureEntry& entry) { return !entry.isOfDashes; });
        content.notes.prepend(QObject::tr("Point at a curve for its name"));
    }
    const FigureLayout layout = layOutFigure(content, style);
    const std::string hover = hoverDataOf(layout.panels.front(), mostBytes * 2 / 5);
    std::string svg = figureSvg(layout, mostBytes * 3 / 5);
    // A title would show as a tooltip over the values.
    svg = svg.substr(svg.find("<svg"), svg.find("<title>") - svg.find("<svg")) + svg.substr(svg.find("</desc>") + 7);
    static const QRegularExpression namespaces(R"( xmlns(:xlink)?="[^"]*")");
    const std::size_t head = svg.find('>');
    svg.replace(0, head, qt(svg.substr(0, head)).remove(namespaces).toStdString());
    return fmt::format("<figure><figcaption>{}</figcaption>{}<script type=\"application/json\">{}</script></figure>\n",
                       htmlText(static_cast<const LinePlot&>(*layout.panels.front().plot).data().title), svg, hover);
}

std::string remarkOnLeftOut(const ChartList& list, std::size_t first) {
    constexpr std::size_t mostNamed = 60;
    std::vector<std::string> titles;
    for (std::size_t i = first; i < std::min(list.size(), first + mostNamed); ++i) titles.push_back(list.at(i).title());
    return fmt::format("<p class=\"remark\">Left out, to keep this file small: {} ({}{}).</p>\n",
                       counted(list.size() - first, "chart"), htmlText(joined(titles, ", ")),
                       list.size() - first > mostNamed ? " and more" : "");
}

}  // namespace

std::string chartsOfReport(const ReportInputs& inputs, std::size_t mostBytes, const FigureProgress& progress) {
    const Workspace& workspace = inputs.workspace;
    const auto catalog = std::make_shared<const Catalog>(catalogOf(*inputs.selection));
    std::vector<const CatalogEntry*> names;
    for (const std::uint32_t i : searchCatalog(*catalog, workspace.search)) {
        if (workspace.selectedNames.empty() || isSelected((*catalog)[i], workspace.selectedNames))
            names.push_back(&(*catalog)[i]);
    }
    const Split split = workspace.chartOptions.split;
    const ChartList list({workspace.dashboard(), catalog, names, !trimmed(workspace.search).empty(),
                          !workspace.selectedNames.empty(), split, splitRunsOf(*inputs.selection, split)});
    const auto chartInputs =
        std::make_shared<const ChartInputs>(ChartInputs{inputs.selection, inputs.statistics, workspace.chartOptions});
    LinkedZoom zoom(workspace.zooms);
    std::string html;
    std::size_t next = 0;
    bool isFull = false;
    for (const ChartList::Section& section : list.sections()) {
        if (isFull) break;
        html += "<h3>" + htmlText(section.title) + "</h3>\n";
        if (section.folded)
            html += "<p class=\"remark\">Folded on the dashboard: " + counted(section.size, "chart") + ".</p>\n";
        html += "<div class=\"charts\">\n";
        for (; next < section.first + section.count; ++next) {
            const std::size_t left = mostBytes - std::min(mostBytes, html.size());
            if (progress && !progress(static_cast<double>(next) / static_cast<double>(list.size()))) return {};
            const Tile tile = scalarTile(list.at(next), chartInputs);
            const PlotPtr plot = tile.plot(nullptr, {});
            // Fewer charts that can be read, rather than all in a blur.
            const std::size_t least =
                30'000 + 1800 * std::min<std::size_t>(static_cast<const LinePlot&>(*plot).data().curves.size(), 300);
            const std::string card =
                cardOf({plot, zoom.of(tile.key, *plot)}, std::max(least, left / (list.size() - next)));
            isFull = card.size() > left;
            if (isFull) break;
            html += card;
        }
        html += "</div>\n";
    }
    if (list.size() == 0) html += "<p class=\"remark\">The dashboard has no charts.</p>\n";
    return isFull ? html + remarkOnLeftOut(list, next) : html;
}

}  // namespace trialview
