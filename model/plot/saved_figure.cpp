#include "model/plot/saved_figure.h"

#include "model/compare/selection_basis.h"

namespace trialview {
namespace {

std::string splitKeyOf(const ChosenRun& run, const Selection& selection) {
    return selection.grouped ? run.group : run.id().text();
}

}  // namespace

SavedFigure SavedFigure::of(FigureStyle style, const std::vector<ChartSpec>& charts, ChartOptions options,
                            const Selection& selection) {
    SavedFigure figure{std::move(style), {}, std::move(options), selection.basis->choices};
    std::set<std::string> apart;
    for (ChartSpec chart : charts) {
        if (!chart.run.empty()) apart.insert(std::exchange(chart.run, {}));
        if (std::ranges::find(figure.charts, chart) == figure.charts.end()) figure.charts.push_back(std::move(chart));
    }
    figure.options.split = apart.empty() ? Split::None : Split::ByRun;
    for (const auto& [id, note] : std::exchange(figure.choices.notes, {})) {
        if (note.hidden) figure.choices.notes[id].hidden = true;
    }
    for (const ChosenRun* run : selection.shown()) {
        if (!apart.empty() && !apart.contains(splitKeyOf(*run, selection)))
            figure.choices.notes[run->id()].hidden = true;
    }
    return figure;
}

RunChoices SavedFigure::choicesWith(const std::map<RunId, RunNote>& notes) const {
    RunChoices result = choices;
    for (const auto& [id, note] : notes) {
        result.notes[id] = note;
        result.notes[id].hidden = choices.notes.contains(id);
    }
    return result;
}

std::vector<ChartSpec> SavedFigure::panelsFor(const Selection& selection) const {
    if (options.split != Split::ByRun) return charts;
    std::vector<ChartSpec> panels;
    for (const ChartSpec& chart : charts) {
        std::set<std::string> seen;
        for (const ChosenRun* run : selection.shown()) {
            if (seen.insert(splitKeyOf(*run, selection)).second)
                panels.emplace_back(chart).run = splitKeyOf(*run, selection);
        }
    }
    return panels;
}

}  // namespace trialview
