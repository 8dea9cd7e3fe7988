#include "readers/formats/console/log_points.h"

#include <map>
#include <set>

#include "model/naming/roles.h"
#include "model/series/repeats.h"
#include "readers/formats/console/short_text.h"

namespace trialview {
namespace {

/// Before the worker, it keeps tracks of one name in several tiers apart.
std::string_view markOf(LogPoints::Tier tier) {
    constexpr std::array<std::string_view, 3> marks{"", "bar ", "uncounted "};
    return marks[static_cast<std::size_t>(tier)];
}

inline bool isTrackOf(const TrackKey& key, const LogField& field, std::string_view worker) {
    return isSameShortText(key.name, field.key) && key.mode == field.mode && key.worker == worker;
}

}  // namespace

LogPoints::TrackId LogPoints::trackFor(ContentBuilder& builder, const LogField& field, std::string_view worker,
                                       Tier tier) {
    const TrackId id = builder.scalarTrack(field.key, std::string(markOf(tier)).append(worker), field.mode);
    if (id >= tracks_.size()) tracks_.resize(id + 1);
    tracks_[id].standing.tier = tier;
    return id;
}

double LogPoints::converted(TrackId track, double value, const PrintedUnit& unit) {
    if (track >= units_.size()) units_.resize(track + 1);
    PrintedUnit& first = units_[track];
    if (first.kind == PrintedUnit::Kind::None) first = unit;
    if (first.kind != unit.kind) return value;
    // By a whole factor either way, so that 250 ms are exactly 0.25 s.
    return unit.size >= first.size ? value * (unit.size / first.size) : value / (first.size / unit.size);
}

void LogPoints::prove(TrackId track) {
    Standing& standing = tracks_[track].standing;
    standing.isProven = true;
    bestTier_ = std::min(bestTier_.value_or(standing.tier), standing.tier);
}

void LogPoints::addUncounted(ContentBuilder& builder, TrackId track, double value, bool isOfCurve) {
    constexpr std::int64_t fewest = 5;
    const TrackState& state = tracks_[track];
    const std::int64_t step = state.count > 0 ? state.lastStep + 1 : 0;
    hasUncountedCurve_ = hasUncountedCurve_ || isOfCurve;
    if (hasUncountedCurve_ && step + 1 >= fewest && state.lastBits != std::bit_cast<std::uint64_t>(value)) prove(track);
    add(builder, track, value, {step, notANumber, LogMoment::Origin::LatestStep});
}

bool LogPoints::addAfterBar(ContentBuilder& builder, TrackId track, double value, std::int64_t epoch) {
    TrackState& state = tracks_[track];
    if (state.standing.followsBars ? contradicts(track, epoch, value) : state.count > 1) return false;
    // As in any log, what was measured before training began has no place.
    if (!std::exchange(state.standing.followsBars, true) && state.count == 1) {
        builder.flush();
        builder.track(track).points = {};
        state = {state.standing};
    }
    prove(track);
    add(builder, track, value, LogMoment::atEpoch(epoch));
    return true;
}

void LogPoints::add(ContentBuilder& builder, TrackId id, double value, const LogMoment& moment) {
    TrackState& state = tracks_[id];
    ScalarTrack& track = builder.track(id);
    const bool isNew = state.count++ == 0;
    const bool byEpoch = moment.origin == LogMoment::Origin::Epoch;
    track.stepIsBorrowed = (isNew || track.stepIsBorrowed) && moment.origin != LogMoment::Origin::PrintedStep;
    track.epochOffset = (isNew || track.epochOffset) && byEpoch ? std::optional(0) : std::nullopt;
    track.repeatsAreReal = track.repeatsAreReal || moment.sharesStep;

    // Lines printed twice are common enough to be folded here, before they cost memory.
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto epochBits = std::bit_cast<std::uint64_t>(moment.epoch);
    const bool repeats = state.lastStep == moment.step && state.lastBits == bits && state.lastEpochBits == epochBits;
    // Where most points share their step, another kind of line with the same value is one more of them.
    const bool isOneOfMany = track.repeatsAreReal && track.stepIsBorrowed && state.pointsStacked * 2 > state.count;
    if (!isNew && repeats && !moment.sharesStep && !isOneOfMany) return;
    state.pointsStacked += !isNew && moment.step == state.lastStep && state.lastEpochBits == epochBits ? 1 : 0;
    if (isNew || moment.step >= state.highestStep) {
        state.highestStep = moment.step;
    } else if (std::has_single_bit(++state.pointsBehind)) {
        revisits_.emplace_back(id, moment.step);
    }
    state.lastStep = moment.step;
    state.lastBits = bits;
    state.lastEpochBits = epochBits;
    builder.add(id, moment.step, value, moment.epoch);
}

[[gnu::flatten]] void LogPoints::add(ContentBuilder& builder, const std::vector<LogField>& values,
                                     std::string_view worker, const LogMoment& moment, bool mayBeEstimators) {
    for (const LogField& field : values) {
        TrackId id = tracks_.empty() ? 0 : tracks_[last_].next;
        if (tracks_.empty() || !isTrackOf(builder.track(id).key, field, worker)) id = trackFor(builder, field, worker);
        tracks_[last_].next = id;
        last_ = id;
        Standing& standing = tracks_[id].standing;
        standing.isCounted = standing.isProven = true;
        bestTier_ = Tier::Records;
        standing.mayBeEstimators = standing.mayBeEstimators || mayBeEstimators;
        add(builder, id, field.value, moment);
    }
}

bool LogPoints::isShown(TrackId track) const {
    const Standing& standing = tracks_[track].standing;
    return standing.isProven &&
           (standing.tier == bestTier_ || (standing.followsBars && bestTier_ == Tier::FinishedBars));
}

bool LogPoints::contradicts(TrackId track, std::int64_t step, double value) const {
    const TrackState& state = tracks_[track];
    return state.count > 0 && state.lastStep == step && state.lastBits != std::bit_cast<std::uint64_t>(value);
}

bool LogPoints::holdsSeveralStarts(ContentBuilder& builder) const {
    return std::ranges::any_of(revisits_, [&](const auto& revisit) {
        const auto [track, step] = revisit;
        const ValuesAtStep values = valuesAt(builder.track(track).points, step);
        const bool isCopy = values.count > 1 && !values.differ;
        return isShown(track) && !isCopy;
    });
}

std::vector<std::string> LogPoints::assumptions(ContentBuilder& builder) const {
    std::set<std::string_view> shown;
    bool isNumberedByLines = false;
    for (TrackId id = 0; id < tracks_.size(); ++id) {
        if (!isShown(id)) continue;
        shown.insert(builder.track(id).key.name);
        isNumberedByLines =
            isNumberedByLines || (tracks_[id].standing.tier == Tier::Uncounted && !tracks_[id].standing.followsBars);
    }
    if (isNumberedByLines) return {"no counter, so lines are numbered from 0"};
    std::size_t early = 0;
    for (TrackId id = 0; hasProven() && id < tracks_.size(); ++id) {
        if (tracks_[id].standing.tier == Tier::Uncounted && shown.contains(builder.track(id).key.name))
            early += tracks_[id].count;
    }
    std::vector<std::string> made;
    if (early > 0) made.push_back("left out " + counted(early, "value") + " printed before the first counter");
    for (TrackId id = 0; id < tracks_.size(); ++id) {
        // That may be as printed, or show that a counter, a rank or a mode was missed.
        const TrackState& state = tracks_[id];
        const std::string& name = builder.track(id).key.name;
        if (!isShown(id) || state.pointsStacked < 2 || state.pointsStacked * 3 < state.count || !namesMeasure(name))
            continue;
        made.push_back("'" + name + "' has several values at one step");
        break;
    }
    return made;
}

void LogPoints::keepBatchesApart(ContentBuilder& builder) const {
    const auto workerOf = [&](TrackId id) {
        return std::string_view(builder.track(id).key.worker).substr(markOf(tracks_[id].standing.tier).size());
    };
    std::map<std::pair<std::string_view, std::string_view>, TrackId> trained;
    for (TrackId id = 0; id < tracks_.size(); ++id) {
        const TrackKey& key = builder.track(id).key;
        if (key.mode == Mode::Train && isShown(id)) trained[{key.name, workerOf(id)}] = id;
    }
    for (TrackId id = 0; id < tracks_.size() && !trained.empty(); ++id) {
        TrackKey& key = builder.track(id).key;
        const auto twin = trained.find({key.name, workerOf(id)});
        if (key.mode != Mode::Global || twin == trained.end() || splitModeMarker(key.name).mode != Mode::Global)
            continue;
        if (builder.track(id).stepIsBorrowed != builder.track(twin->second).stepIsBorrowed ||
            tracks_[id].standing.tier != tracks_[twin->second].standing.tier ||
            hasOnePointAStep(id) != hasOnePointAStep(twin->second))
            key.fixedMode = Mode::Global;
    }
}

void LogPoints::finish(ContentBuilder& builder, bool isEstimators) const {
    builder.flush();
    if (!isEstimators) keepBatchesApart(builder);
    const bool ranAgain = holdsSeveralStarts(builder);
    // A printed result is of the whole epoch, and a bar's value of that name only of its last batch.
    std::set<std::pair<std::string, Mode>> printed;
    for (TrackId id = 0; id < tracks_.size(); ++id) {
        if (tracks_[id].standing.followsBars) printed.emplace(builder.track(id).key.name, builder.track(id).key.mode);
    }
    for (TrackId id = 0; id < tracks_.size(); ++id) {
        ScalarTrack& track = builder.track(id);
        const Standing& standing = tracks_[id].standing;
        if (!isShown(id) || (standing.tier == Tier::FinishedBars && printed.contains({track.key.name, track.key.mode})))
            track.points = {};
        track.repeatsAreReal = track.repeatsAreReal || (ranAgain && tracks_[id].pointsBehind > 0);
        track.key.worker.erase(0, markOf(standing.tier).size());
        const bool unmarked = track.key.mode == Mode::Global && splitModeMarker(track.key.name).mode == Mode::Global;
        if (isEstimators && standing.mayBeEstimators && unmarked) track.key.mode = Mode::Train;
    }
}

}  // namespace trialview
