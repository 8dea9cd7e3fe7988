#include "app/cli/run_choices.h"
#include "app/export/document_tables.h"

namespace trialview {
namespace {

void writeResultCell(TableWriter& out, const RunTable::Heading& heading, const RunTable::Cell& cell, bool forPeople,
                     SpreadKind spread) {
    if (forPeople && cell.number && !cell.text) {
        const bool marked = cell.diverged && heading.role == RunTable::Role::Best;
        out.numberAsWritten((marked ? "\u26a0 " : "") + roundedText(*cell.number) +
                            spreadText(cell.spread.value_or(Spread{}), spread));
    } else if (cell.number && (!cell.text || std::abs(*cell.number) < 0x1p53)) {
        out.number(*cell.number);
    } else {
        cell.text ? out.text(*cell.text) : out.unknown();
    }
}

/// Params that only the folders' names suggest go last, so that they move no other column.
std::vector<ChosenColumn> allColumnsOf(const RunTable& table, const Selection& selection) {
    std::vector<ChosenColumn> columns(table.headings.size());
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].column = i;
    std::ranges::stable_sort(columns, {}, [&](const ChosenColumn& chosen) {
        const RunTable::Heading& heading = table.headings[chosen.column];
        return heading.role == RunTable::Role::Param && selection.guessedKeys.contains(heading.subject);
    });
    return columns;
}

void printRunTable(Invocation& invocation, const RunTable& table, const std::vector<ChosenColumn>& chosen,
                   SpreadKind spread) {
    const bool forPeople = invocation.options().format == TableStyle::Aligned;
    const bool isGrouped = table.headings[RunTable::statusColumn].role == RunTable::Role::Runs;
    const bool isMinToMax = spread == SpreadKind::MinToMax;
    const auto hasSpread = [&](const RunTable::Heading& heading) {
        return isGrouped && heading.isResult() && !forPeople;
    };
    std::vector<std::string> columns;
    std::set<std::string> taken;
    const auto addColumn = [&](const std::string& title) { taken.insert(columns.emplace_back(title)); };
    for (const ChosenColumn& one : chosen) {
        const RunTable::Heading& heading = table.headings[one.column];
        const std::string& title = one.heading.empty() ? heading.title : one.heading;
        addColumn(taken.contains(title) ? "param." + title : title);
        if (forPeople && heading.role == RunTable::Role::Best)
            columns.back() += heading.better.isHigher() ? " \u2191" : " \u2193";
        if (!hasSpread(heading)) continue;
        if (isMinToMax) addColumn(fmt::format("min({})", title));
        addColumn(fmt::format("{}({})", isMinToMax ? "max" : spreadWords[static_cast<std::size_t>(spread)], title));
    }
    const bool anyEndedInNan =
        std::ranges::any_of(table.rows, [](const RunTable::Row& row) { return row.endedInNan > 0; });
    if (anyEndedInNan) addColumn("ended_in_nan");
    invocation.print(columns, [&](TableWriter& out) {
        for (const RunTable::Row& row : table.rows) {
            for (const ChosenColumn& one : chosen) {
                const RunTable::Cell& cell = row.cells[one.column];
                writeResultCell(out, table.headings[one.column], cell, forPeople, spread);
                if (!hasSpread(table.headings[one.column])) continue;
                const Spread members = cell.spread.value_or(Spread{});
                if (isMinToMax) out.numberIfKnown(members.min);
                out.numberIfKnown(isMinToMax ? members.max : members.reach(spread));
            }
            if (anyEndedInNan) out.count(row.endedInNan);
        }
    });
    for (const ChosenColumn& one : chosen) {
        if (!forPeople || table.headings[one.column].role != RunTable::Role::Best) continue;
        if (const std::string remark = remarkOnNoise(table, one.column); !remark.empty()) Invocation::remark(remark);
    }
}

void printPivot(Invocation& invocation, const Pivot& pivot, NumberStyle style) {
    const bool forPeople = invocation.options().format == TableStyle::Aligned;
    const PaperTable paper = paperTableOf(pivot, style);
    std::vector<std::string> columns{pivot.down};
    for (const std::string& value : pivot.columns) columns.push_back(pivot.across + "=" + value);
    invocation.print(columns, [&](TableWriter& out) {
        for (std::size_t row = 0; row < pivot.rows.size(); ++row) {
            out.text(pivot.rows[row]);
            for (std::size_t column = 0; column < pivot.columns.size(); ++column) {
                const std::optional<double> mean = pivot.at(row * pivot.columns.size() + column).number;
                if (!mean) {
                    out.unknown();
                } else {
                    forPeople ? out.numberAsWritten(plainTextOf(paper.rows[row][column + 1])) : out.number(*mean);
                }
            }
        }
    });
    if (forPeople || !pivot.mixed.empty()) Invocation::remark(joined(paper.notes, " "));
}

Result<void> printChosenTable(Invocation& invocation, const ChosenInput& input, const TableChoices& choices,
                              const std::vector<std::string>& metrics) {
    const Options& options = invocation.options();
    const Selection& selection = *input.selection;
    const SpreadKind spread = input.workspace.chartOptions.spread;
    if (options.format >= TableStyle::Markdown) {
        return chosenTableOf(selection, metrics, choices, spread).map([&](const PaperTable& table) {
            invocation.print(options.format == TableStyle::Latex ? latexOf(table) : markdownOf(table));
        });
    }
    if (choices.isPivot()) {
        return chosenPivotOf(selection, metrics, choices).map([&](const Pivot& pivot) {
            printPivot(invocation, pivot, {spread, choices.decimals});
        });
    }
    const bool onlyDiffering = !options.allParams && input.workspace.onlyDiffering && choices.columns.empty();
    RunTable table = runTableOf(selection, selection.order, metrics, onlyDiffering);
    for (RunTable::Row& row : table.rows) {
        // As in `runs`, so that a script's output depends on neither the clock nor the folder's name.
        const ChosenRun& run = selection.runs[row.runs.front()];
        if (run.note.label.empty() && input.workspace.choices.labelBy.empty())
            row.cells.setText(RunTable::nameColumn, run.run->name);
        row.cells.setText(RunTable::statusColumn, run.run->finished ? "finished" : "open");
    }
    if (selection.grouped) table = groupedTable(table, selection);
    // A workspace's bands do not change the columns that scripts know.
    const SpreadKind printed = options.spread || options.format == TableStyle::Aligned ? spread : SpreadKind::Deviation;
    return (choices.columns.empty() ? allColumnsOf(table, selection) : columnsNamed(choices.columns, table))
        .map([&](const std::vector<ChosenColumn>& columns) { printRunTable(invocation, table, columns, printed); });
}

}  // namespace

void printComparison(Invocation& invocation) {
    const Options& options = invocation.options();
    const std::vector<std::string_view> params = options.pivot ? split(*options.pivot, ',') : split(",", ',');
    if (params.size() != 2 || (options.pivot && (trimmed(params[0]).empty() || trimmed(params[1]).empty())))
        return invocation.fail("--pivot: expected two params, such as lr,width", ExitStatus::WrongCall);
    const std::optional<ChosenInput> input = loadAndChoose(invocation);
    if (!input) return;
    TableChoices choices = options.format >= TableStyle::Markdown ? input->workspace.table : TableChoices{};
    if (options.columns) choices.columns = splitColumnList(*options.columns);
    if (options.decimals) choices.decimals = options.decimals;
    if (options.pivot) std::tie(choices.down, choices.across) = std::pair(trimmed(params[0]), trimmed(params[1]));

    const Selection& selection = *input->selection;
    const std::vector<std::string> metrics = comparedMetricsOf(
        selection, withMetricsOf(choices.columns, selection,
                                 !options.metrics.empty() ? options.metrics : input->workspace.tableMetrics));
    if (!std::ranges::all_of(
            metrics, [&](const std::string& metric) { return checkMetric(invocation, selection, "--metric", metric); }))
        return;
    if (const Result<void> printed = printChosenTable(invocation, *input, choices, metrics); !printed)
        invocation.fail(printed.error(), ExitStatus::WrongCall);
}

}  // namespace trialview
