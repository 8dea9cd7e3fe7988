#include "model/plot/chart_data.h"

#include "model/plot/chart_groups.h"
#include "model/plot/chart_parts.h"
#include "model/plot/chart_readings.h"
#include "model/plot/curve_lines.h"
#include "model/plot/standouts.h"
#include "model/runs/timelines.h"

namespace trialview {
namespace {

/// A log may give one metric twice in a mode: `Loss` for its batches, and `Train Loss` for its epochs.
bool isSecondName(const ChartPart& part, std::size_t index) {
    const FoundSeries& found = part.found[index];
    const SeriesId& id = found.series.id;
    return found.member.empty() && std::ranges::any_of(part.found, [&](const FoundSeries& beside) {
               const SeriesId& other = beside.series.id;
               const bool isEarlierName = &beside < &found && other.mode == id.mode && other.name != id.name;
               // A series without a mode is otherwise drawn as training's is.
               const bool hasItsLook = id.mode == Mode::Global && other.mode == Mode::Train;
               return beside.curve == found.curve && (isEarlierName || hasItsLook) && other.worker == id.worker &&
                      other.metric == id.metric;
           });
}

class ChartBuilder {
public:
    ChartBuilder(const ChartSpec& spec, const ChartInputs& inputs, std::string xAxis, const ChartMemo* previous,
                 const std::stop_token& stop)
        : spec_(spec),
          inputs_(inputs),
          selection_(*inputs.selection),
          previous_(previous),
          stop_(stop),
          memo_{spec, inputs},
          parts_(memo_, std::move(xAxis), previous, stop),
          lines_(inputs.options, memo_.smoothingUnit) {}

    ChartData build() {
        ChartData data{.title = spec_.title(), .options = inputs_.options};
        if (!spec_.look.title.empty())
            data.title = spec_.look.title + data.title.substr(ChartSpec{spec_.curves}.title().size());
        describeAxes(data);
        for (ChartPart* part : parts_.fresh()) {
            if (stop_.stop_requested()) return data;
            finish(*part);
        }
        ChartPart sum;
        if (memo_.baseline) sum.notes = memo_.baseline->notes;
        for (const auto& part : memo_.parts) {
            for (std::size_t i = 0; i < part->curves.size(); ++i) data.curves.add(part->curves.share(i));
            data.marks.insert(data.marks.end(), part->marks.begin(), part->marks.end());
            data.resumes.insert(data.resumes.end(), part->resumes.begin(), part->resumes.end());
            sum.undrawn.add(part->undrawn);
            sum.superseded += part->superseded;
            sum.outsideBaseline += part->outsideBaseline;
            sum.notes.insert(part->notes.begin(), part->notes.end());
        }
        if (selection_.grouped) addGroups(data, sum);
        if (mixedSteps_) sum.notes.insert("some curves count epochs, others steps");
        noteUndrawn(data, sum);
        if (!members_.empty()) data.standouts = standoutsAmong(data.curves);
        if (inputs_.options.lastSteps > 0) data.followedFrom = startOfLastSteps();
        data.reading = readingOfChart(memo_);
        data.memo = std::make_shared<const ChartMemo>(std::move(memo_));
        return data;
    }

private:
    void finish(ChartPart& part) {
        const SharedList<Curve> earlier = std::exchange(part.curves, {});
        if (selection_.grouped) parts_.prepareForGroup(part);
        const std::vector<ChartMemo::Group> earlierMeans = std::exchange(part.workerMeans, {});
        const std::vector<std::vector<std::size_t>> bundles = bundlesOf(part, inputs_.options);
        describeReadings(part, bundles, selection_.grouped);
        for (const std::vector<std::size_t>& bundle : bundles) {
            // Styling also gives out the variants, which must not depend on which runs have marks.
            const Curve look = styledCurve(*part.run, part.found[bundle.front()], isSecondName(part, bundle.front()));
            if (selection_.grouped) continue;
            for (const std::size_t i : bundle) addAttempts(part, i, look, earlier, bundle.size() > 1);
            if (bundle.size() > 1) addMeanOfWorkers(part, bundle, look, earlierMeans);
        }
        for (const Mark& mark : marksOfRun(inputs_, part.run->id())) place(mark, part);
    }

    /// Colour tells runs apart and dashes modes. With a single run, colour is free for the modes and metrics.
    Curve styledCurve(const ChosenRun& run, const FoundSeries& found, bool needsItsName = false) {
        const SeriesId& id = found.series.id;
        // A word can stand for several whole keys, which must then be told apart.
        const bool several = spec_.curves.size() > 1 || id.metric.ends_with(" " + spec_.curves[found.curve].metric);
        const bool rightAxis = spec_.curves[found.curve].rightAxis;
        std::string what(id.mode == Mode::Global ? "" : modeName(id.mode));
        if (several)
            what = EpochTable::Heading{id.mode, found.member.empty() ? id.metric : spec_.curves[found.curve].title()}
                       .title() +
                   (rightAxis ? " (right)" : "");
        if (needsItsName) what = id.name;
        const std::string& who = selection_.grouped ? run.group : memo_.labels->of(run);
        const bool worker = !selection_.grouped && severalWorkers_;
        Curve curve{.run = selection_.grouped ? RunId() : run.id(), .rightAxis = rightAxis};
        if (selection_.order.size() > 1) curve.owner = who;
        const std::string detail = what + (worker && !what.empty() ? " \u00b7 " : "") + (worker ? id.worker : "");
        if (!found.member.empty()) return styledMember(std::move(curve), found, who, detail);
        curve.label = detail.empty() ? who : who + " \u00b7 " + detail;
        std::size_t variant = id.mode == Mode::Global ? 0 : static_cast<std::size_t>(id.mode);
        if (several || worker || needsItsName)
            variant = memo_.variants.try_emplace(detail, memo_.variants.size()).first->second;
        if (needsItsName && !several && !worker) variant += static_cast<std::size_t>(Mode::Predict);
        if (selection_.runs.size() == 1 || (several && selection_.order.size() == 1)) {
            curve.legendLabel = detail;
            curve.color = variant == 0 ? run.note.color.value_or(0) : variant % paletteSize;
            if (!detail.empty()) curve.label = detail;
        } else {
            curve.legendLabel = run.colorLabel.empty() ? who : run.colorLabel;
            curve.hasRunColor = run.colorLabel.empty() && !selection_.grouped;
            curve.color = run.color;
            curve.shade = run.shade;
            curve.styleLabel = several ? what : detail;
            curve.style = variant;
        }
        return curve;
    }

    /// Colour goes along a family's index, so dashes tell everything else.
    Curve styledMember(Curve curve, const FoundSeries& found, const std::string& who, const std::string& detail) {
        constexpr std::size_t mostListed = 3;
        const bool namesRun = selection_.order.size() > 1 && spec_.run.empty();
        std::vector<std::string> words;
        if (namesRun) words.push_back(who);
        if (!detail.empty()) words.push_back(detail);
        curve.styleLabel = joined(words, " \u00b7 ");
        curve.style = memo_.variants.try_emplace(curve.styleLabel, memo_.variants.size()).first->second;
        words.insert(words.begin(), curve.member = found.member);
        curve.label = joined(words, " \u00b7 ");
        const std::size_t rank = members_.at(found.member);
        const std::size_t last = members_.size() - 1;
        const bool isOrdered = isDigit(members_.begin()->first.front()) && last > 0;
        curve.color = rank % paletteSize;
        if (isOrdered || last >= paletteSize) curve.shade = static_cast<double>(rank) / static_cast<double>(last);
        // A few members spell out a ramp.
        if (!isOrdered || rank == last || (rank % (last / mostListed + 1) == 0 && last - rank > last / mostListed / 2))
            curve.legendLabel = found.member;
        return curve;
    }

    std::optional<double> startOfLastSteps() {
        std::int64_t newest = std::numeric_limits<std::int64_t>::min();
        const bool isGlobal = parts_.xAxis() == "global-step";
        std::pair<const ChartPart*, const ScalarSeries*> leader;
        for (const auto& part : memo_.parts) {
            for (const FoundSeries& found : part->found) {
                const Point last = currentPoints(found.series).back();
                const auto step = isGlobal ? static_cast<std::int64_t>(std::min(positionOf(last), 0x1p62)) : last.step;
                if (step > newest)
                    std::tie(newest, leader.first, leader.second) = std::tuple(step, part.get(), &found.series);
            }
        }
        if (leader.first == nullptr || newest < 0) return std::nullopt;
        const std::int64_t first = newest - static_cast<std::int64_t>(inputs_.options.lastSteps);
        if (isGlobal) return static_cast<double>(first);
        ChartPart scratch{leader.first->run};
        return parts_.tracesFor(scratch).xOf({.step = first}, *leader.second);
    }

    /// A curve for each attempt, the newest last. That one is left out where it is part of a mean.
    void addAttempts(ChartPart& part, std::size_t index, const Curve& look, const SharedList<Curve>& earlier,
                     bool isInMean) {
        const FoundSeries& found = part.found[index];
        const TimelinePtr& timeline = found.series.timeline;
        const std::size_t count = timeline ? timeline->attempts.size() : 1;
        for (std::size_t attempt = 0; attempt + (isInMean ? 1 : 0) < count; ++attempt) {
            Curve curve = look;
            curve.isFaint = attempt + 1 < count;
            if (count > 1) curve.label += fmt::format(" \u00b7 attempt {}", attempt + 1);
            const Points& points = timeline ? timeline->attempts[attempt].points : found.series.points;
            const std::size_t position = part.curves.size();
            lines_.set(curve, parts_.shownTrace(part, found, points),
                       position < earlier.size() ? earlier[position] : Curve{});
            part.undrawn.add(curve.raw.undrawn());
            if (timeline && inputs_.options.showSuperseded && !curve.isFaint)
                curve.superseded = lines_.raw(parts_.shownTrace(part, found, timeline->superseded));
            part.curves.add(std::move(curve));
            part.origins.push_back({index, attempt});
        }
        if (!timeline) return;
        if (!inputs_.options.showSuperseded) part.superseded += timeline->superseded.size();
        for (const Point& resume : timeline->attempts.back().resumes) {
            const auto x = parts_.tracesFor(part).xOf({.step = resume.step, .place = placeOf(resume)}, found.series);
            if (x && std::isfinite(*x)) part.resumes.push_back({*x, "resumed", false, look.color, look.shade});
        }
    }

    void addMeanOfWorkers(ChartPart& part, const std::vector<std::size_t>& bundle, const Curve& look,
                          const std::vector<ChartMemo::Group>& earlier) {
        part.rising.resize(part.found.size());
        std::vector<GroupMember> members;
        for (const std::size_t i : bundle) {
            part.rising[i] = {parts_.shownTrace(part, part.found[i], currentPoints(part.found[i].series)), part.cache};
            members.push_back({&part, i});
        }
        const std::size_t position = part.workerMeans.size();
        const auto& mean = part.workerMeans.emplace_back(drawnGroup(
            look, members, lines_, position < earlier.size() ? &earlier[position] : nullptr, SpreadKind::MinToMax));
        part.curves.add(mean.curve);
        part.origins.push_back({bundle.front(), 0});
        part.undrawn.add(mean.curve->raw.undrawn());
        if (std::ranges::any_of(mean.curve->group->pieces, &GroupPiece::hasNaN))
            part.notes.insert("a worker's NaN is left out of the mean");
    }

    void addGroups(ChartData& data, ChartPart& sum) {
        for (const std::vector<GroupMember>& members : groupsIn(memo_)) {
            const std::size_t index = memo_.groups.size();
            const ChartMemo::Group* earlier =
                previous_ != nullptr && index < previous_->groups.size() ? &previous_->groups[index] : nullptr;
            const bool unchanged = parts_.keepsLooks() && earlier != nullptr && earlier->members == tracesOf(members);
            const GroupMember& first = members.front();
            memo_.groups.push_back(unchanged ? *earlier
                                             : drawnGroup(styledCurve(*first.part->run, first.found()), members, lines_,
                                                          earlier, inputs_.options.spread));
            const Curve& curve = *memo_.groups.back().curve;
            data.curves.add(memo_.groups.back().curve);
            sum.undrawn.add(curve.raw.undrawn());
            if (curve.group->thinned) sum.notes.insert("groups are computed at an even sample of x");
            if (std::ranges::any_of(curve.group->pieces, &GroupPiece::hasNaN))
                sum.notes.insert("NaN values are left out of their groups");
        }
    }

    std::string stepTitle(bool twoCounters) const {
        if (!twoCounters) return "step";
        return parts_.xAxis() == "step" ? "step within mode" : "global step";
    }

    void describeAxes(ChartData& data) {
        std::size_t found = 0;
        std::size_t byEpoch = 0;
        bool twoCounters = false;
        for (const auto& part : memo_.parts) {
            if (!spec_.run.empty() && found == 0 && !part->found.empty()) {
                data.runInTitle = labelInTitle(selection_, *memo_.labels, *part->run, selection_.grouped);
                data.title += " \u00b7 " + data.runInTitle->whole;
            }
            for (const FoundSeries& any : part->found) {
                if (!any.member.empty()) members_[any.member];
            }
            found += part->found.size();
            byEpoch += part->byEpoch;
            twoCounters = twoCounters || part->twoCounters;
            severalWorkers_ = severalWorkers_ || part->severalWorkers;
        }
        std::size_t rank = 0;
        for (auto& [member, own] : members_) own = rank++;
        const std::string& xAxis = parts_.xAxis();
        data.xTitle = data.xUnit = xAxis;
        const bool epochs = byEpoch > 0 && byEpoch == found;
        if (xAxis == "epoch" || (epochs && xAxis != "index")) data.xKind = TickKind::Epochs;
        if (xAxis == "step" || xAxis == "global-step") {
            data.xUnit = epochs ? "epochs" : "steps";
            data.xTitle = epochs ? "epoch" : stepTitle(twoCounters);
            mixedSteps_ = byEpoch > 0 && !epochs;
        } else if (xAxis == "steps-since-start") {
            data.xTitle = epochs ? "epochs since the run began" : "steps since the run began";
            data.xUnit = epochs ? "epochs-since-start" : xAxis;
            mixedSteps_ = byEpoch > 0 && !epochs;
        } else if (xAxis == "percent-of-run") {
            data.xTitle = "percent of the run";
            data.xKind = TickKind::Real;
        } else if (xAxis == "time" || xAxis == "active-time") {
            data.xTitle = xAxis == "time" ? "time since the run began" : "active time, without pauses";
            data.xKind = TickKind::Duration;
        } else if (xAxis == "index") {
            data.xTitle = "point index";
        } else if (xAxis != "epoch") {
            data.xKind = TickKind::Real;
        }
        for (const CurveSpec& curve : spec_.curves) {
            std::string& title = curve.rightAxis ? data.rightTitle : data.yTitle;
            title += (title.empty() ? "" : ", ") + curve.title();
        }
        if (selection_.baseline) data.title += " \u2212 " + selection_.runs[*selection_.baseline].label;
        if (selection_.baseline) data.yTitle = "difference in " + data.yTitle;
        data.isOfGroups = selection_.grouped;
    }

    void place(const Mark& mark, ChartPart& part) {
        for (const FoundSeries& found : part.found) {
            const SeriesId& id = found.series.id;
            const bool concerns =
                (mark.metric.empty() || mark.metric == id.metric || mark.metric == spec_.curves[found.curve].metric) &&
                mark.mode.value_or(id.mode) == id.mode;
            const auto x = concerns ? parts_.tracesFor(part).xOf(mark, found.series) : std::nullopt;
            if (!x || !std::isfinite(*x)) continue;
            const Curve look = styledCurve(*part.run, found);
            part.marks.push_back(
                {*x, mark.label, mark.alarming, look.color, look.shade, mark.isSymptom ? mark.run : RunId()});
            return;
        }
    }

    void noteUndrawn(ChartData& data, const ChartPart& sum) const {
        std::vector<std::string> parts;
        const auto add = [&](std::size_t count, const std::string& what) {
            if (count > 0) parts.push_back(withCommas(count) + " " + what);
        };
        add(sum.undrawn.nans, "NaN");
        add(sum.undrawn.infinities, "infinite");
        add(sum.undrawn.nonPositive, "\u2264 0 on a log axis");
        add(sum.undrawn.withoutX, "without " + (data.xKind == TickKind::Duration ? "time" : parts_.xAxis()));
        add(sum.superseded, "superseded by a resume");
        add(sum.outsideBaseline, "outside the baseline");
        if (!parts.empty()) data.notes.push_back("Not drawn: " + joined(parts, ", "));
        if (memo_.runsLeftOut > 0)
            data.notes.push_back(fmt::format("Not drawn: {} after the first {}",
                                             counted(memo_.runsLeftOut, selection_.grouped ? "group" : "run"),
                                             mostRunsOfFamily));
        data.notes.insert(data.notes.end(), sum.notes.begin(), sum.notes.end());
    }

    const ChartSpec& spec_;
    const ChartInputs& inputs_;
    const Selection& selection_;
    const ChartMemo* previous_;
    const std::stop_token& stop_;
    ChartMemo memo_;
    ChartParts parts_;
    CurveLines lines_;
    std::map<std::string_view, std::size_t, NaturalOrder> members_;  ///< With their ranks.
    bool severalWorkers_ = false, mixedSteps_ = false;
};

}  // namespace

ChartData chartDataOf(const ChartSpec& spec, const ChartInputs& inputs, const ChartData* previous,
                      const std::stop_token& stop) {
    ChartInputs own = inputs;
    own.options = optionsFor(spec, inputs.options);
    return ChartBuilder(spec, own, own.options.xAxis, previous != nullptr ? previous->memo.get() : nullptr, stop)
        .build();
}

}  // namespace trialview
