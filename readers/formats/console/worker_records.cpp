#include "readers/formats/console/worker_records.h"

#include "readers/formats/console/log_words.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Origin = LogMoment::Origin;
using PassCount = LogLessons::PassCount;
using Rank = ShapeMeaning::Rank;
using Special = ShapeMeaning::Special;

std::int64_t asStep(double value) {
    constexpr double farthest = 0x1p61;
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(std::floor(value), -farthest, farthest));
}

std::int64_t countIn(const ShapedLine& line, const Count& count) {
    return asStep(std::round(line.numbers[count.number].value * count.scale));
}

std::optional<std::int64_t> totalIn(const ShapedLine& line, const Count& count) {
    return count.total ? std::optional(asStep(line.numbers[*count.total].value)) : std::nullopt;
}

double epochIn(const ShapedLine& line) {
    const auto position = line.shape.meaning().epoch;
    return position && std::isfinite(line.numbers[*position].value) ? line.numbers[*position].value : notANumber;
}

std::uint64_t mixedIn(std::uint64_t hash, double value) {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    return std::rotl(hash ^ std::bit_cast<std::uint64_t>(value), 29) * odd;
}

}  // namespace

WorkerRecords::ShapeState& WorkerRecords::tally(const ShapedLine& line, const LogContext& context,
                                                bool& repeatsItself) {
    ShapeState& state = shapes_[line.shape.id()];
    if (line.shape.key().empty()) state = {};
    std::uint64_t hash = 0;
    for (const LineNumber& number : line.numbers) hash = mixedIn(hash, number.value);
    repeatsItself = state.lines > 0 && hash == state.lastHash;
    if (state.lines++ == 0) {
        constexpr std::size_t longestExample = 1000;
        state.example = line.text.substr(0, longestExample);
        state.exampleLine = line.number;
        state.tracks.resize(line.shape.meaning().values.size());
        const LogLessons& lessons = context.lessons;
        if (const auto known = lessons.falseCounts.find(line.shape.key()); known != lessons.falseCounts.end())
            state.falseCounts = known->second;
        if (const auto known = lessons.passCounts.find(line.shape.key()); known != lessons.passCounts.end())
            state.passCount = known->second;
    } else if (!repeatsItself) {
        ++state.changes;
    }
    state.lastHash = hash;
    return state;
}

void WorkerRecords::read(const ShapedLine& line, const LogSink& sink, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    bool repeatsItself = false;
    ShapeState& state = tally(line, context, repeatsItself);
    if (line.number <= context.lessons.lastSettingsLine) return;
    if (meaning.beginsJob) {
        isUnderHeading_ = isAmongResults_ = false;
        starts_ = std::max(starts_, state.lines);
    }
    state.cameBeforeRecords = state.cameBeforeRecords || !hasRecords_;
    isAmongSettings_ = meaning.beginsJob || (isAmongSettings_ && !meaning.hasCounter());

    // Spaces alone set a key apart only where some such number is no integer: `EXPOSE 8080` is no field.
    bool hasField = false;
    for (const ShapeMeaning::Value& value : meaning.values) {
        state.hadDecimals = state.hadDecimals || (value.isSpaced && !line.numbers[value.number].isWhole());
        hasField = hasField || !value.isSpaced || state.hadDecimals;
    }
    if (!hasField) return readHeading(line, state, context);

    if (meaning.closesEvaluation && !isEvaluation(pass_)) pass_ = Mode::Eval;
    if (meaning.hasMeasure && !meaning.hasCounter()) followPass(meaning, state);
    std::optional<LogMoment> moment = momentOf(line, state, context);
    if (!meaning.keyedCounts.empty() && !hasCountedResults_ && !(stepsAreReal_ && state.stepChanges > 0) &&
        !isEvaluation(pass_))
        watchKeyedCounts(line, state, context);
    if (!moment && !meaning.hasCounter() && meaning.hasMeasure) addUncounted(line, state, sink, context);
    if (!moment || isDouble(line, state, *moment, repeatsItself)) return;
    const bool isCoarse = moment->origin != Origin::PrintedStep || meaning.counts[state.falseCounts].scale > 1;
    moment->sharesStep = (isCoarse || !repeatsItself) && state.lastStep == moment->step;
    state.stepChanges += state.lastStep && state.lastStep != moment->step ? 1 : 0;
    state.lastStep = moment->step;
    ++state.records;
    hasRecords_ = true;
    hasResults_ = hasResults_ || meaning.hasMeasure || meaning.isSure || state.rises >= risesBeyondChance;
    hasCountedResults_ = hasCountedResults_ || (meaning.hasMeasure && moment->origin == Origin::PrintedStep);
    isAmongResults_ = !meaning.hasCounter() && (isAmongResults_ || (meaning.hasMeasure && !isAmongSettings_));
    measuresSeen_ += meaning.hasMeasure ? 1 : 0;
    addValues(line, state, *moment, sink, context);
}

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
    if (meaning.loneCount && isRisingHeading(line, *meaning.loneCount, state, context)) count = &*meaning.loneCount;
    if (count != nullptr && (count->rank >= Rank::Episode || meaning.loneCount)) {
        const std::int64_t counted = countIn(line, *count);
        // Behind the records, it is an evaluation's progress or a model's sample text.
        const bool isBehind = ((isEvaluation(meaning.announced) && stepsAreReal_) || trainingRecords_ > 0) &&
                              counted < latestStep_ && !meaning.epoch;
        if (!isBehind) {
            const std::int64_t step =
                count->rank >= Rank::Job ? counted : advance(count->word, counted, totalIn(line, *count), context);
            stepsAreReal_ =
                stepsAreReal_ || (latestStep_ && step > *latestStep_) || (count->rank >= Rank::Job && meaning.epoch);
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

void WorkerRecords::noteEpoch(const ShapedLine& line, double epoch, LogContext& context) {
    const bool opens = line.shape.meaning().opensEpoch;
    LogLessons& lessons = context.lessons;
    if (!lessons.strayEpochs.empty() && lessons.strayEpochs.contains({line.shape.key(), epoch})) return;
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
        trainingClock_.reset();
        clocks_.clear();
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
    if (state.lastCount) {
        const bool inNewEpoch = !std::isnan(epoch) && std::floor(epoch) != std::floor(state.lastEpoch);
        state.rises += counted > *state.lastCount ? 1 : 0;
        const double stride = counted - *state.lastCount;
        state.roseEvenly = state.roseEvenly || (stride > 0 && std::exchange(state.lastStride, stride) == stride);
        state.falls += counted < *state.lastCount && !inNewEpoch ? 1 : 0;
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
    if (latestStep_ && stepsAreReal_) return {*latestStep_, epoch, Origin::LatestStep};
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
    const bool isTrusted = meaning.isSure || meaning.hasMeasure || (count != nullptr && state.countsSteadily(*count));
    const bool leads = isTrusted || (count != nullptr && count->rank > Rank::Bare && !stepsAreReal_);
    if (!std::isnan(ownEpoch) && (isTrusted || meaning.opensEpoch || state.changes > 0))
        noteEpoch(line, ownEpoch, context);
    if (count == nullptr) {
        if (std::isnan(ownEpoch))
            return context.isEstimators && meaning.hasLoggerPrefix ? std::nullopt : latestMoment();
        if (!meaning.evaluates && meaning.hasMeasure) pass_ = Mode::Global;
        return momentOfEpoch(ownEpoch);
    }

    const std::int64_t counted = countIn(line, *count);
    const auto total = totalIn(line, *count);
    const auto trainingTotal = trainingClock_ ? clocks_[*trainingClock_].second.lastTotal() : std::nullopt;
    const bool isAnnouncedPass = isEvaluation(pass_) && total && trainingTotal && total != trainingTotal &&
                                 meaning.announced == Mode::Global && !meaning.showsTraining;
    std::optional<LogMoment> moment = LogMoment{counted, std::isnan(ownEpoch) ? heading_ : ownEpoch};
    if (isAnnouncedPass) {
        moment = count->isNamedStep() && counted == total ? latestMoment() : std::nullopt;
    } else if (meaning.evaluates && meaning.special != Special::EstimatorEvaluation) {
        moment = momentInPass(line, *count, state, moment->epoch, context);
    } else if (leads && meaning.special != Special::EstimatorEvaluation) {
        if (count->rank < Rank::Job) moment->step = advance(count->word, counted, total, context);
        latestStep_ = moment->step;
        // One line with no result in it may be a setting: `log_every=10 val_iter=10`.
        const bool isStray = count->rank == Rank::Bare && state.rises == 0 && hasRecords_ && !std::isnan(latestEpoch_);
        stepsAreReal_ = stepsAreReal_ || (meaning.hasMeasure && !isStray) || (isTrusted && state.rises > 0);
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

    const bool hasTrainingsTotal = clock != nullptr && total && total == clock->lastTotal();
    if (!count.isNamedStep() && total && !hasTrainingsTotal &&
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
    if (!latestStep_ || step > *latestStep_) latestStep_ = step;
    stepsAreReal_ = stepsAreReal_ || meaning.hasMeasure || state.rises > 0;
    return LogMoment{step, epoch};
}

// At a printed step, the same value again is the same point anyway.
bool WorkerRecords::isDouble(const ShapedLine& line, ShapeState& state, const LogMoment& moment, bool repeatsItself) {
    if (moment.origin == Origin::PrintedStep) return false;
    LastRecord record{line.shape.id(), 0, moment.step};
    for (const ShapeMeaning::Value& value : line.shape.meaning().values)
        record.hash = mixedIn(record.hash + value.name.size() + static_cast<std::size_t>(value.mode),
                              line.numbers[value.number].value) +
                      std::hash<std::string>{}(value.name);
    const std::optional<LastRecord> before = std::exchange(lastRecord_, record);
    if (repeatsItself && state.lastStep == moment.step) {
        // Several ranks or handlers print every line. Otherwise equal values are a coincidence, and both count.
        state.isPrintedTwice = state.isPrintedTwice || state.records == 1;
        return state.isPrintedTwice;
    }
    const bool isEcho =
        before && before->shape != record.shape && before->hash == record.hash && before->step == record.step;
    state.wasUsed = state.wasUsed || isEcho;
    return isEcho;
}

bool WorkerRecords::isProven(const ShapeMeaning& meaning, const ShapeState& state, const LogSink& sink) const {
    if (meaning.isSure) return true;
    if (state.falseCounts < meaning.counts.size() && !meaning.epoch && !meaning.evaluates) {
        // Rows of data have a rising number before them too.
        const bool hasKeys =
            meaning.values.size() > 1 || !meaning.values.front().isSpaced || meaning.counts.front().rank > Rank::Bare;
        return meaning.hasMeasure ? state.rises >= 1
                                  : hasKeys && state.countsSteadily(meaning.counts[state.falseCounts]);
    }
    if (meaning.hasMeasure)
        return state.stepChanges >= 1 || (meaning.evaluates && sink.points.hasProven()) || state.changes >= 2;
    const bool cameOnceAStart = state.cameBeforeRecords && !meaning.hasCounter() && state.lines <= starts_ + 1;
    return state.stepChanges >= 2 && state.changes >= 2 && !cameOnceAStart;
}

void WorkerRecords::addValues(const ShapedLine& line, ShapeState& state, const LogMoment& moment, const LogSink& sink,
                              LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    const Count* count = state.falseCounts < meaning.counts.size() ? &meaning.counts[state.falseCounts] : nullptr;
    // `step 88/88` after `Eval begin` has the shape of training's lines, and closes the pass.
    const bool endsCountedPass =
        count != nullptr && isEvaluation(pass_) && !meaning.evaluates && moment.origin != Origin::PrintedStep;
    const bool isCounted =
        (count != nullptr || meaning.epoch || meaning.special == Special::EstimatorRate) && !endsCountedPass;
    const bool closesPass = !isCounted && isEvaluation(pass_) && meaning.hasMeasure;
    const bool proven = isProven(meaning, state, sink) || (closesPass && sink.points.hasProven());
    for (std::size_t i = 0; i < meaning.values.size(); ++i) {
        const ShapeMeaning::Value& value = meaning.values[i];
        if ((count != nullptr && count->number == value.number) || (value.isSpaced && !state.hadDecimals)) continue;
        const LineNumber& number = line.numbers[value.number];
        std::optional<LogPoints::TrackId> passTrack;
        std::optional<LogPoints::TrackId>& track = endsCountedPass ? passTrack : state.tracks[i];
        if (!track || !isCounted) {
            const bool belongs =
                isCounted || isUnderHeading_ || isAmongResults_ || value.isMarked || meaning.hasMeasure;
            const bool isSetting = isSettingName(value.name) || (isAmongSettings_ && number.isWhole());
            if (!belongs || (!isCounted && isSetting)) continue;
            const Mode mode = closesPass && !value.isMarked ? pass_ : value.mode;
            const LogPoints::TrackId found =
                namesakes_.trackFor({line.shape, value, number.value * value.scale, mode, moment}, sink, context);
            LogPoints::Standing& standing = sink.points.standingOf(found);
            // Such a line is a summary or a setting, and no further point of the curve.
            if (!isCounted && standing.isCounted && standing.isProven) continue;
            standing.isCounted = standing.isCounted || isCounted;
            standing.mayBeEstimators = isCounted && meaning.special != Special::EstimatorEvaluation;
            track = found;
        }
        if (number.form == LineNumber::Form::DecimalComma && proven &&
            !std::exchange(context.lessons.hasDecimalCommas, true))
            context.noteLesson();
        const bool hasDecimalComma = number.form == LineNumber::Form::OneComma && context.lessons.hasDecimalCommas;
        if (proven) sink.points.prove(*track);
        sink.points.add(sink.builder, *track, hasDecimalComma ? number.value / 1000 : number.value * value.scale,
                        moment);
    }
}

// Until a counter comes, which may be never, results are numbered by their lines.
void WorkerRecords::addUncounted(const ShapedLine& line, ShapeState& state, const LogSink& sink, LogContext& context) {
    for (const ShapeMeaning::Value& value : line.shape.meaning().values) {
        if ((value.isSpaced && !state.hadDecimals) || isSettingName(value.name)) continue;
        const Mode mode = value.isMarked ? value.mode : pass_;
        const double number = line.numbers[value.number].value * value.scale;
        const LogPoints::TrackId track = namesakes_.trackFor({line.shape, value, number, mode}, sink, context);
        // A list of experiments is seldom so long.
        constexpr std::size_t manyPasses = 20;
        const bool isCurve = isOptimised(value.name) || (isEvaluation(pass_) && passes_ >= manyPasses);
        sink.points.addUncounted(sink.builder, track, number, isCurve);
        state.uncountedTrack = track;
    }
}

void WorkerRecords::readBar(const ShapedLine& line, const LogSink& sink) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (!meaning.hasMeasure) return;
    ShapeState& state = shapes_[line.shape.id()];
    if (!std::isnan(epochIn(line))) barEpoch_ = epochIn(line);
    const double epoch = std::isnan(epochIn(line)) && !std::isnan(heading_) ? heading_ : barEpoch_;
    LogMoment moment{asStep(epoch), epoch, Origin::Epoch};
    if (std::isnan(epoch)) {
        const bool hasCount = !meaning.counts.empty();
        moment = {hasCount ? countIn(line, meaning.counts.front()) : static_cast<std::int64_t>(state.records),
                  notANumber, Origin::LatestStep};
    }
    ++state.records;
    for (const ShapeMeaning::Value& value : meaning.values) {
        if (isSettingName(value.name)) continue;
        const LogPoints::TrackId track =
            sink.points.trackFor(sink.builder, {value.name, 0, value.mode}, sink.worker, LogPoints::Tier::FinishedBars);
        sink.builder.track(track).key.stem = value.stem;
        sink.points.prove(track);
        sink.points.add(sink.builder, track, line.numbers[value.number].value * value.scale, moment);
    }
}

// A step that is printed as `5.02e+04` stands for several records.
bool WorkerRecords::sharesStep(const LineFields& fields, std::int64_t step) {
    LastRecord record{fields.values.size(), 0, step};
    for (const LogField& field : fields.values) record.hash = mixedIn(record.hash, field.value);
    const std::optional<LastRecord> before = std::exchange(lastLayoutRecord_, record);
    return before && before->step == step && before->shape == record.shape && before->hash != record.hash;
}

void WorkerRecords::add(const LineFields& fields, const LogSink& sink, LogContext& context,
                        std::optional<std::int64_t> total) {
    if (!std::isnan(fields.epoch)) latestEpoch_ = fields.epoch;
    if (fields.step) {
        const bool mayStartAgain = total && fields.stepCounter < Counter::JobStep;
        latestStep_ =
            mayStartAgain ? advance("", asStep(static_cast<double>(*fields.step)), total, context) : *fields.step;
        stepsAreReal_ = hasRecords_ = hasResults_ = hasCountedResults_ = true;
        sink.add(fields.values, {*latestStep_, fields.epoch, Origin::PrintedStep, sharesStep(fields, *latestStep_)},
                 true);
    } else if (fields.hasCounter()) {
        sink.add(fields.values, momentOfEpoch(fields.epoch), true);
    }
}

void WorkerRecords::addAtLatest(const std::vector<LogField>& values, const LogSink& sink) const {
    if (const auto moment = latestMoment()) sink.add(values, *moment);
}

}  // namespace trialview
