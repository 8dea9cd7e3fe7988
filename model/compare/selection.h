#pragma once

#include <set>

#include "model/compare/evaluation.h"

namespace trialview {

inline constexpr std::size_t paletteSize = 10;

struct SelectionProblem {
    enum class In : std::uint8_t { Filter, Sort, Group, FolderPattern, Derived, Baseline, Param };

    In in = In::Filter;
    std::string text;
    ExpressionError error;
};

/// The runs under the user's choices. A choice with a problem is left out, and the rest still holds.
struct Selection {
    std::vector<ChosenRun> runs;     ///< In the trial's order.
    std::vector<std::size_t> order;  ///< The shown runs, in the chosen order.
    Evaluator evaluator;
    std::vector<std::string> derivedNames;
    std::optional<std::size_t> baseline;
    bool grouped = false;
    std::vector<SelectionProblem> problems;

    const ChosenRun* find(std::string_view folder) const;
    std::vector<const ChosenRun*> shown() const;
    /// The params of any run, or only those whose value is not the same in all of `among`.
    static std::vector<std::string> paramKeys(const std::vector<const ChosenRun*>& among, bool onlyDiffering);
};

struct SelectionContext {
    double now = 0;
    double stallSeconds = 300;
    /// By folder; a run that is not here is coloured by its position.
    std::map<std::string, std::size_t> colors;
    /// Folders whose files were seen to change. Any other may be a fresh copy of an old job, so its own clock counts.
    std::set<std::string> growing;
    double since = now;  ///< When the watching began.
};

/// When the run last wrote, in Unix seconds.
double lastActivityOf(const Run& run, const SelectionContext& context);
RunStatus statusIn(const Run& run, const SelectionContext& context);

Selection selectRuns(const std::vector<RunPtr>& runs, const RunChoices& choices, const SelectionContext& context);

/// The params that a name such as `lr=0.01_seed=3` spells out.
Params paramsInName(std::string_view name);

}  // namespace trialview
