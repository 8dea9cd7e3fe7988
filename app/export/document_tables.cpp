#include "app/export/document_tables.h"

#include "app/export/markup_text.h"

namespace trialview {
namespace {

RunTable tableWithAllParams(const Selection& selection, const std::vector<std::string>& metrics,
                            const TableChoices& choices) {
    return runTableOf(selection, selection.order,
                      comparedMetricsOf(selection, withMetricsOf(choices.columns, selection, metrics)), false);
}

std::string latexCell(const PaperTable::Cell& cell) {
    if (!cell.isNumber) return cell.text.empty() ? "--" : latexText(cell.text);
    std::string text = latexNumber(cell.text, cell.isBest);
    if (!cell.reach.empty()) text += " $\\pm$ " + latexNumber(cell.reach);
    if (!cell.extremes.empty())
        text += fmt::format(" [{}, {}]", latexNumber(cell.extremes.front()), latexNumber(cell.extremes.back()));
    // It takes no room, so that the digits still line up.
    return cell.diverged ? text + "\\rlap{$^\\dagger$}" : text;
}

std::string markdownCell(PaperTable::Cell cell) {
    if (!cell.isNumber) return markdownText(cell.text);
    if (cell.isBest) cell.text = "**" + cell.text + "**";
    return plainTextOf(cell);
}

template <class Item, class Spell>
std::string rowOfCells(const std::vector<Item>& items, Spell spell, std::string_view between) {
    std::vector<std::string> texts(items.size());
    std::ranges::transform(items, texts.begin(), spell);
    return joined(texts, between);
}

}  // namespace

Result<Pivot> chosenPivotOf(const Selection& selection, const std::vector<std::string>& metrics,
                            const TableChoices& choices) {
    const RunTable table = tableWithAllParams(selection, metrics, choices);
    Result<std::vector<ChosenColumn>> columns = columnsNamed(choices.columns, table);
    if (!columns) return tl::make_unexpected(columns.error());
    for (std::size_t column = 0; column < table.headings.size(); ++column) columns->push_back({column});
    const auto result = std::ranges::find_if(
        *columns, [&](const ChosenColumn& chosen) { return table.headings[chosen.column].isResult(); });
    if (result == columns->end()) return failure("the runs have no metric");
    return pivotOf(table, selection, choices.down, choices.across, result->column);
}

Result<PaperTable> chosenTableOf(const Selection& selection, const std::vector<std::string>& metrics,
                                 const TableChoices& choices, SpreadKind spread) {
    const NumberStyle style{spread, choices.decimals};
    if (choices.isPivot())
        return chosenPivotOf(selection, metrics, choices).map([&](const Pivot& p) { return paperTableOf(p, style); });
    RunTable table = tableWithAllParams(selection, metrics, choices);
    if (selection.grouped) table = groupedTable(table, selection);
    return (choices.columns.empty() ? usualColumnsOf(table, selection) : columnsNamed(choices.columns, table))
        .map([&](const std::vector<ChosenColumn>& columns) { return paperTableOf(table, columns, style); });
}

std::string latexOf(const PaperTable& table) {
    using Heading = PaperTable::Column;
    std::string text = "% Needs \\usepackage{booktabs}.\n";
    for (const std::string& note : table.notes) text += "% " + latexText(note) + "\n";
    const auto alignmentOf = [](const Heading& column) { return column.isNumeric ? "r" : "l"; };
    text += "\\begin{tabular}{" + rowOfCells(table.columns, alignmentOf, "") + "}\n\\toprule\n";
    if (!table.spanning.empty()) {
        text += fmt::format(" & \\multicolumn{{{}}}{{c}}{{{}}} \\\\\n\\cmidrule(l){{2-{}}}\n", table.columns.size() - 1,
                            latexText(table.spanning), table.columns.size());
    }
    const auto headingOf = [](const Heading& column) {
        const std::string heading = latexText(column.heading);
        return column.isNumeric ? "\\multicolumn{1}{c}{" + heading + "}" : heading;
    };
    text += rowOfCells(table.columns, headingOf, " & ") + " \\\\\n\\midrule\n";
    for (const std::vector<PaperTable::Cell>& row : table.rows) text += rowOfCells(row, latexCell, " & ") + " \\\\\n";
    return text + "\\bottomrule\n\\end{tabular}\n";
}

std::string markdownOf(const PaperTable& table) {
    using Heading = PaperTable::Column;
    const auto headingOf = [&](const Heading& column) {
        const bool isSpanned = !table.spanning.empty() && &column != &table.columns.front();
        return markdownText((isSpanned ? table.spanning + "=" : "") + column.heading);
    };
    const auto ruleOf = [](const Heading& column) { return column.isNumeric ? "---:" : "---"; };
    std::string text = fmt::format("| {} |\n| {} |\n", rowOfCells(table.columns, headingOf, " | "),
                                   rowOfCells(table.columns, ruleOf, " | "));
    for (const std::vector<PaperTable::Cell>& row : table.rows)
        text += "| " + rowOfCells(row, markdownCell, " | ") + " |\n";
    return table.notes.empty() ? text : text + "\n" + markdownText(joined(table.notes, " ")) + "\n";
}

}  // namespace trialview
