#pragma once

#include "model/compare/pivot.h"
#include "model/compare/table_columns.h"

namespace trialview {

/// A table as a document prints it, in no markup yet.
struct PaperTable {
    struct Cell {
        std::string text;
        bool isNumber = false, isBest = false, diverged = false;
        std::string reach{};                  ///< What follows `±`.
        std::vector<std::string> extremes{};  ///< Or else the least and the most.
    };
    struct Column {
        std::string heading;
        bool isNumeric = false;
    };

    std::vector<Column> columns;
    std::string spanning;  ///< A heading over all columns but the first.
    std::vector<std::vector<Cell>> rows;
    std::vector<std::string> notes;  ///< Sentences for its caption.
};

struct NumberStyle {
    SpreadKind spread = SpreadKind::Deviation;
    std::optional<int> decimals;  ///< Of results. Unset: as many as their size and spread call for.
};

PaperTable paperTableOf(const RunTable& table, const std::vector<ChosenColumn>& columns, NumberStyle style);
PaperTable paperTableOf(const Pivot& pivot, NumberStyle style);

/// The cells of one column of results, with the same decimals in all.
std::vector<PaperTable::Cell> printedResults(const RunTable& table, std::size_t column, NumberStyle style);
/// `0.91 ± 0.02`.
std::string plainTextOf(const PaperTable::Cell& cell);

}  // namespace trialview
