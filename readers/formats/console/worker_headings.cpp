// Headings, and the other lines that say which epoch it is.
#include "readers/formats/console/worker_records.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Rank = ShapeMeaning::Rank;

}  // namespace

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

}  // namespace trialview
