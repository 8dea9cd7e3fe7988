#include "readers/console/log_points.h"

namespace trialview {

void LogPoints::add(ContentBuilder& builder, const std::vector<LogField>& values, std::string_view worker,
                    LogMoment moment, bool mayBeEstimators) {
    for (const LogField& field : values) {
        ContentBuilder::TrackId id = tracks_.empty() ? 0 : tracks_[last_].next;
        const auto fits = [&](const TrackKey& key) {
            return key.name == field.key && key.mode == field.mode && key.worker == worker;
        };
        if (tracks_.empty() || !fits(builder.track(id).key)) id = builder.scalarTrack(field.key, worker, field.mode);
        const bool isNew = id == tracks_.size();
        if (isNew) tracks_.push_back({.mayBeEstimators = mayBeEstimators});
        tracks_[last_].next = id;
        last_ = id;

        ScalarTrack& track = builder.track(id);
        const bool byEpoch = moment.origin == LogMoment::Origin::Epoch;
        track.stepIsBorrowed = (isNew || track.stepIsBorrowed) && moment.origin != LogMoment::Origin::PrintedStep;
        track.epochOffset = (isNew || track.epochOffset) && byEpoch ? std::optional(0) : std::nullopt;

        // Lines printed twice are common enough to be folded here, before they cost memory.
        TrackState& state = tracks_[id];
        const auto bits = std::bit_cast<std::uint64_t>(field.value);
        if (!isNew && state.lastStep == moment.step && state.lastBits == bits) continue;
        state.lastStep = moment.step;
        state.lastBits = bits;
        builder.add(id, moment.step, field.value, moment.epoch);
    }
}

void LogPoints::markAsEstimators(ContentBuilder& builder) const {
    for (ContentBuilder::TrackId id = 0; id < tracks_.size(); ++id) {
        TrackKey& key = builder.track(id).key;
        const bool unmarked = key.mode == Mode::Global && splitModeMarker(key.name).mode == Mode::Global;
        if (tracks_[id].mayBeEstimators && unmarked) key.mode = Mode::Train;
    }
}

}  // namespace trialview
