#include "model/compare/run_table.h"

#include <set>

#include "model/compare/aligned_series.h"
#include "model/compare/endings.h"
#include "model/naming/families.h"
#include "model/naming/prominence.h"
#include "model/util/parallel.h"

namespace trialview {
namespace {

using Role = RunTable::Role;

RunTable::Cell textCell(std::string text) { return {{std::nullopt, std::move(text)}}; }

std::vector<RunTable::Heading> headingsFor(const std::vector<const ChosenRun*>& runs,
                                           const std::vector<std::string>& metrics, const DirectionFinder& directions,
                                           bool onlyDiffering) {
    std::vector<RunTable::Heading> headings{{Role::Run, "", "run"}, {Role::Status, "", "status"}};
    for (const std::string& metric : metrics) {
        const FoundDirection better = directions.of(metric);
        headings.push_back({Role::Best, metric, fmt::format("best({})", metric), better});
        headings.push_back({Role::BestStep, metric, fmt::format("best_step({})", metric), better});
        headings.push_back({Role::Last, metric, fmt::format("last({})", metric), better});
        if (metric != metrics.front())
            headings.push_back({Role::AtBest, metric, fmt::format("at_best({}, {})", metrics.front(), metric), better});
    }
    for (const std::string& key : Selection::paramKeys(runs, onlyDiffering && runs.size() > 1))
        headings.push_back({Role::Param, key, key});
    if (std::ranges::any_of(runs, [](const ChosenRun* run) { return !run->note.tags.empty(); }))
        headings.push_back({Role::Tags, "", "tags"});
    if (std::ranges::any_of(runs, [](const ChosenRun* run) { return !run->note.note.empty(); }))
        headings.push_back({Role::Note, "", "note"});
    return headings;
}

/// Lets a row cost by the run's own params, and not by those of all runs.
struct TableColumns {
    explicit TableColumns(const std::vector<RunTable::Heading>& headings) {
        for (std::size_t column = 0; column < headings.size(); ++column) {
            if (headings[column].role == Role::Param) {
                ofParams.emplace(headings[column].subject, column);
            } else {
                others.push_back(column);
            }
        }
    }

    std::unordered_map<std::string_view, std::size_t> ofParams;
    std::vector<std::size_t> others;
};

RunTable::Row rowOf(const Selection& selection, std::size_t position, const std::vector<RunTable::Heading>& headings,
                    const TableColumns& columns) {
    const ChosenRun& run = selection.runs[position];
    RunTable::Cells::Filled cells;
    cells.reserve(columns.others.size() + std::min(run.params.size(), columns.ofParams.size()));
    std::optional<ScalarSeries> series, leader;
    std::optional<Point> best, leadersBest;
    bool isFirstMetric = true;
    bool anyDiverged = run.endedInNan;
    for (const std::size_t column : columns.others) {
        const RunTable::Heading& heading = headings[column];
        RunTable::Cell& cell = cells.emplace_back(column, RunTable::Cell{}).second;
        switch (heading.role) {
            case Role::Run: cell = textCell(run.label); break;
            case Role::Runs:
            case Role::Param: break;
            case Role::Status: cell = textCell(std::string(statusName(run.status))); break;
            case Role::Tags: cell = textCell(joined(run.note.tags, ", ")); break;
            case Role::Note: cell = textCell(run.note.note); break;
            case Role::Best:
                series = selection.evaluator.leadingSeries(run, heading.subject);
                best =
                    series ? std::optional(Evaluator::bestOf(series->points, heading.better.direction)) : std::nullopt;
                if (best) cell.number = asWritten(best->value);
                if (best && std::isnan(best->value.toDouble())) best.reset();
                if (std::exchange(isFirstMetric, false)) std::tie(leader, leadersBest) = std::pair(series, best);
                break;
            case Role::BestStep:
                if (best) cell.number = static_cast<double>(best->step);
                break;
            case Role::Last:
                if (series) cell.number = asWritten(series->points.back().value);
                break;
            case Role::AtBest:
                if (series && leader && leadersBest) cell.number = valueAtExtreme(*leader, *leadersBest, *series);
                break;
        }
        cell.diverged = heading.isResult() && series && (run.endedInNan || endsInNan(*series));
        anyDiverged = anyDiverged || cell.diverged;
    }
    for (const auto& [key, param] : run.params) {
        if (const auto column = columns.ofParams.find(key); column != columns.ofParams.end())
            cells.emplace_back(column->second, RunTable::Cell{Value::of(param)});
    }
    return {{position}, RunTable::Cells(std::move(cells)), anyDiverged ? 1U : 0U};
}

/// `cells` are those that the group's `members` have filled in.
RunTable::Cell mergedCell(const RunTable::Heading& heading, const std::vector<const RunTable::Cell*>& cells,
                          std::size_t members, const RunTable::Cell& ofFirstMember) {
    if (heading.role == Role::Runs) return {{static_cast<double>(members)}};
    if (!heading.isResult()) {
        std::set<std::string> texts;
        if (cells.size() < members) texts.emplace();
        for (const RunTable::Cell* cell : cells) texts.insert(cell->text.value_or(""));
        return texts.size() == 1 ? ofFirstMember : textCell(fmt::format("({} values)", texts.size()));
    }
    return meanOfResults(cells);
}

std::vector<RunTable::Row> groupedRows(const std::vector<RunTable::Row>& ofRuns,
                                       const std::vector<RunTable::Heading>& headings, const Selection& selection) {
    std::vector<std::vector<const RunTable::Row*>> groups;
    TextMap<std::size_t> positions;
    for (const RunTable::Row& row : ofRuns) {
        const auto [entry, isNew] = positions.emplace(selection.runs[row.runs.front()].group, groups.size());
        if (isNew) groups.emplace_back();
        groups[entry->second].push_back(&row);
    }
    std::vector<RunTable::Row> rows;
    for (auto& members : groups) {
        RunTable::Row& row = rows.emplace_back();
        // The same order gives the same mean to the last digit, however the runs are sorted.
        std::ranges::sort(members, {}, [](const RunTable::Row* member) { return member->runs.front(); });
        for (const RunTable::Row* member : members) row.runs.push_back(member->runs.front());
        const std::vector<std::size_t> counted = countedMembers(row.runs, selection.runs);
        std::erase_if(members, [&](const RunTable::Row* member) {
            return !std::ranges::binary_search(counted, member->runs.front());
        });
        std::map<std::size_t, std::vector<const RunTable::Cell*>> byColumn;
        for (const RunTable::Row* member : members) {
            row.endedInNan += member->endedInNan;
            for (const auto& [column, cell] : member->cells.filled()) byColumn[column].push_back(&cell);
        }
        RunTable::Cells::Filled merged;
        merged.reserve(byColumn.size());
        for (const auto& [column, cells] : byColumn)
            merged.emplace_back(column,
                                mergedCell(headings[column], cells, members.size(), members.front()->cells[column]));
        row.cells = RunTable::Cells(std::move(merged));
        row.cells.setText(RunTable::nameColumn, selection.runs[row.runs.front()].group);
    }
    return rows;
}

constexpr auto columnOfCell = &RunTable::Cells::Filled::value_type::first;

}  // namespace

RunTable::Cells::Cells(Filled filled) : filled_(std::move(filled)) {
    if (!std::ranges::is_sorted(filled_, {}, columnOfCell)) std::ranges::sort(filled_, {}, columnOfCell);
}

const RunTable::Cell& RunTable::Cells::operator[](std::size_t column) const {
    static const Cell blank{};
    const auto found = std::ranges::lower_bound(filled_, column, {}, columnOfCell);
    return found != filled_.end() && found->first == column ? found->second : blank;
}

void RunTable::Cells::setText(std::size_t column, std::string text) {
    auto found = std::ranges::lower_bound(filled_, column, {}, columnOfCell);
    if (found == filled_.end() || found->first != column) found = filled_.emplace(found, column, Cell{});
    found->second = textCell(std::move(text));
}

RunTable runTableOf(const Selection& selection, const std::vector<std::size_t>& runs,
                    const std::vector<std::string>& metrics, bool onlyDiffering) {
    std::vector<const ChosenRun*> chosen(runs.size());
    std::ranges::transform(runs, chosen.begin(), [&](std::size_t i) { return &selection.runs[i]; });
    RunTable table{headingsFor(chosen, metrics, selection.evaluator.directions(), onlyDiffering),
                   std::vector<RunTable::Row>(runs.size())};
    const TableColumns columns(table.headings);
    parallelFor(runs.size(),
                [&](std::size_t i) { table.rows[i] = rowOf(selection, runs[i], table.headings, columns); });
    return table;
}

RunTable::Cell meanOfResults(const std::vector<const RunTable::Cell*>& cells) {
    SpreadAccumulator accumulator;
    for (const RunTable::Cell* cell : cells) accumulator.add(cell->number.value_or(notANumber));
    const Spread spread = accumulator.result();
    if (std::ranges::none_of(cells, &RunTable::Cell::known)) return {};
    return {{spread.mean}, spread, std::ranges::any_of(cells, &RunTable::Cell::diverged)};
}

RunTable groupedTable(const RunTable& table, const Selection& selection) {
    RunTable grouped{table.headings};
    grouped.headings[RunTable::nameColumn].title = "group";
    grouped.headings[RunTable::statusColumn] = {Role::Runs, "", "runs"};
    grouped.rows = groupedRows(table.rows, grouped.headings, selection);
    return grouped;
}

std::vector<std::size_t> leadingRows(const RunTable& table, std::size_t column) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const RunTable::Cell& cell = table.rows[row].cells[column];
        if (!cell.diverged && !std::isnan(cell.number.value_or(notANumber))) rows.push_back(row);
    }
    const double sign = table.headings[column].better.isHigher() ? -1 : 1;
    const auto kept = static_cast<std::ptrdiff_t>(std::min<std::size_t>(rows.size(), 2));
    std::ranges::partial_sort(rows, rows.begin() + kept, {}, [&](std::size_t row) {
        return std::pair(sign * table.rows[row].cells[column].number.value_or(0), row);
    });
    rows.erase(rows.begin() + kept, rows.end());
    return rows;
}

std::string remarkOnNoise(const RunTable& table, std::size_t column) {
    const std::vector<std::size_t> rows = leadingRows(table, column);
    if (rows.size() < 2) return {};
    const RunTable::Cells &best = table.rows[rows[0]].cells, &next = table.rows[rows[1]].cells;
    if (!isWithinNoise(best[column].spread.value_or(Spread{}), next[column].spread.value_or(Spread{}))) return {};
    return fmt::format("By {}, the best group ({}) is within noise of the next ({}): Welch's t-test at 95%.",
                       table.headings[column].title, best[RunTable::nameColumn].text.value_or(""),
                       next[RunTable::nameColumn].text.value_or(""));
}

std::vector<std::string> metricNamesOf(const Selection& selection) {
    struct Candidate {
        QualityRank rank;
        std::string name;
        std::size_t runsWith;
    };
    std::array<std::unordered_map<std::string_view, std::size_t>, allModes.size()> positions;
    std::vector<Candidate> candidates;
    TextMap<QualityRank> familyRanks;  // Guessing is slow, and siblings rank alike.
    for (const ChosenRun& run : selection.runs) {
        for (const ScalarSeries& series : run.run->scalars) {
            const auto [position, isNew] =
                positions[static_cast<std::size_t>(series.id.mode)].try_emplace(series.id.metric, candidates.size());
            if (isNew) {
                std::string name = EpochTable::Heading{series.id.mode, series.id.metric}.title();
                const auto [rank, isFirst] = familyRanks.try_emplace(familyPatternOf(name));
                if (isFirst) rank->second = qualityRankOf(name);
                candidates.push_back({rank->second, std::move(name), 0});
            }
            ++candidates[position->second].runsWith;
        }
    }
    for (const std::string& name : selection.derivedNames)
        candidates.push_back({QualityRank::Derived, name, selection.runs.size()});
    const auto loggedNothing = [](const ChosenRun& run) {
        const auto isOfMachine = [](const ScalarSeries& series) { return namesMachineStatistic(series.id.name); };
        return !run.run->scalars.empty() && std::ranges::all_of(run.run->scalars, isOfMachine);
    };
    const std::size_t rankable =
        selection.runs.size() - static_cast<std::size_t>(std::ranges::count_if(selection.runs, loggedNothing));
    std::ranges::stable_sort(candidates, {}, [&](const Candidate& candidate) {
        // What few runs have cannot rank them.
        const bool rare = candidate.runsWith * 2 < rankable;
        return std::pair(rare, candidate.rank);
    });
    std::vector<std::string> names(candidates.size());
    std::ranges::transform(candidates, names.begin(), [](Candidate& candidate) { return std::move(candidate.name); });
    return names;
}

std::vector<std::string> defaultMetricsOf(const Selection& selection) {
    std::vector<std::string> names = metricNamesOf(selection);
    names.resize(std::min<std::size_t>(names.size(), 2));
    return names;
}

namespace {

/// A pattern gives way to the names of its members.
std::vector<std::string> withMembers(const Selection& selection, std::vector<std::string> metrics) {
    std::vector<std::string> names;
    for (std::string& metric : metrics) {
        const Expression pattern = nameOrExpression(metric);
        std::set<std::string, NaturalOrder> members;
        for (std::size_t i = 0; pattern.operands.empty() && hasStar(metric) && i < selection.runs.size(); ++i) {
            for (const NamedMember& member : membersNamed(*selection.runs[i].run, pattern.text))
                members.insert(filledPattern(pattern.text, member.stars));
        }
        names.insert(names.end(), members.begin(), members.end());
        if (members.empty()) names.push_back(std::move(metric));
    }
    return names;
}

}  // namespace

std::vector<std::string> comparedMetricsOf(const Selection& selection, std::vector<std::string> chosen) {
    const bool defaults = chosen.empty();
    std::vector<std::string> metrics =
        defaults ? defaultMetricsOf(selection) : withMembers(selection, std::move(chosen));
    const SortKey* key = selection.ranking.key();
    if (key == nullptr || key->metric().empty()) return metrics;
    const std::string sortedBy(key->metric());
    const auto run = std::ranges::find_if(selection.runs, [&](const ChosenRun& any) {
        return selection.evaluator.leadingSeries(any, sortedBy).has_value();
    });
    if (run == selection.runs.end()) return metrics;
    if (defaults) {
        // `loss` and `eval/loss` may be one series.
        const auto idOf = [&](const std::string& metric) {
            return selection.evaluator.leadingSeries(*run, metric).value_or(ScalarSeries{}).id;
        };
        std::erase_if(metrics, [&](const std::string& metric) { return idOf(metric) == idOf(sortedBy); });
        metrics.insert(metrics.begin(), sortedBy);
    } else if (std::ranges::find(metrics, sortedBy) == metrics.end()) {
        metrics.push_back(sortedBy);
    }
    return metrics;
}

}  // namespace trialview
