#pragma once

#include "model/compare/groups.h"
#include "model/compare/selection.h"

namespace trialview {

/// Runs or groups, by their params and results.
struct RunTable {
    enum class Role : std::uint8_t { Run, Runs, Status, Param, Best, BestStep, Last, AtBest, Tags, Note };

    struct Heading {
        Role role = Role::Run;
        std::string subject;      ///< The param or metric.
        std::string title;        ///< For a result, the expression that gives it: `best(eval/loss)`.
        FoundDirection better{};  ///< Of a result's metric.

        bool isResult() const { return role >= Role::Best && role <= Role::AtBest; }
        bool operator==(const Heading&) const = default;
    };
    struct Cell : Value {
        std::optional<Spread> spread;  ///< Within a group, whose mean is in `number`.
        bool diverged = false;         ///< Of a result, as in Rank.

        Rank rank() const { return {*this, diverged}; }
    };
    /// Keeps only the cells that are filled, since each run may have params of its own.
    class Cells {
    public:
        using Filled = std::vector<std::pair<std::size_t, Cell>>;

        Cells() = default;
        explicit Cells(Filled filled);

        /// Blank where nothing was filled in.
        const Cell& operator[](std::size_t column) const;
        /// By rising column.
        const Filled& filled() const { return filled_; }
        void setText(std::size_t column, std::string text);

    private:
        Filled filled_;
    };
    struct Row {
        std::vector<std::size_t> runs;  ///< Positions in the selection.
        Cells cells;
        std::size_t endedInNan = 0;  ///< How many of the runs behind its results did.
    };

    /// Every table begins with these.
    static constexpr std::size_t nameColumn = 0, statusColumn = 1;

    std::vector<Heading> headings;
    std::vector<Row> rows;
};

/// A row for each of `runs`. The other metrics are also given at the first one's best step.
RunTable runTableOf(const Selection& selection, const std::vector<std::size_t>& runs,
                    const std::vector<std::string>& metrics, bool onlyDiffering);

RunTable::Cell meanOfResults(const std::vector<const RunTable::Cell*>& cells);
/// The rows of each group as one: results as mean and deviation, over the runs that count for the group.
RunTable groupedTable(const RunTable& table, const Selection& selection);

/// The rows with the best and the second best value in a column of results, as far as there are sound ones.
std::vector<std::size_t> leadingRows(const RunTable& table, std::size_t column);
/// Says so if the best group in that column cannot be told from the next. Else empty.
std::string remarkOnNoise(const RunTable& table, std::size_t column);

/// Every `MODE/METRIC` of the runs and every derived metric, the likeliest measures of a run's quality first.
std::vector<std::string> metricNamesOf(const Selection& selection);
/// The first few of those.
std::vector<std::string> defaultMetricsOf(const Selection& selection);
/// Those that were `chosen`, or else the default ones; and the one that the runs are sorted by.
std::vector<std::string> comparedMetricsOf(const Selection& selection, std::vector<std::string> chosen);

}  // namespace trialview
