// Where training is: the headings, counters and passes that give a line its step.
#include "readers/formats/console/worker_records.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Origin = LogMoment::Origin;
using PassCount = LogLessons::PassCount;
using Rank = ShapeMeaning::Rank;
using Special = ShapeMeaning::Special;

}  // namespace

void WorkerRecords::watchKeyedCounts(const ShapedLine& line, ShapeState& state, LogContext& context) const {
    const std::vector<Count>& counts = line.shape.meaning().keyedCounts;
    state.keyedRises.resize(counts.size());
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (!state.keyedRises[i].isShownBy(line.numbers[counts[i].number].value, latestEpoch_)) continue;
        if (context.lessons.risingKeys.insert(counts[i].word).second) context.noteLesson();
        return;
    }
}

// An evaluation is over when, after its results, a line comes that also came while there was none.
void WorkerRecords::followPass(const ShapeMeaning& meaning, ShapeState& state) {
    if (isEvaluation(pass_) && passHasResults_ && state.cameOutsidePass && !state.cameInPass) pass_ = Mode::Global;
    passes_ += isEvaluation(pass_) && !passHasResults_ ? 1 : 0;
    passHasResults_ = isEvaluation(pass_);
    state.cameInPass = state.cameInPass || passHasResults_;
    state.cameOutsidePass = state.cameOutsidePass || (!passHasResults_ && !meaning.evaluates);
}

void WorkerRecords::readHeading(const ShapedLine& line, ShapeState& state, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (!meaning.values.empty() && !meaning.hasCounter()) return;
    const double epoch = epochIn(line);
    if (!std::isnan(epoch)) {
        noteEpoch(line, epoch, context);
        state.wasUsed = !meaning.hasStrayNumber;
    }
    const Count* count = meaning.counts.empty() ? nullptr : &meaning.counts.front();
    if (meaning.loneCount && meaning.loneCount->rank == Rank::Bare && std::isnan(latestEpoch_))
        watchBareEpochs(line, *meaning.loneCount, state, context);
    if (meaning.loneCount && isRisingHeading(line, *meaning.loneCount, state, context)) count = &*meaning.loneCount;
    if (count != nullptr && (count->rank >= Rank::Episode || meaning.loneCount)) {
        const std::int64_t counted = countIn(line, *count);
        // An evaluation counts its batches in the same words as training.
        if (isEvaluation(pass_) && !passHasResults_ && stepsAreReal_ && !meaning.epoch &&
            meaning.announced == Mode::Global && counted < latestStep_)
            return;
        // Behind the records, it is an evaluation's progress or a model's sample text.
        const bool isBehind = ((isEvaluation(meaning.announced) && stepsAreReal_) || trainingRecords_ > 0) &&
                              counted < latestStep_ && !meaning.epoch;
        if (!isBehind) {
            const bool isOfPass = isEvaluation(meaning.announced) && count->total && trainingRecords_ == 0;
            const std::int64_t step = count->rank >= Rank::Job || isOfPass
                                          ? counted
                                          : advance(count->word, counted, totalIn(line, *count), context);
            if (!stepsAreReal_) {
                stepsAreReal_ = state.isBelieved ||
                                (latestStep_ && step > *latestStep_ && (state.changes > 0 || !hasResults_)) ||
                                (count->rank >= Rank::Job && meaning.epoch);
                if (!std::isnan(latestEpoch_)) weighDoubt(line, state, stepsAreReal_, context);
            }
            latestStep_ = step;
            isUnderHeading_ = true;
            state.wasUsed = !meaning.hasStrayNumber;
        }
    }
    if (meaning.hasCounter() || meaning.announced != Mode::Global) {
        pass_ = isEvaluation(meaning.announced) ? meaning.announced : Mode::Global;
        passHasResults_ = false;
    }
}

bool WorkerRecords::isRisingHeading(const ShapedLine& line, const Count& count, ShapeState& state,
                                    LogContext& context) const {
    // Beside records that count for themselves, such a line would set a second clock.
    if (trainingRecords_ > 0) return false;
    if (context.lessons.risingHeadings.contains(line.shape.key())) return true;
    const double counted = line.numbers[count.number].value;
    state.rises = std::exchange(state.lastCount, counted).value_or(counted) < counted ? state.rises + 1 : 0;
    constexpr std::size_t fewestRises = 4;
    // Within epochs, only a count with results under it is more than a display of progress.
    const bool hadResults = std::exchange(state.measuresBefore, measuresSeen_) != measuresSeen_;
    if (!std::isnan(latestEpoch_) && (!hadResults || isEvaluation(pass_) || latestEpoch_ != state.lastEpoch))
        state.rises = 0;
    state.lastEpoch = latestEpoch_;
    if (state.rises < fewestRises || stepsAreReal_) return false;
    context.lessons.risingHeadings.insert(line.shape.key());
    context.noteLesson();
    return true;
}

// The results that came while a counter was doubted were put elsewhere, or nowhere.
void WorkerRecords::weighDoubt(const ShapedLine& line, ShapeState& state, bool isBelievedNow,
                               LogContext& context) const {
    if (!isBelievedNow) {
        state.doubtedSince = state.doubtedSince.value_or(resultsWithoutStep_);
    } else if (std::exchange(state.doubtedSince, std::nullopt).value_or(resultsWithoutStep_) < resultsWithoutStep_ &&
               context.lessons.believedShapes.insert(line.shape.key()).second) {
        context.noteLesson();
    }
}

// A lone `iter 0`, or an earlier job's last step, would pin the results of all later epochs to one place.
void WorkerRecords::watchStandingStep(const LogMoment& moment, ShapeState& state, LogContext& context) const {
    const bool isNewEpoch = std::floor(moment.epoch) > std::exchange(state.placedEpoch, std::floor(moment.epoch));
    state.epochsAtOneStep = state.lastStep != moment.step ? 0 : state.epochsAtOneStep + (isNewEpoch ? 1 : 0);
    const std::size_t most = trainingRecords_ == 1 ? 2 : 9;
    if (state.epochsAtOneStep > most && !std::exchange(context.lessons.epochsOutrunSteps, true)) context.noteLesson();
}

void WorkerRecords::forgetClocks() {
    trainingClock_.reset();
    clocks_.clear();
}

void WorkerRecords::openEpoch(double epoch) {
    heading_ = latestEpoch_ = epoch;
    isUnderHeading_ = true;
    pass_ = Mode::Global;
}

void WorkerRecords::expect(double place, bool isEpoch) {
    if (isEpoch) return openEpoch(place);
    latestStep_ = asStep(place);
    isUnderHeading_ = true;
    pass_ = Mode::Global;
}

void WorkerRecords::noteEpoch(const ShapedLine& line, double epoch, LogContext& context) {
    const bool opens = line.shape.meaning().opensEpoch;
    LogLessons& lessons = context.lessons;
    if (!lessons.strayEpochs.empty() && lessons.strayEpochs.contains({line.shape.key(), epoch})) return;
    const bool keepsTime =
        std::exchange(epochShape_, epoch > latestEpoch_ ? line.shape.id() : epochShape_) == line.shape.id();
    if (line.shape.meaning().mentionsEpoch && epoch < latestEpoch_ && !keepsTime && hasResults_) return;
    jobStarts_.noteEpoch(epoch, latestEpoch_, context);
    // The first that was named may be a setting or a checkpoint's, as a lower one on another kind of line shows.
    if (epoch < latestEpoch_ && firstEpochShape_ && *firstEpochShape_ != line.shape.key() &&
        lessons.strayEpochs.emplace(*firstEpochShape_, latestEpoch_).second)
        context.noteLesson();
    if (onlyHeadingLine_ && epoch < latestEpoch_ && trainingRecords_ == 0) {
        lessons.lastSettingsLine = line.number - 1;
        context.noteLesson();
    }
    if (std::isnan(latestEpoch_) && line.shape.meaning().counts.empty()) {
        firstEpochShape_ = line.shape.key();
    } else if (firstEpochShape_ && (epoch != latestEpoch_ || *firstEpochShape_ != line.shape.key())) {
        firstEpochShape_.reset();
    }
    // What counted up with no result on it or under it was the job's preparation.
    if (std::isnan(latestEpoch_) && !hasResults_) {
        latestStep_.reset();
        stepsAreReal_ = false;
        trainingRecords_ = 0;
        forgetClocks();
    }
    if (std::isnan(latestEpoch_) && opens) {
        onlyHeadingLine_ = line.number;
    } else if (epoch != latestEpoch_ || !opens) {
        onlyHeadingLine_.reset();
    }
    if (opens) return openEpoch(epoch);
    latestEpoch_ = epoch;
    if (std::floor(epoch) != heading_) heading_ = notANumber;
    isUnderHeading_ = isUnderHeading_ && !std::isnan(heading_);
}

const Count* WorkerRecords::countOf(const ShapedLine& line, ShapeState& state, double epoch,
                                    LogContext& context) const {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (state.falseCounts >= meaning.counts.size()) return nullptr;
    const Count& count = meaning.counts[state.falseCounts];
    const double counted = line.numbers[count.number].value;
    // A count with another total is of another loop, and says nothing of this one.
    const auto total = totalIn(line, count);
    const bool isSameLoop = std::exchange(state.lastTotal, total) == total;
    if (state.lastCount) {
        const bool inNewEpoch = !std::isnan(epoch) && std::floor(epoch) != std::floor(state.lastEpoch);
        state.rises += counted > *state.lastCount ? 1 : 0;
        const double stride = counted - *state.lastCount;
        state.roseEvenly = state.roseEvenly || (stride > 0 && std::exchange(state.lastStride, stride) == stride);
        state.falls += counted < *state.lastCount && !inNewEpoch && isSameLoop ? 1 : 0;
        state.stands += counted == *state.lastCount ? 1 : 0;
        state.standsAcrossEpochs += counted == *state.lastCount && inNewEpoch ? 1 : 0;
    }
    // The `steps` of an episode and a `batch` of 32 are no counters, as they soon show.
    const bool hasEpisodes =
        state.falseCounts + 1 < meaning.counts.size() && meaning.counts[state.falseCounts + 1].rank == Rank::Episode;
    const bool mayBeFalse = (!count.isNamedStep() || hasEpisodes) && !meaning.evaluates;
    const bool wanders = state.falls >= 3 && state.falls * 3 > state.rises;
    constexpr std::size_t mostRanks = 64;
    const bool isConstant = state.rises == 0 && !count.total &&
                            (state.standsAcrossEpochs >= 1 || state.stands >= (hasEpisodes ? 2 : mostRanks));
    if (!mayBeFalse || !(wanders || isConstant)) return &count;

    context.lessons.falseCounts[line.shape.key()] = ++state.falseCounts;
    if (meaning.hasMeasure || meaning.isSure || state.rises >= 2) context.noteLesson();
    state.lastCount.reset();
    state.rises = state.falls = state.stands = state.standsAcrossEpochs = state.stepChanges = 0;
    return countOf(line, state, epoch, context);
}

std::int64_t WorkerRecords::advance(const std::string& word, std::int64_t count, std::optional<std::int64_t> total,
                                    LogContext& context) {
    std::size_t index = 0;
    while (index < clocks_.size() && clocks_[index].first != word) ++index;
    if (index == clocks_.size()) clocks_.emplace_back(word, context.lessons.countersWithinEpochs.contains(word));
    trainingClock_ = index;
    StepClock& clock = clocks_[index].second;
    const std::int64_t step = clock.advance(count, total, latestEpoch_);
    if (clock.misreadEarlierEpochs() && context.lessons.countersWithinEpochs.insert(word).second) context.noteLesson();
    return step;
}

LogMoment WorkerRecords::momentOfEpoch(double epoch) const {
    if (latestStep_ && stepsAreReal_ && !placesByEpoch_) return {*latestStep_, epoch, Origin::LatestStep};
    return {asStep(epoch), epoch, Origin::Epoch};
}

std::optional<LogMoment> WorkerRecords::latestMoment() const {
    if (!std::isnan(latestEpoch_)) return momentOfEpoch(latestEpoch_);
    if (latestStep_) return LogMoment{*latestStep_, notANumber, Origin::LatestStep};
    return std::nullopt;
}

// Some trainers print an evaluation just as they print training: with another total, or again at the same step.
bool WorkerRecords::isEvaluationInDisguise(const ShapedLine& line, const Count& count, const ShapeState& state,
                                           double epoch, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (!trainingClock_ || meaning.announced != Mode::Global || meaning.showsTraining) return false;
    const StepClock& clock = clocks_[*trainingClock_].second;
    const auto total = totalIn(line, count);
    const auto hasTrainingsNames = [&] {
        constexpr auto name = &ShapeMeaning::Value::name;
        return meaning.hasMeasure && lastTraining_ != nullptr &&
               std::ranges::any_of(meaning.values, [&](const auto& value) {
                   return value.isMeasure && std::ranges::count(lastTraining_->values, value.name, name) > 0;
               });
    };
    if (!total)
        return isEvaluation(pass_) && state.lastCount == line.numbers[count.number].value &&
               !(epoch > state.lastEpoch) && !meaning.evaluates && hasTrainingsNames();
    if (clock.isFollowedBy(countIn(line, count), *total, epoch) && !isEvaluation(pass_) && !meaning.evaluates &&
        hasTrainingsNames()) {
        pass_ = Mode::Eval;
        context.tookLoopForEvaluation = true;
    }
    return isEvaluation(pass_) && clock.lastTotal() && total != clock.lastTotal();
}

// Under `Evaluation:`, indented lines that count from the start again show its progress.
bool WorkerRecords::isProgressOfPass(const ShapedLine& line, std::int64_t counted, ShapeState& state,
                                     LogContext& context) const {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (!meaning.isIndented || meaning.evaluates) return false;
    if (state.passCount == PassCount::Progress) return isEvaluation(pass_);
    const bool opensPass = isEvaluation(pass_) && !passHasResults_ && counted < latestStep_ && trainingRecords_ > 0 &&
                           lastTraining_ != &meaning;
    const bool followsOpening =
        std::exchange(state.passOpenedAt, opensPass ? std::optional(line.number) : std::nullopt) == line.number - 1;
    if (followsOpening && counted > latestStep_) {
        context.lessons.passCounts[line.shape.key()] = state.passCount = PassCount::Progress;
        context.noteLesson();
    }
    return false;
}

// In a log that names no epoch, a few lines with a bare count stand where the batches start again.
void WorkerRecords::watchBareEpochs(const ShapedLine& line, const Count& count, const ShapeState& state,
                                    LogContext& context) {
    constexpr std::size_t fewLines = 3;
    if (count.rank == Rank::Bare && line.shape.meaning().counts.size() <= 1) {
        if (bareLines_.size() <= fewLines && !line.shape.key().empty()) bareLines_.push_back(&line.shape);
        return;
    }
    const bool startsAgain = !line.shape.meaning().evaluates && line.numbers[count.number].value < state.lastCount;
    if (startsAgain && !bareLines_.empty() && bareLines_.size() <= fewLines) {
        for (const LineShape* shape : bareLines_) context.lessons.epochShapes.insert(shape->key());
        context.noteLesson();
    }
    bareLines_.clear();
}

// `[3/12] val acc: 0.5` under the batches of epoch 3 counts no steps.
bool WorkerRecords::repeatsEpoch(const ShapedLine& line, const Count& count, ShapeState& state) const {
    if (count.rank != Rank::Bare || state.leftEpochs) return false;
    // An evaluation's progress, `Test: [0/40]`, begins as the first epoch does.
    if (count.total && line.shape.meaning().evaluates && line.numbers[count.number].value == 0) return false;
    const bool followsBatches =
        trainingRecords_ > 0 && lastTraining_ != &line.shape.meaning() && !line.shape.meaning().epoch;
    state.leftEpochs = !followsBatches || line.numbers[count.number].value != latestEpoch_;
    return !state.leftEpochs;
}

std::optional<LogMoment> WorkerRecords::momentOf(const ShapedLine& line, ShapeState& state, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (meaning.special == Special::EstimatorRate)
        return LogMoment{latestStep_.value_or(0), notANumber, Origin::LatestStep};
    const double ownEpoch = epochIn(line);
    const double epoch = std::isnan(ownEpoch) ? latestEpoch_ : ownEpoch;
    const Count* count = countOf(line, state, epoch, context);
    // A line that may be anything does not move the others.
    const bool isTrusted =
        meaning.isSure || meaning.hasMeasure || state.isBelieved || (count != nullptr && state.countsSteadily(*count));
    const bool leads = isTrusted || (count != nullptr && count->rank > Rank::Bare && !stepsAreReal_);
    if (!std::isnan(ownEpoch)) {
        const bool namesEpoch = isTrusted || meaning.opensEpoch || state.changes > 0;
        if (std::isnan(latestEpoch_) && count == nullptr) weighDoubt(line, state, namesEpoch, context);
        if (namesEpoch) noteEpoch(line, ownEpoch, context);
    }
    // Until it is trusted, what stands under a line that counts the job would go to the step of an earlier heading.
    if (count != nullptr && count->rank >= Rank::Job && stepsAreReal_ && std::isnan(latestEpoch_))
        weighDoubt(line, state, isTrusted, context);
    if (count == nullptr) {
        if (std::isnan(ownEpoch))
            return context.isEstimators && meaning.isLoggersSentence ? std::nullopt : latestMoment();
        // Once an evaluation is announced, the same kind of line in the same epoch is its result.
        const bool isAgain = std::exchange(state.namedEpoch, ownEpoch) == ownEpoch &&
                             meaning.announced == Mode::Global && !meaning.showsTraining;
        // If the one before came in a pass too, the job has started again.
        const bool wasInPass = std::exchange(state.namedEpochInPass, isEvaluation(pass_));
        const bool closesPass = isAgain && !wasInPass && isEvaluation(pass_) && !std::exchange(passHasResults_, true);
        if (!meaning.evaluates && meaning.hasMeasure && !closesPass) pass_ = Mode::Global;
        return momentOfEpoch(ownEpoch);
    }

    if (std::isnan(epoch) && meaning.hasMeasure) watchBareEpochs(line, *count, state, context);
    const std::int64_t counted = countIn(line, *count);
    const auto total = totalIn(line, *count);
    std::optional<LogMoment> moment = LogMoment{counted, std::isnan(ownEpoch) ? heading_ : ownEpoch};
    if (repeatsEpoch(line, *count, state)) {
        moment = momentOfEpoch(latestEpoch_);
    } else if (isProgressOfPass(line, counted, state, context)) {
        moment.reset();
    } else if (isEvaluationInDisguise(line, *count, state, epoch, context)) {
        // Of its progress, only the line that closes it is a result.
        const bool closes =
            !total || (counted == total && (count->isNamedStep() || count->number + 2 == line.numbers.size()));
        moment = closes ? latestMoment() : std::nullopt;
    } else if (meaning.evaluates && meaning.special != Special::EstimatorEvaluation) {
        moment = momentInPass(line, *count, state, moment->epoch, context);
    } else if (leads && meaning.special != Special::EstimatorEvaluation) {
        // A step that was named before any result came may have been a setting.
        if (!hasResults_ && trainingRecords_ == 0 && meaning.hasMeasure) forgetClocks();
        if (std::isnan(ownEpoch) && meaning.hasMeasure && count->rank < Rank::Job) {
            const auto epochsDone = jobStarts_.noteBatch(line.number, counted, latestEpoch_, context.lessons);
            latestEpoch_ = epochsDone.value_or(latestEpoch_);
            if (epochsDone && std::isnan(latestEpoch_)) forgetClocks();
        }
        if (!std::isnan(ownEpoch) && trainingClock_) clocks_[*trainingClock_].second.adoptEpoch(ownEpoch, counted);
        if (count->rank < Rank::Job) moment->step = advance(count->word, counted, total, context);
        latestStep_ = moment->step;
        // One line with no result in it may be a setting: `log_every=10 val_iter=10`.
        const bool isStray = count->rank == Rank::Bare && state.rises == 0 && hasRecords_ && !std::isnan(latestEpoch_);
        if (!stepsAreReal_) {
            stepsAreReal_ = state.isBelieved || (meaning.hasMeasure && !isStray) || (isTrusted && state.rises > 0);
            if (!std::isnan(latestEpoch_)) weighDoubt(line, state, stepsAreReal_, context);
        }
        // A shape without a key does not outlast its line.
        lastTraining_ = line.shape.key().empty() ? nullptr : &meaning;
        otherCounted_ = line.numbers[meaning.counts.back().number].value;
        isUnderHeading_ = !std::isnan(heading_);
        pass_ = Mode::Global;
        trainingRecords_ += isTrusted ? 1 : 0;
    }
    state.lastCount = line.numbers[count->number].value;
    state.lastEpoch = epoch;
    return moment;
}

// The count of an evaluation line is the step of training, or the progress or size of the pass.
std::optional<LogMoment> WorkerRecords::momentInPass(const ShapedLine& line, const Count& count, ShapeState& state,
                                                     double epoch, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    const std::int64_t counted = countIn(line, count);
    const auto total = totalIn(line, count);
    const StepClock* clock = trainingClock_ ? &clocks_[*trainingClock_].second : nullptr;
    const bool trainedSince = std::exchange(state.trainingRecordsBefore, trainingRecords_) != trainingRecords_;
    const bool inNewEpoch = !std::isnan(latestEpoch_) && latestEpoch_ != state.lastEpoch;
    const auto value = line.numbers[count.number].value;
    const bool isInARow = state.lastCount && !trainedSince && !inNewEpoch && value != *state.lastCount;
    state.cameInARow = state.cameInARow || isInARow;
    // Progress comes line after line. A count that keeps rising with other lines in between is a step.
    constexpr std::size_t nearby = 4, fewestRises = 3;
    const bool isApart = line.number > std::exchange(state.lastLine, line.number) + nearby;
    state.risesApart =
        value > state.lastCount.value_or(infinity) ? (isApart ? state.risesApart + 1 : 0) : state.risesApart;
    const bool isSurelyStep = !total && state.risesApart >= fewestRises;
    const auto closing = [&] { return std::isnan(epoch) ? latestMoment() : momentOfEpoch(epoch); };

    if (lastTraining_ != nullptr && lastTraining_->counts.size() > 1 && !count.word.empty() &&
        lastTraining_->counts.back().word == count.word && clock != nullptr && clock->lastCount() != counted &&
        otherCounted_ == value)
        return closing();
    const bool hasTrainingsTotal = clock != nullptr && total && total == clock->lastTotal();
    const bool hasOtherTotal =
        clock != nullptr && clock->lastTotal() && isEvaluation(meaning.announced) && !meaning.hasMeasure;
    // `Validation [500/9000]` under `step 500`
    const bool isTrainingsStep = counted > 0 && counted == latestStep_ && counted != total && !state.showedProgress;
    if (isTrainingsStep && total && !hasTrainingsTotal && std::isnan(latestEpoch_) && meaning.hasMeasure)
        return closing();
    if ((!count.isNamedStep() || hasOtherTotal) && total && !hasTrainingsTotal &&
        !(count.rank == Rank::Bare && clock == nullptr && std::isnan(latestEpoch_) &&
          meaning.announced == Mode::Global)) {
        state.showedProgress = state.showedProgress || counted != *total;
        if (state.showedProgress && isEvaluation(meaning.announced)) pass_ = meaning.announced;
        return state.showedProgress ? std::nullopt : closing();
    }
    const bool stoodWhileTrainingRose = value == state.lastCount && state.lastStep && latestStep_ > state.lastStep;
    if (state.passCount == PassCount::Step && (count.rank < Rank::Job || stoodWhileTrainingRose) &&
        (clock == nullptr || clock->lastCount() != counted)) {
        const bool trainingWentOn = (trainedSince && (!state.lastStep || latestStep_ > state.lastStep ||
                                                      (clock != nullptr && clock->countsWithinEpochs()))) ||
                                    inNewEpoch;
        const bool beganAgain = state.lastCount && value <= *state.lastCount && trainingWentOn && !hasTrainingsTotal &&
                                (!latestStep_ || counted < *latestStep_ / 2 || value == *state.lastCount);
        const bool runsThroughPass =
            isInARow && total && clock != nullptr && (!hasTrainingsTotal || counted < clock->lastCount());
        if ((beganAgain && !isSurelyStep) || runsThroughPass) {
            state.passCount = state.cameInARow ? PassCount::Progress : PassCount::Size;
            context.lessons.passCounts[line.shape.key()] = state.passCount;
            context.noteLesson();
        }
    }
    if (state.passCount == PassCount::Progress) {
        if (isEvaluation(meaning.announced)) pass_ = meaning.announced;
        return std::nullopt;
    }
    if (state.passCount == PassCount::Size || (count.word.empty() && meaning.epoch && !total)) return closing();
    const bool sharesClock = clock != nullptr && count.rank < Rank::Job &&
                             (clocks_[trainingClock_.value_or(0)].first == count.word || clock->lastCount() == counted);
    const std::int64_t step = sharesClock ? clock->stepOf(counted) : counted;
    // The index of a printed data frame stands before `dev 0.5` too.
    if (count.rank == Rank::Bare && state.rises == 0 && !latestStep_ && std::isnan(latestEpoch_))
        return LogMoment{step, epoch};
    if (!latestStep_ || step > *latestStep_) latestStep_ = step;
    stepsAreReal_ = stepsAreReal_ || meaning.hasMeasure || state.rises > 0;
    return LogMoment{step, epoch};
}

}  // namespace trialview
