#pragma once

#include "model/compare/run_table.h"
#include "model/util/result.h"

namespace trialview {

/// A column of the run table under the heading that it is to have.
struct ChosenColumn {
    std::size_t column = 0;
    std::string heading;
};

/// At commas outside brackets: `lr,at_best(loss, acc)` has two.
std::vector<std::string> splitColumnList(std::string_view list);

/// `metrics` and those that the columns name, which the table must then have.
std::vector<std::string> withMetricsOf(const std::vector<std::string>& columns, const Selection& selection,
                                       std::vector<std::string> metrics);

Result<std::vector<ChosenColumn>> columnsNamed(const std::vector<std::string>& columns, const RunTable& table);

/// What tells the rows apart, and each metric's best value.
std::vector<ChosenColumn> usualColumnsOf(const RunTable& table, const Selection& selection);

}  // namespace trialview
