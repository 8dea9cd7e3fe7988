#include "model/compare/pivot.h"

#include "model/compare/name_params.h"
#include "model/compare/seed_groups.h"

namespace trialview {
namespace {

/// The distinct values of a param, and each run's place among them.
struct PivotAxis {
    std::vector<std::string> labels;
    std::vector<std::size_t> places;

    PivotAxis(const std::vector<const ChosenRun*>& runs, const std::string& key) {
        const auto valueOf = [&](const ChosenRun* run) {
            const auto found = run->params.find(key);
            return found != run->params.end() ? Value{found->second.number, valueTextOf(found->second)} : Value{};
        };
        const auto before = [](const Value& a, const Value& b) { return sortsBefore(a, b, false); };
        std::map<Value, std::size_t, decltype(before)> distinct(before);
        for (const ChosenRun* run : runs) distinct[valueOf(run)];
        for (auto& [value, place] : distinct) {
            place = labels.size();
            labels.push_back(value.text.value_or("(none)"));
        }
        places.reserve(runs.size());
        for (const ChosenRun* run : runs) places.push_back(distinct.at(valueOf(run)));
    }
};

}  // namespace

Result<Pivot> pivotOf(const RunTable& runs, const Selection& selection, const std::string& down,
                      const std::string& across, std::size_t resultColumn) {
    std::vector<const ChosenRun*> shown;
    std::vector<const RunTable::Cell*> results;
    for (const RunTable::Row& row : runs.rows) {
        if (!selection.runs[row.runs.front()].shown()) continue;
        shown.push_back(&selection.runs[row.runs.front()]);
        results.push_back(&row.cells[resultColumn]);
    }
    for (const std::string& key : {down, across}) {
        if (std::ranges::none_of(shown, [&](const ChosenRun* run) { return run->params.contains(key); }))
            return failure("no shown run has a param '{}'", printable(key));
    }
    const PivotAxis rows(shown, down), columns(shown, across);
    const std::size_t width = columns.labels.size();
    if (rows.labels.size() * width > Pivot::mostCells)
        return failure("{} by {} values are past the limit of {} cells", rows.labels.size(), width,
                       withCommas(Pivot::mostCells));

    Pivot pivot{down, across, rows.labels, columns.labels, {{{}, runs.headings[resultColumn]}}};
    std::vector<std::vector<std::size_t>> members(rows.labels.size() * width);
    for (std::size_t i = 0; i < shown.size(); ++i) members[rows.places[i] * width + columns.places[i]].push_back(i);
    std::set<std::string> mixed;
    const std::vector<std::string> varied = seedGroupingOf(shown).keys;
    for (std::size_t index = 0; index < members.size(); ++index) {
        std::vector<const RunTable::Cell*> cells;
        std::vector<const ChosenRun*> together;
        for (const std::size_t i : members[index]) {
            cells.push_back(results[i]);
            together.push_back(shown[i]);
        }
        for (const std::string& key : Selection::paramKeys(together, true)) {
            if (std::ranges::find(varied, key) != varied.end()) mixed.insert(key);
        }
        RunTable::Cells row({{Pivot::resultColumn, meanOfResults(cells)}});
        row.setText(RunTable::nameColumn, fmt::format("{}={}, {}={}", down, rows.labels[index / width], across,
                                                      columns.labels[index % width]));
        pivot.cells.rows.push_back({{}, std::move(row)});
    }
    pivot.mixed.assign(mixed.begin(), mixed.end());
    return pivot;
}

}  // namespace trialview
