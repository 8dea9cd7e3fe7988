#pragma once

#include "model/compare/shared_list.h"
#include "model/runs/epochs.h"
#include "model/runs/rereading.h"

namespace trialview {

inline constexpr std::size_t ownColorFlag = 1 << 24;

/// What the user has said of one run.
struct RunNote {
    bool hidden = false;
    std::string label, note;
    std::vector<std::string> tags;
    RunId predecessor;  ///< The job that this one resumed.
    Readings readings;
    std::optional<std::size_t> color{};  ///< As in ChosenRun.

    bool operator==(const RunNote&) const = default;
};

/// How runs are chosen, ordered, grouped and named. Every view and command shares these.
struct RunChoices {
    std::map<RunId, RunNote> notes;
    std::string filter;
    std::string sortBy;
    std::optional<bool> descending;  ///< Unset: a metric's best first, anything else rising.
    std::size_t top = 0;             ///< 0 for all.
    std::string groupBy;             ///< Params set off by commas, or `/REGEX/`.
    std::string folderPattern;
    std::string colorBy, labelBy;
    std::string baseline;                        ///< A run's name, or the text of its id.
    std::map<std::string, std::string> derived;  ///< Expressions by name.
    Directions directions;
    bool overSeeds = false;  ///< Without `groupBy`: runs that differ only in their seed are a group.

    bool operator==(const RunChoices&) const = default;
};

/// A run as the choices present it.
struct ChosenRun {
    RunPtr run;
    std::string label;
    Params params;  ///< The run's own, and those in its folder's name.
    RunNote note;
    RunStatus status = RunStatus::Idle;
    std::string group;
    std::string colorLabel;       ///< What its colour stands for, where that is a param.
    std::size_t color = 0;        ///< A place in the palette, or `ownColorFlag` with an RGB value.
    std::optional<double> shade;  ///< Its place from 0 to 1, where the colour follows a number.
    bool matches = true;          ///< It passes the filter and is among the top.
    bool endedInNan = false;
    std::string restOfName{};  ///< As in NameParams.

    const RunId& id() const { return run->id; }
    bool shown() const { return matches && !note.hidden; }
};

}  // namespace trialview
