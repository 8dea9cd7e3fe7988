#pragma once

#include "app/charts/param_plots.h"

namespace trialview {

/// All that the Compare tab shows and that costs by the number of runs, so that a worker can make it.
struct Comparison {
    struct Request {
        std::vector<std::string> metrics;  ///< Empty for the likeliest.
        bool onlyDiffering = true;
        bool operator==(const Request&) const = default;
    };

    Request request;
    std::vector<std::string> metrics;
    std::shared_ptr<const RunResults> runs;
    std::shared_ptr<const RunResults> rows;  ///< The runs, or their groups.
    /// For each column of best values, the row that has the best of them.
    std::vector<std::optional<std::size_t>> winners;
    /// The columns of the params that differ; and the same with those that vary most in front.
    std::vector<std::size_t> params, varied;
    /// Those of them with few enough values for a heat map, and that are no seed.
    std::vector<std::size_t> swept;
    std::string remark;  ///< On noise.
};

/// The rows of runs that have not changed since `previous` are not computed again.
Comparison comparisonOf(const std::shared_ptr<const Selection>& selection, const Comparison::Request& request,
                        const Comparison* previous);

}  // namespace trialview
