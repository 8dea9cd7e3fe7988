#pragma once

#include <optional>
#include <string>
#include <vector>

namespace trialview {

/// What a table for a document shows.
struct TableChoices {
    /// Titles of the run table, or metrics for their best value; each perhaps with `=HEADING`. Empty for the usual.
    std::vector<std::string> columns;
    std::optional<int> decimals;
    /// The params of a pivot. Its cells hold the first result among the columns.
    std::string down, across;

    bool isPivot() const { return !down.empty() && !across.empty(); }
    bool operator==(const TableChoices&) const = default;
};

}  // namespace trialview
