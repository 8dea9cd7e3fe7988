#include "app/charts/histogram_plots.h"
#include "app/charts/line_plot.h"
#include "app/charts/linked_zoom.h"
#include "app/cli/figure_flags.h"
#include "app/cli/run_choices.h"
#include "app/export/data_export.h"
#include "app/export/output_guard.h"
#include "app/figure/figure.h"
#include "app/util/atomic_file.h"
#include "model/dashboard/chart_list.h"

namespace trialview {
namespace {

HistogramView histogramViewNamed(std::string_view name) {
    if (name == "heat") return HistogramView::Heat;
    if (name == "bands") return HistogramView::Bands;
    return name == "step" ? HistogramView::Step : HistogramView::Ridge;
}

std::vector<Tile> histogramTiles(Invocation& invocation, const ChosenInput& input) {
    const Options& options = invocation.options();
    const HistogramView view = histogramViewNamed(options.view);
    const auto inputs =
        std::make_shared<const HistogramInputs>(HistogramInputs{.selection = input.selection,
                                                                .statistics = std::make_shared<StatisticsCache>(),
                                                                .view = view,
                                                                .options = input.workspace.chartOptions});
    std::vector<Tile> tiles;
    for (const HistogramChoice& choice : histogramChoices(*input.selection, {options.histogram})) {
        if (invocation.wants(*choice.id)) tiles.push_back(histogramTile(choice, inputs));
    }
    if (tiles.empty())
        invocation.fail(
            fmt::format("no chosen run has a histogram or saved tensor '{}'; `trialview histograms` lists them",
                        printable(options.histogram)));
    return tiles;
}

/// `std(NAME)` and its like stand for a saved tensor's statistic.
CurveSpec curveFor(const std::string& metric, const Selection& selection) {
    for (const Statistic statistic : allStatistics) {
        const std::string opening = fmt::format("{}(", statisticName(statistic));
        if (!metric.starts_with(opening) || !metric.ends_with(')')) continue;
        const std::string name = metric.substr(opening.size(), metric.size() - opening.size() - 1);
        if (!histogramChoices(selection, {name}).empty()) return {name, statistic};
    }
    return {metric};
}

std::vector<Tile> scalarTiles(Invocation& invocation, const ChosenInput& input) {
    const Options& options = invocation.options();
    const Workspace& workspace = input.workspace;
    const Selection& selection = *input.selection;
    std::vector<ChartSpec> charts =
        options.metrics.empty() ? workspace.dashboard().ownCharts() : std::vector<ChartSpec>();
    for (const std::string& metric : options.metrics) {
        const CurveSpec curve = curveFor(metric, selection);
        if (!curve.statistic && !checkMetric(invocation, selection, "--metric", metric)) return {};
        (options.overlay && !charts.empty() ? charts.back() : charts.emplace_back()).curves.push_back(curve);
    }
    if (!isBuiltInAxis(workspace.chartOptions.xAxis) &&
        !checkMetric(invocation, selection, "--x", workspace.chartOptions.xAxis))
        return {};

    // Without --metric, a workspace gives the user's own charts and selected names, or else all that its window shows.
    const auto catalog = std::make_shared<const Catalog>(catalogOf(selection));
    std::vector<const CatalogEntry*> names;
    for (const std::uint32_t i :
         options.metrics.empty() ? searchCatalog(*catalog, workspace.search) : std::vector<std::uint32_t>()) {
        if (isSelected((*catalog)[i], workspace.selectedNames) || (workspace.selectedNames.empty() && charts.empty()))
            names.push_back(&(*catalog)[i]);
    }
    const Split split = isFigureFile(options.output) ? workspace.chartOptions.split : Split::None;
    const ChartList list({.dashboard = Dashboard::withPinned(charts),
                          .catalog = catalog,
                          .names = names,
                          .isSelected = !workspace.selectedNames.empty(),
                          .split = split,
                          .runs = splitRunsOf(selection, split),
                          .isFlat = true});
    const auto inputs = std::make_shared<const ChartInputs>(
        ChartInputs{input.selection, std::make_shared<StatisticsCache>(), workspace.chartOptions});
    std::vector<Tile> tiles;
    for (std::size_t i = 0; i < list.size() && (tiles.size() <= mostChartsInFigure || isDataFile(options.output));
         ++i) {
        ChartSpec spec = list.at(i);
        if (options.mode && std::exchange(spec.mode, options.mode).value_or(*options.mode) != options.mode) continue;
        tiles.push_back(scalarTile(spec, inputs));
    }
    return tiles;
}

std::vector<Tile> savedTiles(const SavedFigure& figure, const ChosenInput& input) {
    const auto inputs = std::make_shared<const ChartInputs>(
        ChartInputs{input.selection, std::make_shared<StatisticsCache>(), input.workspace.chartOptions});
    std::vector<Tile> tiles;
    for (const ChartSpec& spec : figure.panelsFor(*input.selection)) tiles.push_back(scalarTile(spec, inputs));
    return tiles;
}

Result<std::vector<FigureChart>> chartsOfTiles(const std::vector<Tile>& tiles, LinkedZoom zoom) {
    if (tiles.size() > mostChartsInFigure)
        return failure("that is past the limit of {} charts in a figure; choose fewer runs or metrics",
                       mostChartsInFigure);
    std::vector<FigureChart> charts;
    charts.reserve(tiles.size());
    for (const Tile& tile : tiles) charts.push_back({tile.plot(nullptr, {})});
    // The second round reaches charts that are linked to a later one.
    for (std::size_t i = 0; i < 2 * tiles.size(); ++i) {
        FigureChart& chart = charts[i % tiles.size()];
        chart.zoom = zoom.of(tiles[i % tiles.size()].key, *chart.plot);
    }
    const auto isEmpty = [](const FigureChart& chart) {
        const auto* lines = dynamic_cast<const LinePlot*>(chart.plot.get());
        return lines != nullptr && lines->data().curves.empty();
    };
    if (std::ranges::all_of(charts, isEmpty)) return failure("no chosen run has that to draw");
    return charts;
}

/// The workspace's other choices stay as they are.
Result<void> keepFigure(const Options& options, const ChosenInput& input, SavedFigure figure) {
    Result<Workspace> workspace = fs::exists(options.workspace) ? loadWorkspace(options.workspace) : Workspace{};
    if (!workspace) return tl::make_unexpected(workspace.error());
    std::vector<std::string> sources = input.workspace.sources;
    std::ranges::transform(sources, sources.begin(), absoluteSource);
    if (workspace->sources.empty())
        std::tie(workspace->sources, workspace->patterns) = std::tie(sources, input.workspace.patterns);
    if (workspace->sources != sources)
        return failure("{}: it is of other paths, so the figure is not kept in it", options.workspace);
    workspace->figures[options.figure.saveAs] = std::move(figure);
    return saveWorkspace(*workspace, options.workspace);
}

void writeFigure(Invocation& invocation, const ChosenInput& input, const std::vector<Tile>& tiles,
                 const SavedFigure* saved) {
    const Options& options = invocation.options();
    startWithoutDisplay();
    const auto charts = chartsOfTiles(tiles, saved != nullptr ? LinkedZoom() : LinkedZoom(input.workspace.zooms));
    if (!charts) return invocation.fail(charts.error());
    const auto style = styleFromFlags(options, saved != nullptr ? saved->style : FigureStyle{}, *charts);
    if (!style) return invocation.fail(style.error(), ExitStatus::WrongCall);
    if (const std::string remark = remarkOnFont(style->font); !remark.empty()) Invocation::warn(remark);

    const FigureLayout layout = layOutFigure({*charts, *style}, *style);
    if (!layout.remark.empty()) Invocation::warn(layout.remark);
    if (!layout.misfit.empty()) {
        const std::string advice = fmt::format("{}; make it larger, or try {}--top or --legend none", layout.misfit,
                                               options.overSeeds || options.groupBy ? "" : "--over-seeds, ");
        // Scripts that give no true size have always got a picture.
        if (options.figure.size || options.figure.preset || saved != nullptr) return invocation.fail(advice);
        Invocation::warn(advice);
    }
    Result<void> written = figureBytes(layout, options.output).and_then([&](const std::string& bytes) {
        return writeAtomically(options.output, bytes);
    });
    if (written && !options.figure.saveAs.empty()) {
        written = keepFigure(
            options, input,
            SavedFigure::of(*style, zoomedSpecsOf(tiles, *charts), input.workspace.chartOptions, *input.selection));
    }
    if (!written) invocation.fail(written.error());
}

/// Empty if there is nothing wrong with it.
std::string faultOfCall(const Options& options) {
    const FigureFlags& figure = options.figure;
    if (!isFigureFile(options.output) && !isDataFile(options.output))
        return fmt::format("-o: '{}' must end in .png, .svg, .pdf, .csv or .h5", printable(options.output));
    if (options.workspace.empty() && !(figure.name + figure.saveAs).empty())
        return "--figure and --save-figure need --workspace";
    if (!figure.name.empty() && (!options.metrics.empty() || !options.histogram.empty()))
        return "--figure has its own charts, and excludes --metric and --histogram";
    if (!figure.saveAs.empty() && (!options.histogram.empty() || options.run || !isFigureFile(options.output)))
        return "--save-figure keeps a figure of metrics, whose runs --where chooses, and not --run";
    if (options.metrics.empty() && options.histogram.empty() && options.workspace.empty())
        return "say what to export: --metric, --histogram or --workspace";
    return {};
}

}  // namespace

void writeExport(Invocation& invocation) {
    const Options& options = invocation.options();
    if (const std::string fault = faultOfCall(options); !fault.empty())
        return invocation.fail(fault, ExitStatus::WrongCall);
    const std::optional<ChosenInput> input = loadAndChoose(invocation);
    // A figure that silently lacks the runs of a missing path would be worse than none.
    if (!input || invocation.status() != ExitStatus::Done || !invocation.mayWriteOutput()) return;
    const SavedFigure* saved =
        options.figure.name.empty() ? nullptr : &input->workspace.figures.at(options.figure.name);
    std::vector<Tile> tiles;
    if (saved != nullptr) {
        tiles = savedTiles(*saved, *input);
    } else {
        tiles = options.histogram.empty() ? scalarTiles(invocation, *input) : histogramTiles(invocation, *input);
    }
    if (invocation.status() != ExitStatus::Done) return;
    if (isFigureFile(options.output)) return writeFigure(invocation, *input, tiles, saved);
    if (const Result<void> written = saveData(dataOf(tiles), options.layout == "wide", options.output); !written)
        return invocation.fail(written.error());
    if (const std::string remark = remarkOnPlace(options.output, options.layout == "wide", input->workspace.sources);
        !remark.empty())
        Invocation::warn(remark);
}

}  // namespace trialview
