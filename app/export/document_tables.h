#pragma once

#include "model/compare/paper_table.h"
#include "model/compare/table_choices.h"

namespace trialview {

/// The shown runs or their groups, in the selection's order. `metrics` may be empty.
Result<PaperTable> chosenTableOf(const Selection& selection, const std::vector<std::string>& metrics,
                                 const TableChoices& choices, SpreadKind spread);
/// The same for a pivot, with all its digits.
Result<Pivot> chosenPivotOf(const Selection& selection, const std::vector<std::string>& metrics,
                            const TableChoices& choices);

/// A `tabular` for the package booktabs, with the notes as comments.
std::string latexOf(const PaperTable& table);
std::string markdownOf(const PaperTable& table);

}  // namespace trialview
