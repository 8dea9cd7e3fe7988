#include "readers/formats/records/record_points.h"

#include "model/series/repeats.h"
#include "readers/kit/conventions.h"

namespace trialview {
namespace {

constexpr std::size_t mostLabels = 256;
constexpr std::size_t longestLabel = 80;

/// A key whose number names a part of the job, and measures nothing.
bool numbersParts(std::string_view key) {
    return isOneOf(key, {"fold", "seed", "run", "run_id", "trial", "rank", "client", "client_id"});
}

bool mayTellApart(std::string_view text) {
    const bool isMoment = !text.empty() && isDigit(text.front()) && contains(text, ":");
    return !isMissingCell(text) && text.size() <= longestLabel && !isMoment && !isOneOf(text, {"true", "false"});
}

}  // namespace

Counter RecordPoints::counterOf(std::string_view key) const {
    if (setup_.plan.axis == RecordPlan::Axis::LooseCounter && key == setup_.plan.key)
        return looseCounterNamed(key).kind;
    if (setup_.lessons.noCounters.contains(key)) return Counter::None;
    return setup_.lessons.batchCounters.contains(key) ? Counter::Iteration : counterNamed(key);
}

std::size_t RecordPoints::keyNamed(std::string_view name) {
    if (const auto known = keyPositions_.find(name); known != keyPositions_.end()) return known->second;
    const bool inJson = setup_.source == Source::Json;
    Key key{std::string(name), counterOf(name)};
    key.isTime = isOneOf(name, {"wall_time", "timestamp", "_timestamp", "Wall time"});
    key.isPlainCounter = isOneOf(name, {"step", "epoch"}) || (inJson && (isStepWord(name) || name == "_step"));
    key.isMode = isModeHeading(name) || isOneOf(name, {"set", "subset", "dataset", "type"});
    key.isName = isNameHeading(name);
    key.isValue = isValueHeading(name);
    key.isLabel = setup_.lessons.labels.contains(name) && !setup_.lessons.noLabels.contains(name);
    key.mayBeLabel = numbersParts(name);
    key.mayCountBatches =
        key.counter == Counter::None &&
        isOneOf(name, {"batch", "batches", "batch_idx", "batch_id", "batch_num", "minibatch", "steps", "itr", "it"});
    // pandas writes its index as a first column with no name.
    key.isIgnored = name.empty() || name.starts_with("Unnamed: ") || key.isPlainCounter ||
                    (key.isTime && (inJson || name == "Wall time")) || (inJson && isModeHeading(name));
    key.isOnlyValue =
        key.counter == Counter::None && !key.isTime && !key.isValue && !key.mayBeLabel && !key.mayCountBatches;
    keys_.push_back(std::move(key));
    return keyPositions_[std::string(name)] = keys_.size() - 1;
}

void RecordPoints::useKeys(Fields fields) {
    if (slots_.size() < fields.size()) slots_.resize(fields.size(), none);
    for (std::size_t i = 0; i < fields.size(); ++i) {
        if (slots_[i] == none || keyAt(i).name != fields[i].key) slots_[i] = keyNamed(fields[i].key);
    }
}

inline std::optional<double> RecordPoints::numberIn(const JsonField& field) const {
    if (field.isNumber) return field.number;
    return setup_.source == Source::Json ? wrappedNumberOf(field) : std::nullopt;
}

void RecordPoints::learn(std::set<std::string, std::less<>>& lesson, const std::string& key) {
    // Each lesson costs a pass over the file.
    constexpr std::size_t mostLessons = 8;
    if (lesson.size() < mostLessons && lesson.insert(key).second) mustRestart_ = true;
}

RecordPoints::Head RecordPoints::readHead(Fields fields) {
    Head head;
    label_.clear();
    for (std::size_t i = 0; i < fields.size(); ++i) {
        Key& key = keyAt(i);
        if (key.isOnlyValue && fields[i].isNumber) continue;
        const auto number = numberIn(fields[i]);
        if (!number) {
            if (fields[i].text.empty()) continue;
            if (key.isName && head.nameAt == none && std::ranges::any_of(fields, isValueHeading, &JsonField::key)) {
                head.nameAt = i;
            } else {
                noteText(key, fields[i].text, head);
            }
        } else if (key.counter != Counter::None) {
            noteCounter(fields, i, *number, head);
        } else if (key.isTime) {
            // In a table, such a column is as often the time since the start.
            constexpr double year2001 = 1e9;
            if (setup_.source == Source::Json || *number > year2001) head.time = secondsOf(*number);
        } else if (key.mayCountBatches) {
            if (std::exchange(key.lastCount, *number) < *number && wholeNumber(*number)) key.changedAt = records_;
        } else if (key.isValue) {
            head.valueAt = i;
        } else if (key.mayBeLabel && wholeNumber(*number)) {
            noteText(key, fmt::format("{} {}", key.name, *number), head);
        }
    }
    return head;
}

void RecordPoints::noteCounter(Fields fields, std::size_t position, double count, Head& head) {
    Key& key = keyAt(position);
    if (key.counter == Counter::Epoch) {
        if (head.epochAt != none && !key.isPlainCounter) return;
        head.epochAt = position;
        head.epoch = count;
        return;
    }
    if (!wholeNumber(count)) return;
    key.hasMoved = key.hasMoved || (!std::isnan(key.lastCount) && count != key.lastCount);
    key.lastCount = count;
    if (head.stepAt == none) {
        head.stepAt = position;
        return;
    }
    const auto rank = [&](std::size_t at) { return std::pair(keyAt(at).counter, keyAt(at).isPlainCounter); };
    const std::size_t loser = rank(position) > rank(head.stepAt) ? std::exchange(head.stepAt, position) : position;
    keyAt(loser).lostTo = slots_[head.stepAt];
    // A counter that only some records have would mix two axes, and one that stands still is a setting.
    const Key& winner = keyAt(head.stepAt);
    const bool isSetting = winner.counter == Counter::Timesteps && !winner.hasMoved && keyAt(loser).hasMoved;
    if (keyAt(loser).hasCounted || isSetting) learn(setup_.lessons.noCounters, std::string(fields[head.stepAt].key));
}

void RecordPoints::noteText(Key& key, std::string_view text, Head& head) {
    if (!mayTellApart(text)) return;
    if (key.isMode || key.isLabel) {
        if (const auto mode = modeOfWord(text)) {
            head.mode = *mode;
            key.text = text;
            return;
        }
        if (isModeHeading(key.name)) head.mode = splitModeMarker(text).mode;
    }
    if (key.isLabel) {
        label_.append(label_.empty() ? "" : ", ").append(validUtf8(text));
    } else if (text != key.text) {
        if (!key.text.empty()) key.changedAt = records_;
        ++key.textChanges;
        key.text = text;
    }
}

std::int64_t RecordPoints::evaluationStep(Head& head, std::int64_t count, bool mayRestart) {
    std::optional<Evaluation>& before = evaluations_[static_cast<std::size_t>(head.mode)];
    if (trainingStep_ && setup_.lessons.evaluationCountStands) {
        head.hasOwnStep = false;
        return *trainingStep_;
    }
    if (trainingStep_) {
        const bool stands =
            before ? count == before->count && *trainingStep_ > before->trainingStep && count != *trainingStep_
                   : mayRestart && counts_.hasPassed(head.epoch, count);
        if (stands) setup_.lessons.evaluationCountStands = mustRestart_ = true;
        before = Evaluation{count, *trainingStep_};
    }
    return mayRestart ? counts_.otherStep(head.epoch, count) : count;
}

bool RecordPoints::place(Fields fields, Head& head) {
    if (head.stepAt != none) {
        Key& key = keyAt(head.stepAt);
        if (key.lostTo != none) learn(setup_.lessons.noCounters, keys_[key.lostTo].name);
        key.hasCounted = head.hasOwnStep = true;
        // A double has too few digits for some steps.
        const std::string_view text = fields[head.stepAt].text;
        const auto exact = std::abs(key.lastCount) >= 0x1p53 ? parseInteger(text) : std::nullopt;
        const std::int64_t count = exact.value_or(static_cast<std::int64_t>(key.lastCount));
        const bool mayRestart = key.counter == Counter::Iteration && count >= 0;
        if (head.mode == Mode::Global && head.epochAt == none && key.lastCount == trainingEpoch_ &&
            count < trainingStep_) {
            // MMEngine gives the results of an epoch its number as their `step`.
            head.step = trainingStep_.value_or(0);
            head.epoch = trainingEpoch_;
            head.mode = Mode::Eval;
            head.hasOwnStep = false;
        } else if (head.mode == Mode::Train || head.mode == Mode::Global) {
            if (head.epochAt != none || count < trainingStep_) trainingEpoch_ = head.epoch;
            trainingStep_ = head.step = mayRestart ? counts_.trainingStep(head.epoch, count) : count;
        } else {
            head.step = evaluationStep(head, count, mayRestart);
        }
        latestStep_ = head.step;
    } else if (const auto epoch = wholeNumber(std::floor(head.epoch))) {
        head.step = latestStep_.value_or(*epoch);
    } else if (setup_.plan.axis == RecordPlan::Axis::RowNumber) {
        head.step = static_cast<std::int64_t>(records_);
    } else {
        return false;
    }
    return true;
}

std::size_t RecordPoints::variantOf(Mode mode) {
    const std::size_t label = label_.empty() ? 0 : labels_.try_emplace(label_, labels_.size() + 1).first->second;
    if (label > mostLabels) {
        for (const std::string& key : setup_.lessons.labels) learn(setup_.lessons.noLabels, key);
    }
    return label * allModes.size() + static_cast<std::size_t>(mode);
}

std::size_t RecordPoints::trackOf(std::string_view name, Mode mode, ContentBuilder& builder) {
    const ContentBuilder::TrackId id = builder.scalarTrack(setup_.prefix + validUtf8(name), label_, mode);
    const auto [position, isNew] = trackPositions_.try_emplace(id, tracks_.size());
    if (isNew) tracks_.push_back({id});
    return position->second;
}

void RecordPoints::noteSharedStep(Track& track, std::int64_t step) {
    const bool stands = step == track.lastStep;
    track.sharesSteps = track.sharesSteps || stands;
    if (stands && sharesStepsUnlabelled_) return;
    for (const std::size_t slot : slots_) {
        const Key& key = keys_[slot];
        if (key.mayCountBatches && key.changedAt == records_) {
            if (stands && !track.hasOwnSteps && !latestStep_) learn(setup_.lessons.batchCounters, key.name);
            continue;
        }
        // A label has stood still while the steps rose. A path or a remark has not.
        if (key.changedAt != records_ || (track.hasRisen && key.textChanges > 2)) continue;
        learn(setup_.lessons.labels, key.name);
        if (mustRestart_) return;
    }
    sharesStepsUnlabelled_ = sharesStepsUnlabelled_ || stands;
}

inline void RecordPoints::addPoint(Track& track, double value, const Head& head, ContentBuilder& builder) {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    if (track.lastStep && head.step > *track.lastStep) {
        track.hasRisen = true;
    } else if (track.lastStep && !mustRestart_) {
        noteSharedStep(track, head.step);
        track.differsAtOneStep = track.differsAtOneStep || (head.step == track.lastStep && bits != track.lastBits);
    }
    if (head.step > track.highestStep) {
        track.highestStep = head.step;
    } else if (head.step != track.lastStep && std::has_single_bit(++track.pointsBehind)) {
        revisits_.emplace_back(track.id, head.step);
    }
    track.lastBits = bits;
    track.lastStep = head.step;
    track.hasOwnSteps = track.hasOwnSteps || head.hasOwnStep;
    builder.add(track.id, head.step, value, head.epoch, head.time);
}

bool RecordPoints::add(Fields fields, ContentBuilder& builder) {
    if (mustRestart_) return true;
    if (setup_.source == Source::Json) useKeys(fields);
    Head head = readHead(fields);
    if (!place(fields, head)) return false;

    const std::size_t variant = variantOf(head.mode);
    const bool isLongForm = head.nameAt != none;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        Key& key = keyAt(i);
        if (key.isIgnored || i == head.stepAt || i == head.epochAt) continue;
        const auto value = numberIn(fields[i]);
        if (!value) continue;
        if (isLongForm && i == head.valueAt) {
            const std::size_t track = trackOf(fields[head.nameAt].text, head.mode, builder);
            addPoint(tracks_[track], *value, head, builder);
            continue;
        }
        if (std::exchange(key.variant, variant) != variant) key.track = trackOf(key.name, head.mode, builder);
        // The rows of a long-form table repeat what they have besides the value.
        if (!isLongForm || tracks_[key.track].lastStep != head.step)
            addPoint(tracks_[key.track], *value, head, builder);
    }
    ++records_;
    return true;
}

void RecordPoints::finish(ContentBuilder& builder) const {
    if (setup_.plan.axis == RecordPlan::Axis::RowNumber)
        builder.facts().assumptions = {"no counter, so rows are numbered from 0"};
    if (!revisits_.empty()) builder.flush();
    const bool ranAgain = std::ranges::any_of(revisits_, [&](const auto& revisit) {
        return valuesAt(builder.track(revisit.first).points, revisit.second).differ;
    });
    for (const Track& track : tracks_) {
        ScalarTrack& made = builder.track(track.id);
        if (!latestStep_) made.epochOffset = 0;
        made.repeatsAreReal = track.sharesSteps && !track.hasOwnSteps;
        made.measuresAgain = track.differsAtOneStep || (ranAgain && track.pointsBehind > 0);
    }
}

}  // namespace trialview
