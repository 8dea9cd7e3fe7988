#include "model/compare/paper_table.h"

namespace trialview {
namespace {

using PaperCell = PaperTable::Cell;

int medianDecade(std::vector<double> values) {
    std::ranges::sort(values);
    return static_cast<int>(std::floor(std::log10(values[values.size() / 2])));
}

/// Four digits of the usual value, or fewer where the third digit of the spread would only be noise.
int decimalsFor(const RunTable& table, std::size_t column, SpreadKind kind) {
    std::vector<double> sizes, reaches;
    bool allWhole = true;
    for (const RunTable::Row& row : table.rows) {
        const RunTable::Cell& cell = row.cells[column];
        const double size = std::abs(cell.number.value_or(0));
        if (!std::isfinite(size) || size == 0) continue;
        sizes.push_back(size);
        allWhole = allWhole && size == std::floor(size);
        const Range band = cell.spread.value_or(Spread{}).band(kind);
        if (std::isfinite(band.high - band.low) && band.high > band.low) reaches.push_back((band.high - band.low) / 2);
    }
    if (sizes.empty() || (allWhole && reaches.empty())) return 0;
    const int ofSize = 3 - medianDecade(sizes);
    return std::max(0, reaches.empty() ? ofSize : std::min(ofSize, std::max(1 - medianDecade(reaches), ofSize - 2)));
}

std::string withDecimals(double value, int decimals) {
    constexpr int mostDecimals = 9;
    if (!std::isfinite(value)) return exactText(value);
    if (decimals > mostDecimals || std::abs(value) >= 1e12) return fmt::format("{:.2e}", value);
    const std::string text = fmt::format("{:.{}f}", value, decimals);
    return text.starts_with('-') && parseDouble(text) == 0 ? text.substr(1) : text;
}

/// A param keeps all its digits.
std::vector<PaperCell> printedValues(const RunTable& table, std::size_t column) {
    constexpr int mostDecimals = 6;
    const auto isPlainNumber = [](const RunTable::Cell& cell) {
        return std::abs(cell.number.value_or(infinity)) < 1e12;
    };
    int decimals = 0;
    for (const RunTable::Row& row : table.rows) {
        const RunTable::Cell& cell = row.cells[column];
        while (isPlainNumber(cell) && decimals <= mostDecimals &&
               parseDouble(withDecimals(cell.number.value_or(0), decimals)) != cell.number)
            ++decimals;
    }
    std::vector<PaperCell> cells;
    for (const RunTable::Row& row : table.rows) {
        const RunTable::Cell& cell = row.cells[column];
        const double number = cell.number.value_or(0);
        if (isPlainNumber(cell)) {
            cells.push_back({decimals > mostDecimals ? exactText(number) : withDecimals(number, decimals), true});
        } else {
            cells.push_back({cell.text.value_or("")});
        }
    }
    return cells;
}

std::string headingFor(const RunTable::Heading& heading, bool areAllBest) {
    if (!heading.isResult() || heading.role == RunTable::Role::BestStep) return heading.title;
    return (areAllBest ? heading.subject : heading.title) + (heading.better.isHigher() ? " \u2191" : " \u2193");
}

void addNotes(PaperTable& paper, const RunTable& table, const std::vector<std::size_t>& results, SpreadKind kind) {
    Range counts;
    bool anyDiverged = false;
    for (const RunTable::Row& row : table.rows) {
        for (const std::size_t column : results) {
            if (const auto& spread = row.cells[column].spread) counts.add(static_cast<double>(spread->count));
            anyDiverged = anyDiverged || row.cells[column].diverged;
        }
    }
    if (counts.high > 1) {
        paper.notes.push_back(fmt::format("Each cell: {} of {}{} runs.", describeSpread(kind),
                                          counts.low < counts.high ? exactText(counts.low) + " to " : "", counts.high));
    }
    if (anyDiverged) paper.notes.emplace_back("\u2020 A run ended in NaN or infinity.");
    const auto isBest = [&](std::size_t column) { return table.headings[column].role == RunTable::Role::Best; };
    for (const std::size_t column : results) {
        if (table.headings[column].role == RunTable::Role::BestStep ||
            (!isBest(column) && std::ranges::any_of(results, isBest)))
            continue;
        if (std::string remark = remarkOnNoise(table, column); !remark.empty())
            paper.notes.push_back(std::move(remark));
    }
}

}  // namespace

std::vector<PaperCell> printedResults(const RunTable& table, std::size_t column, NumberStyle style) {
    const bool isStep = table.headings[column].role == RunTable::Role::BestStep;
    const int decimals = isStep ? 0 : style.decimals.value_or(decimalsFor(table, column, style.spread));
    const std::vector<std::size_t> leading = leadingRows(table, column);
    std::vector<PaperCell> cells(table.rows.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const RunTable::Cell& cell = table.rows[row].cells[column];
        if (!cell.number) continue;
        const bool isBest = !isStep && table.rows.size() > 1 && !leading.empty() && !cell.diverged &&
                            cell.number == table.rows[leading.front()].cells[column].number;
        cells[row] = {withDecimals(*cell.number, decimals), true, isBest, cell.diverged};
        // Far below the others, as the best loss may be, it would read as zero.
        if (!style.decimals && *cell.number != 0 && parseDouble(cells[row].text) == 0)
            cells[row].text = fmt::format("{:.1e}", *cell.number);
        if (!cell.spread || cell.spread->count < 2) continue;
        if (style.spread == SpreadKind::MinToMax) {
            cells[row].extremes = {withDecimals(cell.spread->min, decimals), withDecimals(cell.spread->max, decimals)};
        } else {
            cells[row].reach = withDecimals(cell.spread->reach(style.spread), decimals);
        }
    }
    return cells;
}

std::string plainTextOf(const PaperCell& cell) {
    return cell.text + (cell.reach.empty() ? "" : " \u00b1 " + cell.reach) +
           (cell.extremes.empty() ? "" : " [" + joined(cell.extremes, ", ") + "]") + (cell.diverged ? "\u2020" : "");
}

PaperTable paperTableOf(const RunTable& table, const std::vector<ChosenColumn>& columns, NumberStyle style) {
    PaperTable paper{.rows = std::vector<std::vector<PaperCell>>(table.rows.size())};
    std::vector<std::size_t> results;
    for (const ChosenColumn& chosen : columns) {
        if (table.headings[chosen.column].isResult()) results.push_back(chosen.column);
    }
    const bool areAllBest = !results.empty() && std::ranges::all_of(results, [&](std::size_t column) {
        return table.headings[column].role == RunTable::Role::Best;
    });
    for (const ChosenColumn& chosen : columns) {
        const RunTable::Heading& heading = table.headings[chosen.column];
        std::vector<PaperCell> cells =
            heading.isResult() ? printedResults(table, chosen.column, style) : printedValues(table, chosen.column);
        paper.columns.push_back({chosen.heading.empty() ? headingFor(heading, areAllBest) : chosen.heading,
                                 std::ranges::any_of(cells, &PaperCell::isNumber)});
        for (std::size_t row = 0; row < cells.size(); ++row) paper.rows[row].push_back(std::move(cells[row]));
    }
    if (areAllBest) paper.notes.emplace_back("A run's result is its best value.");
    addNotes(paper, table, results, style.spread);
    return paper;
}

PaperTable paperTableOf(const Pivot& pivot, NumberStyle style) {
    PaperTable paper{{{pivot.down}}, pivot.across};
    for (const std::string& value : pivot.columns) paper.columns.push_back({value, true});
    const std::vector<PaperCell> cells = printedResults(pivot.cells, Pivot::resultColumn, style);
    auto next = cells.begin();
    for (const std::string& value : pivot.rows) {
        std::vector<PaperCell>& row = paper.rows.emplace_back(1, PaperCell{value});
        for (std::size_t i = 0; i < pivot.columns.size(); ++i) row.push_back(*next++);
    }
    paper.notes.push_back(fmt::format("{}, by {} and {}.", pivot.result().title, pivot.down, pivot.across));
    if (!pivot.mixed.empty()) paper.notes.push_back("A cell also averages over " + joined(pivot.mixed, ", ") + ".");
    addNotes(paper, pivot.cells, {Pivot::resultColumn}, style.spread);
    return paper;
}

}  // namespace trialview
