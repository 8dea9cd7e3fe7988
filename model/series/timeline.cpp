#include "model/series/timeline.h"

#include <array>

#include "model/series/placing.h"
#include "model/series/step_lookup.h"
#include "model/series/stretches.h"

namespace trialview {
namespace {

constexpr std::array<std::string_view, 6> readingNames{"plain",    "resumed",  "attempts",
                                                       "parallel", "wrapping", "unstepped"};

/// Follows the stretches of a series, and sorts its points into attempts and superseded ones.
class TimelineBuilder {
public:
    TimelineBuilder(const Points& points, Timeline& timeline)
        : written_(points), points_(points), timeline_(timeline) {}

    void build(std::optional<Reading> chosen, BlockMemo* memo) {
        const std::vector<Stretch> stretches = stretchesOf(written_, timeline_.evidence, chosen);
        timeline_.wraps = std::ranges::find(stretches, Turn::Wraps, &Stretch::turn) != stretches.end();
        attempts_.emplace_back();
        for (const Stretch& stretch : stretches) add(stretch, !chosen);
        if (chosen.value_or(Reading::Resumed) == Reading::Resumed) applyLastPurge();
        timeline_.spreads = chosen != Reading::Plain && (chosen == Reading::Unstepped || stepsAreShared(stretches));
        timeline_.reading = chosen.value_or(weightiestReading());

        const Placing placing = placingFor(chosen);
        timeline_.spreads = timeline_.spreads && placing != Placing::AtEpoch;
        const Points all =
            timeline_.wraps || placing != Placing::AtStep ? placed(written_, laps_, placing, memo) : written_;
        const IndexedPoints indexed(all);
        for (const Attempt& attempt : attempts_) {
            Timeline::Attempt& shown =
                timeline_.attempts.emplace_back(Timeline::Attempt{pointsIn(all, attempt.kept, memo)});
            for (const std::size_t index : attempt.resumes) shown.resumes.push_back(indexed[index]);
            timeline_.attemptBegins.push_back(attempt.kept.front().begin);
        }
        std::ranges::sort(superseded_, {}, &Lap::begin);
        timeline_.superseded = pointsIn(all, superseded_, memo);
    }

private:
    struct Attempt {
        std::vector<Lap> kept;
        std::vector<std::size_t> resumes;
    };

    double stepAt(std::size_t index) const { return static_cast<double>(points_.stepAt(index)); }

    Placing placingFor(std::optional<Reading> chosen) const {
        const bool byEpochs = timeline_.evidence.stepsAreEpochs;
        if (byEpochs && chosen != Reading::Plain && hasPartialEpochs(written_)) return Placing::AtEpoch;
        if (!timeline_.spreads) return Placing::AtStep;
        return byEpochs ? Placing::SpreadInEpoch : Placing::Spread;
    }

    void add(const Stretch& stretch, bool mayTakeUpOlder) {
        if (stretch.turn == Turn::BeginsAgain) attempts_.emplace_back();
        const bool startsLater = stretch.start != nullptr && stretch.begin > 0 && stretch.turn != Turn::BeginsAgain;
        const bool tookUpOlder =
            mayTakeUpOlder && startsLater && stretch.turn == Turn::GoesOn && takeUpOlderAttempt(stretch);
        const bool resumes = stretch.turn == Turn::Resumes || tookUpOlder;
        if (resumes) {
            Point from = points_[stretch.begin];
            if (stretch.start != nullptr)
                from.step = std::min(from.step, stretch.start->purgedFrom.value_or(from.step));
            supersede(from);
            resumed_ = true;
        }
        Attempt& attempt = attempts_.back();
        // An evaluator may open a file for each of its points.
        const bool isSubstantial = stretch.end - stretch.begin > 1 && timeline_.evidence.startsAreKnown;
        if (resumes || (startsLater && isSubstantial)) attempt.resumes.push_back(stretch.begin);
        laps_.push_back(
            {stretch.begin, stretch.end, attempt.kept.empty() ? 0 : shiftAfter(attempt.kept.back(), stretch)});
        attempt.kept.push_back(laps_.back());
    }

    double shiftAfter(const Lap& last, const Stretch& stretch) const {
        const double back = stepAt(last.end - 1) - stepAt(stretch.begin);
        const bool wraps =
            stretch.turn == Turn::Wraps || (stretch.turn == Turn::Resumes && timeline_.wraps && back >= 0);
        return wraps ? last.shift + back + std::max(1.0, lastStride(points_, last.begin, last.end)) : last.shift;
    }

    /// After an aborted relaunch, a job is often resumed from the checkpoint of the attempt before.
    bool takeUpOlderAttempt(const Stretch& stretch) {
        const double step = stepAt(stretch.begin);
        const auto reaches = [&](const Attempt& attempt) {
            const Lap& last = attempt.kept.back();
            const double stride =
                std::max(lastStride(points_, last.begin, last.end), firstStride(points_, stretch.begin, stretch.end));
            return step <= stepAt(last.end - 1) + 2 * std::max(stride, 1.0);
        };
        const auto found = std::find_if(attempts_.rbegin(), attempts_.rend(), reaches);
        if (timeline_.wraps || found == attempts_.rbegin() || found == attempts_.rend()) return false;
        std::rotate(attempts_.rbegin(), found, found + 1);
        return true;
    }

    /// Takes from the newest attempt what is not before `from`.
    void supersede(const Point& from) {
        const auto isLost = [&](std::size_t index) {
            const Point point = points_[index];
            const bool epochsDecide = timeline_.wraps && (point.epoch < from.epoch || point.epoch > from.epoch);
            return epochsDecide ? point.epoch > from.epoch : point.step >= from.step;
        };
        Attempt& attempt = attempts_.back();
        for (std::size_t i = attempt.kept.size(); i-- > 0;) {
            Lap& lap = attempt.kept[i];
            const std::size_t lost = firstIndexWhere(lap.begin, lap.end, isLost);
            if (lost == lap.end) break;
            superseded_.push_back({lost, lap.end});
            lap.end = lost;
            if (lap.end == lap.begin) attempt.kept.erase(attempt.kept.begin() + static_cast<std::ptrdiff_t>(i));
        }
        std::erase_if(attempt.resumes, isLost);
    }

    /// A purge by a start that has not written this series yet. It never takes a whole line.
    void applyLastPurge() {
        const std::vector<Start>& starts = timeline_.evidence.starts;
        if (starts.empty() || starts.back().index < points_.size() || timeline_.wraps) return;
        const std::optional<std::int64_t> step = starts.back().purgedFrom;
        if (!step || points_.stepAt(attempts_.back().kept.front().begin) >= *step) return;
        supersede({.step = *step});
        resumed_ = resumed_ || !superseded_.empty();
    }

    bool stepsAreShared(const std::vector<Stretch>& stretches) const {
        std::size_t standing = 0, position = 0;
        for (const BlockPtr& block : written_.blocks()) {
            standing += block->standing + (position > 0 && stands(position) ? 1 : 0);
            position += block->size;
        }
        for (const Stretch& stretch : stretches)
            standing -= stretch.turn != Turn::GoesOn && stands(stretch.begin) ? 1 : 0;
        return standing > 0 && (standing + 1 == points_.size() || (standing > 2 && 2 * standing + 1 >= points_.size()));
    }

    bool stands(std::size_t index) const { return points_.stepAt(index) == points_.stepAt(index - 1); }

    Reading weightiestReading() const {
        if (timeline_.wraps) return Reading::Wrapping;
        if (attempts_.size() > 1) return Reading::Attempts;
        if (resumed_) return Reading::Resumed;
        if (timeline_.evidence.hasOtherWorkers) return Reading::Parallel;
        return timeline_.spreads ? Reading::Unstepped : Reading::Plain;
    }

    const Points& written_;
    IndexedPoints points_;
    Timeline& timeline_;
    std::vector<Attempt> attempts_;
    std::vector<Lap> laps_, superseded_;
    bool resumed_ = false;
};

}  // namespace

std::string_view readingName(Reading reading) { return readingNames[static_cast<std::size_t>(reading)]; }

std::optional<Reading> readingNamed(std::string_view name) {
    const auto* found = std::ranges::find(readingNames, name);
    return found != readingNames.end() ? std::optional(static_cast<Reading>(found - readingNames.begin()))
                                       : std::nullopt;
}

bool risesAsWritten(const Points& points, bool stepsAreEpochs) {
    return points.stepsRise() && !(stepsAreEpochs && hasPartialEpochs(points));
}

TimelinePtr timelineOf(const Points& points, StepEvidence evidence, std::optional<Reading> chosen, BlockMemo* memo) {
    const bool isPlain = !chosen && evidence.starts.empty() && !evidence.hasOtherWorkers &&
                         risesAsWritten(points, evidence.stepsAreEpochs);
    if (isPlain || points.empty()) return nullptr;
    auto timeline = std::make_shared<Timeline>();
    timeline->evidence = std::move(evidence);
    timeline->isCorrected = chosen.has_value();
    TimelineBuilder(points, *timeline).build(chosen, memo);
    return timeline;
}

}  // namespace trialview
