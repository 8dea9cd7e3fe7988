// Evaluations: where one begins and ends, and what the counts on its lines are.
#include "readers/formats/console/worker_records.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using PassCount = LogLessons::PassCount;
using Rank = ShapeMeaning::Rank;

}  // namespace

// An evaluation is over when, after its results, a line comes that also came while there was none.
void WorkerRecords::followPass(const ShapeMeaning& meaning, ShapeState& state) {
    if (isEvaluation(pass_) && passHasResults_ && state.cameOutsidePass && !state.cameInPass) pass_ = Mode::Global;
    passes_ += isEvaluation(pass_) && !passHasResults_ ? 1 : 0;
    passHasResults_ = isEvaluation(pass_);
    state.cameInPass = state.cameInPass || passHasResults_;
    state.cameOutsidePass = state.cameOutsidePass || (!passHasResults_ && !meaning.evaluates);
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
