#pragma once

#include <stop_token>

#include "model/compare/groups.h"
#include "model/compare/selection.h"
#include "model/plot/blow_up.h"
#include "model/plot/chart_spec.h"
#include "model/plot/run_labels.h"
#include "model/tensors/tensor_access.h"

namespace trialview {

/// A moment of a run to point out: a finding, or a row of the epoch table.
struct Mark {
    RunId run;
    std::string label;
    std::string metric;  ///< Empty for every chart.
    std::optional<Mode> mode;
    std::optional<std::int64_t> step;
    std::optional<double> epoch;
    bool alarming = false;
    std::optional<double> place{};  ///< As in Point.
    bool isSymptom = false;         ///< Of an incident, which can be explained.

    bool operator==(const Mark&) const = default;
};

using MarksByRun = std::unordered_map<RunId, std::vector<Mark>>;

struct Band {
    Line low, high;
    double opacity = 0.2;
};

struct Curve {
    std::string label;        ///< For the read-out.
    std::string legendLabel;  ///< What its colour stands for.
    std::string styleLabel;   ///< What its dashes stand for.
    std::string owner;        ///< The label of its run or group, if several are shown.
    std::string member;       ///< Of a family.
    RunId run;                ///< Empty for a group.
    std::size_t color = 0, style = 0;
    std::optional<double> shade;
    bool rightAxis = false;
    bool hasRunColor = false;
    bool isFaint = false;  ///< An earlier attempt, or a sibling for comparison.
    Line raw, smoothed, superseded;
    std::optional<BlowUp> blowUp;  ///< Of `raw`.
    std::vector<Band> bands;
    std::shared_ptr<const GroupCurve> group;

    const Line& main() const { return smoothed.empty() ? raw : smoothed; }
};

struct PlacedMark {
    double x = 0;
    std::string label;
    bool alarming = false;
    std::size_t color = 0;
    std::optional<double> shade;
    RunId incidentIn{};
};

/// The member of a family that leaves the others, and where it is farthest from them.
struct Standout {
    std::size_t curve = 0;
    double x = 0, y = 0;

    bool operator==(const Standout&) const = default;
};

struct ChartMemo;

struct ChartData {
    std::string title, xTitle, yTitle, rightTitle;
    std::optional<ShortLabel> runInTitle;
    std::string xUnit;  ///< Charts are linked only if this is the same.
    TickKind xKind = TickKind::Whole;
    ChartOptions options;
    bool isOfGroups = false;
    SharedList<Curve> curves;  ///< Those of unchanged runs are shared with the previous data.
    std::vector<PlacedMark> marks, resumes;
    std::vector<Standout> standouts;
    std::optional<double> followedFrom;  ///< The x at which `ChartOptions::lastSteps` begin.
    std::string reading;                 ///< How the steps were read, if they do not simply rise.
    std::vector<std::string> notes;      ///< What is not drawn, and why.
    std::shared_ptr<const ChartMemo> memo;
};

struct ChartInputs {
    std::shared_ptr<const Selection> selection;
    std::shared_ptr<StatisticsCache> statistics;
    ChartOptions options;
    std::shared_ptr<const MarksByRun> marks;
};

/// With `previous`, a live chart costs by the runs that changed and by what was appended to them.
ChartData chartDataOf(const ChartSpec& spec, const ChartInputs& inputs, const ChartData* previous = nullptr,
                      const std::stop_token& stop = {});

}  // namespace trialview
