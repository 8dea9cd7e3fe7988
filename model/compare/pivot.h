#pragma once

#include "model/compare/run_table.h"
#include "model/util/result.h"

namespace trialview {

/// One result by two params.
struct Pivot {
    std::string down, across;
    std::vector<std::string> rows, columns;  ///< The params' values, in their order.
    /// A row of this for each cell, row by row, with the result in `resultColumn`.
    RunTable cells;
    /// The other params that differ within a cell, seeds apart.
    std::vector<std::string> mixed;

    static constexpr std::size_t resultColumn = 1, mostCells = 2500;
    const RunTable::Heading& result() const { return cells.headings[resultColumn]; }
    const RunTable::Cell& at(std::size_t index) const { return cells.rows[index].cells[resultColumn]; }
};

/// `runs` has a row for each run. A cell is the mean of the shown runs that have both its values.
Result<Pivot> pivotOf(const RunTable& runs, const Selection& selection, const std::string& down,
                      const std::string& across, std::size_t resultColumn);

}  // namespace trialview
