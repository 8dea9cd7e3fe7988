#pragma once

#include "model/compare/groups.h"
#include "model/compare/selection.h"

namespace trialview {

/// Runs or groups, by their params and results.
struct RunTable {
    enum class Role : std::uint8_t { Run, Runs, Status, Param, Best, BestStep, Last, AtBest, Tags, Note };

    struct Heading {
        Role role = Role::Run;
        std::string subject;  ///< The param or metric.
        std::string title;    ///< For a result, the expression that gives it: `best(eval/loss)`.

        bool isResult() const { return role >= Role::Best && role <= Role::AtBest; }
        bool operator==(const Heading&) const = default;
    };
    struct Cell : Value {
        std::optional<double> deviation;  ///< Within a group, around the mean in `number`.
        /// Of a best value: the series ends in NaN or infinity, and often passed an absurdly good value on its way.
        bool diverged = false;
    };
    struct Row {
        std::vector<std::size_t> runs;  ///< Positions in the selection.
        std::vector<Cell> cells;
    };

    std::vector<Heading> headings;
    std::vector<Row> rows;
};

/// A row for each of `runs`. The other metrics are also given at the first one's best step.
RunTable runTableOf(const Selection& selection, const std::vector<std::size_t>& runs,
                    const std::vector<std::string>& metrics, bool onlyDiffering);

/// The rows of each group as one: results as mean and deviation.
RunTable groupedTable(const RunTable& table, const Selection& selection);

/// Every `MODE/METRIC` of the runs and every derived metric, the likeliest measures of a run's quality first.
std::vector<std::string> metricNamesOf(const Selection& selection);
/// The first few of those.
std::vector<std::string> defaultMetricsOf(const Selection& selection);

}  // namespace trialview
