#pragma once

#include <set>

#include "model/compare/ranking.h"

namespace trialview {

inline constexpr std::size_t paletteSize = 10;

struct SelectionProblem {
    enum class In : std::uint8_t { Filter, Sort, Group, FolderPattern, Derived, Baseline, Param, Seeds };

    In in = In::Filter;
    std::string text;
    ExpressionError error;
};

struct SelectionBasis;

/// The runs under the user's choices. A choice with a problem is left out, and the rest still holds.
struct Selection {
    SharedList<ChosenRun> runs;      ///< In the trial's order.
    std::vector<std::size_t> order;  ///< The shown runs, in the chosen order.
    Evaluator evaluator;
    std::vector<std::string> derivedNames;
    std::optional<std::size_t> baseline;
    bool grouped = false;
    std::vector<std::string> groupKeys;              ///< Where params alone make the groups.
    std::set<std::string, std::less<>> guessedKeys;  ///< As in NameParams.
    std::vector<SelectionProblem> problems;

    // What lets the next selection follow from this one.
    std::shared_ptr<const SelectionBasis> basis;
    std::vector<RunPtr> given;  ///< The runs before resumed ones were joined.
    Ranking ranking;
    std::size_t statusRound = 0;

    const ChosenRun* find(const RunId& id) const;
    /// Whether this has the runs of `before`, with their names, params, series, looks and `matches`. Only points,
    /// statuses and the order can then differ, and only in the runs that `runs.replacedSince` tells.
    bool follows(const Selection& before) const { return basis && basis == before.basis; }
    std::vector<const ChosenRun*> shown() const;
    /// The params of any run, or only those whose value is not the same in all of `among`.
    static std::vector<std::string> paramKeys(const std::vector<const ChosenRun*>& among, bool onlyDiffering);
};

using RunColors = std::map<RunId, std::size_t>;

struct SelectionContext {
    double now = 0;
    double stallSeconds = 300;
    /// A run that is not here is coloured by its position.
    std::shared_ptr<const RunColors> colors = std::make_shared<const RunColors>();
    /// Runs whose files were seen to change. Any other may be a fresh copy of an old job, so its own clock counts.
    std::set<RunId> growing;
    double since = now;  ///< When the watching began.
    /// An unchanged run keeps its status from the previous selection until this is raised.
    std::size_t statusRound = 0;
};

/// When the run last wrote, in Unix seconds.
double lastActivityOf(const Run& run, const SelectionContext& context);
RunStatus statusIn(const Run& run, const SelectionContext& context);

/// Where runs have only grown since `previous`, the others are not looked at again.
Selection selectRuns(const std::vector<RunPtr>& runs, const RunChoices& choices, const SelectionContext& context,
                     const Selection* previous = nullptr);

}  // namespace trialview
