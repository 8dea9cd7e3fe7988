#include "app/views/compare/comparison.h"

#include "model/compare/seed_groups.h"

namespace trialview {
namespace {

std::size_t distinctValues(const RunTable& table, std::size_t column) {
    std::set<std::optional<std::string>> texts;
    for (const RunTable::Row& row : table.rows) texts.insert(row.cells[column].text);
    return texts.size();
}

std::vector<std::optional<std::size_t>> winnersOf(const RunResults& results) {
    const RunTable& table = results.table;
    std::vector<std::optional<std::size_t>> winners(table.headings.size());
    for (std::size_t column = 0; column < winners.size(); ++column) {
        if (table.headings[column].role != RunTable::Role::Best || table.rows.size() < 2) continue;
        if (const std::vector<std::size_t> rows = leadingRows(table, column); !rows.empty()) winners[column] = rows[0];
    }
    return winners;
}

void findVariedParams(Comparison& comparison) {
    const RunTable& table = comparison.runs->table;
    // What varies most says most, and numbers more than words.
    std::vector<std::pair<std::size_t, bool>> variety(table.headings.size());
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        if (table.headings[column].role != RunTable::Role::Param) continue;
        const auto isNumber = [&](const RunTable::Row& row) { return row.cells[column].number.has_value(); };
        variety[column] = {distinctValues(table, column), std::ranges::any_of(table.rows, isNumber)};
        if (variety[column].first > 1) comparison.params.push_back(column);
    }
    comparison.varied = comparison.params;
    std::ranges::stable_sort(comparison.varied, std::greater(), [&](std::size_t column) { return variety[column]; });
    constexpr std::size_t mostSwept = 20;
    const std::vector<std::string> keys = seedGroupingOf(comparison.runs->selection->shown()).keys;
    std::ranges::copy_if(comparison.varied, std::back_inserter(comparison.swept), [&](std::size_t column) {
        return variety[column].first <= mostSwept && variety[column].first * 2 <= table.rows.size() &&
               std::ranges::find(keys, table.headings[column].subject) != keys.end();
    });
}

/// A direction that goes by the trend can turn as runs grow.
bool keepsDirections(const RunTable& table, const Selection& selection) {
    return std::ranges::all_of(table.headings, [&](const RunTable::Heading& heading) {
        return heading.role != RunTable::Role::Best ||
               heading.better == selection.evaluator.directions().of(heading.subject);
    });
}

RunTable renewedTable(const Comparison& previous, const Selection& selection) {
    RunTable table = previous.runs->table;
    std::vector<std::size_t> changed = selection.runs.replacedSince(previous.runs->selection->runs);
    std::erase_if(changed, [&](std::size_t i) { return !selection.runs[i].matches; });
    const RunTable fresh = runTableOf(selection, changed, previous.metrics, true);
    for (const RunTable::Row& row : fresh.rows) {
        const auto old = std::ranges::lower_bound(table.rows, row.runs, {}, &RunTable::Row::runs);
        // Status and results come before the params, and so have the same columns in both tables.
        RunTable::Cells::Filled cells = old->cells.filled();
        for (auto& [column, cell] : cells) {
            const RunTable::Heading& heading = table.headings[column];
            if (heading.isResult() || heading.role == RunTable::Role::Status) cell = row.cells[column];
        }
        old->cells = RunTable::Cells(std::move(cells));
        old->endedInNan = row.endedInNan;
    }
    return table;
}

}  // namespace

Comparison comparisonOf(const std::shared_ptr<const Selection>& selection, const Comparison::Request& request,
                        const Comparison* previous) {
    Comparison comparison{request};
    if (previous != nullptr && previous->request == request && selection->follows(*previous->runs->selection) &&
        keepsDirections(previous->runs->table, *selection)) {
        comparison = *previous;
        comparison.runs =
            std::make_shared<const RunResults>(RunResults{selection, renewedTable(*previous, *selection)});
    } else {
        comparison.metrics = comparedMetricsOf(*selection, request.metrics);
        std::vector<std::size_t> matching;
        for (std::size_t i = 0; i < selection->runs.size(); ++i) {
            if (selection->runs[i].matches) matching.push_back(i);
        }
        comparison.runs = std::make_shared<const RunResults>(
            RunResults{selection, runTableOf(*selection, matching, comparison.metrics, request.onlyDiffering)});
        findVariedParams(comparison);
    }
    comparison.rows = selection->grouped ? std::make_shared<const RunResults>(
                                               RunResults{selection, groupedTable(comparison.runs->table, *selection)})
                                         : comparison.runs;
    comparison.winners = winnersOf(*comparison.rows);
    const std::vector<RunTable::Heading>& headings = comparison.rows->table.headings;
    const auto first = std::ranges::find(headings, RunTable::Role::Best, &RunTable::Heading::role);
    if (selection->grouped && first != headings.end())
        comparison.remark = remarkOnNoise(comparison.rows->table, static_cast<std::size_t>(first - headings.begin()));
    return comparison;
}

}  // namespace trialview
