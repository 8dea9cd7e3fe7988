// Where training is: the counters that give a line its step.
#include "readers/formats/console/worker_records.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Origin = LogMoment::Origin;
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

const Count* WorkerRecords::countOf(const ShapedLine& line, ShapeState& state, double epoch,
                                    LogContext& context) const {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (state.falseCounts >= meaning.counts.size()) return nullptr;
    const Count& count = meaning.counts[state.falseCounts];
    const double counted = line.numbers[count.number].value;
    // A count with another total is of another loop, and says nothing of this one.
    const auto total = totalIn(line, count);
    // Nor does one after the loop has reached its total.
    const bool isSameLoop = std::exchange(state.lastTotal, total) == total && !(total && state.lastCount == *total);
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

}  // namespace trialview
