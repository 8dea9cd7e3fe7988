#include "app/report/report_tables.h"

#include "app/report/html_text.h"
#include "model/compare/name_params.h"
#include "model/compare/paper_table.h"

namespace trialview {
namespace {

constexpr std::size_t mostReportRows = 2000, mostParamColumns = 24, mostParamRows = 300, longestCell = 200;

std::string cellText(std::string_view text) {
    return htmlText(text.substr(0, longestCell)) + (text.size() > longestCell ? "\u2026" : "");
}

/// Results that tell runs apart come first, then the params, then the rest.
std::vector<ChosenColumn> reportColumnsOf(const RunTable& table) {
    using Role = RunTable::Role;
    std::vector<ChosenColumn> columns;
    for (const Role role : {Role::Run, Role::Runs, Role::Best, Role::Param, Role::Last, Role::Status}) {
        for (std::size_t column = 0, taken = 0; column < table.headings.size(); ++column) {
            if (table.headings[column].role == role && taken++ < mostParamColumns) columns.push_back({column});
        }
    }
    return columns;
}

std::string htmlCell(const PaperTable::Cell& printed, const RunTable::Cell& cell, const std::string& swatch) {
    const std::string text = cellText(plainTextOf(printed));
    if (!printed.isNumber) return "<td>" + swatch + text + "</td>";
    return fmt::format("<td class=\"number{}\" data-value=\"{}\"{}>{}</td>", printed.isBest ? " best" : "",
                       exactText(cell.number.value_or(0)), cell.diverged ? " data-last" : "", text);
}

std::string htmlTable(RunTable table, const Selection& selection, NumberStyle style, bool withSwatches) {
    const auto best = std::ranges::find(table.headings, RunTable::Role::Best, &RunTable::Heading::role);
    if (best != table.headings.end() && selection.ranking.key() == nullptr) {
        const auto column = static_cast<std::size_t>(best - table.headings.begin());
        std::ranges::stable_sort(table.rows, [&](const RunTable::Row& a, const RunTable::Row& b) {
            return ranksBefore(a.cells[column].rank(), b.cells[column].rank(), best->better.isHigher());
        });
    }
    const std::vector<ChosenColumn> columns = reportColumnsOf(table);
    PaperTable paper = paperTableOf(table, columns, style);
    std::string html = "<div class=\"scroll\"><table class=\"sortable\"><thead><tr>";
    for (const PaperTable::Column& column : paper.columns)
        html += fmt::format("<th{}><button>{}</button></th>", column.isNumeric ? " class=\"number\"" : "",
                            cellText(column.heading));
    html += "</tr></thead><tbody>\n";
    for (std::size_t row = 0; row < std::min(table.rows.size(), mostReportRows); ++row) {
        const ChosenRun& run = selection.runs[table.rows[row].runs.front()];
        const std::string swatch = fmt::format("<i style=\"background:{}\"></i>",
                                               Theme::of(false).colorOf(run.color, run.shade).name().toStdString());
        html += "<tr>";
        for (std::size_t i = 0; i < columns.size(); ++i)
            html += htmlCell(paper.rows[row][i], table.rows[row].cells[columns[i].column],
                             i == 0 && withSwatches ? swatch : "");
        html += "</tr>\n";
    }
    if (table.rows.size() > mostReportRows)
        paper.notes.push_back(
            fmt::format("The first {} of {}.", withCommas(mostReportRows), counted(table.rows.size(), "row")));
    const auto params =
        static_cast<std::size_t>(std::ranges::count(table.headings, RunTable::Role::Param, &RunTable::Heading::role));
    if (params > mostParamColumns)
        paper.notes.push_back(fmt::format("The first {} of {} params.", mostParamColumns, params));
    html += "</tbody></table></div>\n";
    return paper.notes.empty() ? html : html + "<p class=\"remark\">" + htmlText(joined(paper.notes, " ")) + "</p>\n";
}

}  // namespace

std::string resultsOfReport(const ReportInputs& inputs) {
    const Selection& selection = *inputs.selection;
    const NumberStyle style{inputs.workspace.chartOptions.spread, inputs.workspace.table.decimals};
    const RunTable table =
        runTableOf(selection, selection.order, comparedMetricsOf(selection, inputs.workspace.tableMetrics), true);
    if (!selection.grouped) return htmlTable(table, selection, style, selection.order.size() > 1);
    return "<h3>Groups</h3>\n" + htmlTable(groupedTable(table, selection), selection, style, false) +
           "<h3>Each run</h3>\n" + htmlTable(table, selection, style, false);
}

std::string paramsOfReport(const Selection& selection) {
    constexpr std::size_t mostValues = 12;
    const std::vector<const ChosenRun*> runs = selection.shown();
    const std::vector<std::string> keys = Selection::paramKeys(runs, runs.size() > 1);
    if (keys.empty()) return {};
    std::string html = "<div class=\"scroll\"><table><thead><tr><th>param</th><th>values</th></tr></thead><tbody>\n";
    for (std::size_t i = 0; i < std::min(keys.size(), mostParamRows); ++i) {
        std::map<std::string, std::size_t, NaturalOrder> counts;
        for (const ChosenRun* run : runs) {
            const auto found = run->params.find(keys[i]);
            ++counts[found != run->params.end() ? valueTextOf(found->second) : "(none)"];
        }
        std::vector<std::string> values;
        for (const auto& [value, count] : counts) {
            if (values.size() < mostValues)
                values.push_back(cellText(value) + (count > 1 ? fmt::format(" <small>\u00d7{}</small>", count) : ""));
        }
        if (counts.size() > mostValues)
            values.push_back(fmt::format("and {} more", withCommas(counts.size() - mostValues)));
        html +=
            fmt::format("<tr><td>{}</td><td class=\"wraps\">{}</td></tr>\n", cellText(keys[i]), joined(values, ", "));
    }
    html += "</tbody></table></div>\n";
    if (keys.size() > mostParamRows)
        html += fmt::format("<p class=\"remark\">The first {} of {}.</p>\n", mostParamRows, keys.size());
    return html;
}

}  // namespace trialview
