#include "readers/formats/console/worker_records.h"

#include <fmt/format.h>

#include "readers/formats/console/log_words.h"

namespace trialview {
namespace {

using Count = ShapeMeaning::Count;
using Origin = LogMoment::Origin;
using Rank = ShapeMeaning::Rank;
using Special = ShapeMeaning::Special;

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
        for (const ShapeMeaning::Value& value : line.shape.meaning().values)
            state.namesHash =
                mixedIn(state.namesHash + std::hash<std::string>{}(value.name), static_cast<int>(value.mode));
        const LogLessons& lessons = context.lessons;
        if (const auto known = lessons.falseCounts.find(line.shape.key()); known != lessons.falseCounts.end())
            state.falseCounts = known->second;
        if (const auto known = lessons.passCounts.find(line.shape.key()); known != lessons.passCounts.end())
            state.passCount = known->second;
        state.isOfParts = lessons.shapesOfParts.contains(line.shape.key());
        state.isBelieved = lessons.believedShapes.contains(line.shape.key());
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
    const bool isBeforeTraining = line.number <= context.lessons.lastSettingsLine;
    if (isBeforeTraining || (!hasRecords_ && !latestMoment())) {
        settings_.noteBeforeTraining(line.shape);
    } else if (settings_.comesAgainIn(line.shape)) {
        return;
    }
    if (isBeforeTraining || (meaning.mayBeSettings && listsSettings(line, state, context))) return;
    if (isQuoted(line, state)) return;
    placesByEpoch_ = context.lessons.epochsOutrunSteps;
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
    resultsWithoutStep_ += meaning.hasMeasure && meaning.counts.empty() ? 1 : 0;
    if (!meaning.keyedCounts.empty() && !hasCountedResults_ && !(stepsAreReal_ && state.stepChanges > 0) &&
        !isEvaluation(pass_))
        watchKeyedCounts(line, state, context);
    if (!moment && !meaning.hasCounter() && meaning.hasMeasure) addUncounted(line, state, sink, context);
    if (!moment || isDouble(line, state, *moment, repeatsItself, context)) return;
    if (moment->origin == Origin::LatestStep && meaning.hasMeasure) watchStandingStep(*moment, state, context);
    if (meaning.part && meaning.hasMeasure) watchParts(line, state, *moment, context);
    const bool isCoarse = moment->origin != Origin::PrintedStep || meaning.counts[state.falseCounts].scale > 1;
    moment->sharesStep = (isCoarse || !repeatsItself) && state.lastStep == moment->step && !state.isOfParts;
    state.stepChanges += state.lastStep && state.lastStep != moment->step ? 1 : 0;
    state.lastStep = moment->step;
    ++state.records;
    hasRecords_ = true;
    hasResults_ = hasResults_ || meaning.hasMeasure || meaning.isSure || state.rises >= risesBeyondChance;
    hasCountedResults_ = hasCountedResults_ || (meaning.hasMeasure && moment->origin == Origin::PrintedStep);
    isAmongResults_ = !meaning.hasCounter() && (isAmongResults_ || (meaning.hasMeasure && !isAmongSettings_));
    measuresSeen_ += meaning.hasMeasure ? 1 : 0;
    // Line after line of one result is a job that ended in its first epoch, and no list of settings.
    if (meaning.hasMeasure && state.changes > 1) onlyHeadingLine_.reset();
    addValues(line, state, *moment, sink, context);
}

bool WorkerRecords::isQuoted(const ShapedLine& line, const ShapeState& state) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (std::exchange(expectsQuote_, meaning.introducesQuote) && state.falseCounts < meaning.counts.size() &&
        line.numbers[meaning.counts[state.falseCounts].number].value < state.lastCount && !meaning.epoch)
        return true;
    if (meaning.speaksOfBest) bestLine_ = line.number;
    if (bestLine_ != line.number - 1 || !meaning.counts.empty()) return false;
    // Under `Best model:` come an epoch that is no heading, and results that this step already has.
    const std::optional<LogMoment> now = latestMoment();
    const bool isPast = meaning.epoch ? meaning.values.empty() && !state.wasUsed && epochIn(line) <= latestEpoch_
                                      : now && state.lastStep == now->step && state.stepChanges > 1 &&
                                            state.records == state.stepChanges + 1;
    if (isPast) bestLine_ = line.number;
    return isPast;
}

// `batch=16, iou=0.7, amp=True` reads like a record, and is one only if its counter goes on.
bool WorkerRecords::listsSettings(const ShapedLine& line, ShapeState& state, LogContext& context) const {
    if (state.isBelieved || (hasRecords_ && !state.listedPlace)) return false;
    const ShapeMeaning& meaning = line.shape.meaning();
    const std::pair place(meaning.epoch ? epochIn(line) : 0,
                          meaning.counts.empty() ? 0 : line.numbers[meaning.counts.front().number].value);
    state.listedRises += std::exchange(state.listedPlace, place).value_or(place) < place ? 1 : 0;
    if (state.listedRises < (meaning.isSure ? 1U : 2U) && (hasRecords_ || state.changes < 2)) return true;
    state.isBelieved = true;
    if (context.lessons.believedShapes.insert(line.shape.key()).second) context.noteLesson();
    return false;
}

void WorkerRecords::readWithinPass(const ShapedLine& line, const LogSink& sink, LogContext& context) {
    const Mode pass = pass_;
    read(line, sink, context);
    pass_ = pass;
}

// At a printed step, the same value again is the same point anyway.
bool WorkerRecords::isDouble(const ShapedLine& line, ShapeState& state, const LogMoment& moment, bool repeatsItself,
                             LogContext& context) {
    if (moment.origin == Origin::PrintedStep || state.isOfParts) return false;
    LastRecord record{line.shape.id(), state.namesHash, moment.step};
    for (const ShapeMeaning::Value& value : line.shape.meaning().values)
        record.hash = mixedIn(record.hash, line.numbers[value.number].value);
    const std::optional<LastRecord> before = std::exchange(lastRecord_, record);
    if (repeatsItself && state.lastStep == moment.step) {
        // Several ranks or handlers print every line. Otherwise equal values are a coincidence, and both count.
        if (state.records == 1 && !context.lessons.shapesPrintedOnce.contains(line.shape.key()))
            state.isPrintedTwice = true;
        state.doubledRecords += std::exchange(state.lastDoubled, state.records) != state.records ? 1 : 0;
        return state.isPrintedTwice;
    }
    if (state.isPrintedTwice && state.records > 2 * state.doubledRecords + 1) {
        state.isPrintedTwice = false;
        if (context.lessons.shapesPrintedOnce.insert(line.shape.key()).second) context.noteLesson();
    }
    const bool isEcho =
        before && before->shape != record.shape && before->hash == record.hash && before->step == record.step;
    state.wasUsed = state.wasUsed || isEcho;
    return isEcho;
}

// A later job in the same log may print its counter as a heading: step after step, only this line has the value.
bool WorkerRecords::continuesCurve(const ShapedLine& line, ShapeState& state, std::size_t pointsOfCurve,
                                   LogContext& context) const {
    if (!isUnderHeading_) return false;
    if (context.lessons.continuingShapes.contains(line.shape.key())) return true;
    if (std::exchange(state.summedPoints, pointsOfCurve) != pointsOfCurve) state.summedSince = state.stepChanges;
    constexpr std::size_t fewestSteps = 2;
    if (state.stepChanges < state.summedSince + fewestSteps) return false;
    context.lessons.continuingShapes.insert(line.shape.key());
    context.noteLesson();
    return true;
}

void WorkerRecords::watchParts(const ShapedLine& line, ShapeState& state, const LogMoment& moment,
                               LogContext& context) const {
    const double part = line.numbers[line.shape.meaning().part.value_or(Count{}).number].value;
    const bool followsAnother =
        std::exchange(state.lastPart, part).value_or(part) < part && state.lastStep == moment.step;
    if (followsAnother && !state.isOfParts && context.lessons.shapesOfParts.insert(line.shape.key()).second)
        context.noteLesson();
}

LogPoints::TrackId WorkerRecords::trackFor(const ShapedLine& line, const ShapeState& state, Namesakes::Use use,
                                           const LogSink& sink, LogContext& context) {
    // Beyond ImageNet's classes, such a number is an id.
    constexpr std::int64_t mostParts = 1000;
    if (const auto& part = line.shape.meaning().part; part && state.isOfParts && countIn(line, *part) <= mostParts)
        use.part = fmt::format("{} {}", part->word, countIn(line, *part));
    return namesakes_.trackFor(use, sink, context);
}

bool WorkerRecords::isProven(const ShapeMeaning& meaning, const ShapeState& state, const LogSink& sink) const {
    if (meaning.isSure) return true;
    if (state.falseCounts < meaning.counts.size() && !meaning.epoch && !meaning.evaluates) {
        // Rows of data have a rising number before them too.
        const bool hasKeys =
            meaning.values.size() > 1 || !meaning.values.front().isSpaced || meaning.counts.front().rank > Rank::Bare;
        return meaning.hasMeasure ? state.rises >= 1 || (state.standsAcrossEpochs >= 1 && state.changes >= 1)
                                  : hasKeys && state.countsSteadily(meaning.counts[state.falseCounts]);
    }
    if (!meaning.counts.empty() && !meaning.epoch && !latestStep_ && state.falseCounts == 0) return false;
    // A job that died in its second epoch has printed each result once.
    const auto isMarkedLoss = [](const ShapeMeaning::Value& value) { return value.isMarked && value.isLoss; };
    if (state.lines == 1 && !meaning.hasCounter() && !isAmongSettings_ && latestEpoch_ <= 1 &&
        std::ranges::any_of(meaning.values, isMarkedLoss))
        return true;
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
    const bool endsCountedPass = (count != nullptr || (meaning.epoch && meaning.hasMeasure)) && isEvaluation(pass_) &&
                                 !meaning.evaluates && moment.origin != Origin::PrintedStep;
    const bool isCounted =
        (count != nullptr || meaning.epoch || meaning.special == Special::EstimatorRate) && !endsCountedPass;
    const bool closesPass = !isCounted && isEvaluation(pass_) && meaning.hasMeasure;
    // A job that starts again prints its `dice_loss: 0.5` again, as it did before any record.
    const bool mayBeSetting = !isCounted && state.cameBeforeRecords && state.changes == 0 && state.lines > 1;
    if (mayBeSetting && (isAmongSettings_ || state.lines <= starts_)) return;
    const bool proven = (isProven(meaning, state, sink) || (closesPass && sink.points.hasProven())) &&
                        !(mayBeSetting && state.lines <= starts_ + 2);
    for (std::size_t i = 0; i < meaning.values.size(); ++i) {
        const ShapeMeaning::Value& value = meaning.values[i];
        const bool isPart = state.isOfParts && meaning.part && meaning.part->number == value.number;
        if ((count != nullptr && count->number == value.number) || (value.isSpaced && !state.hadDecimals) || isPart)
            continue;
        const LineNumber& number = line.numbers[value.number];
        std::optional<LogPoints::TrackId> passTrack;
        std::optional<LogPoints::TrackId>& track = endsCountedPass ? passTrack : state.tracks[i];
        if (!track || !isCounted || state.isOfParts) {
            const bool belongs =
                isCounted || isUnderHeading_ || isAmongResults_ || value.isMarked || meaning.hasMeasure;
            // `Training samples: 900`, as the first job printed it before it began.
            const bool isSizeOfData =
                value.isMarked && !meaning.hasMeasure && state.cameBeforeRecords && state.lines > 1;
            const bool isSetting = value.isSetting || ((isAmongSettings_ || isSizeOfData) && number.isWhole());
            if (!belongs || (!isCounted && isSetting)) continue;
            const Mode mode = closesPass && !value.isMarked ? pass_ : value.mode;
            const bool isKnown = track && !state.isOfParts && sink.builder.track(*track).key.mode == mode;
            const LogPoints::TrackId found =
                isKnown ? *track
                        : trackFor(line, state, {line.shape, value, number.value * value.scale, mode, moment}, sink,
                                   context);
            LogPoints::Standing& standing = sink.points.standingOf(found);
            // Such a line is a summary or a setting, and no further point of the curve.
            if (!isCounted && standing.isCounted && standing.isProven &&
                !(value.isMeasure && continuesCurve(line, state, sink.points.countOf(found), context)))
                continue;
            standing.isCounted = standing.isCounted || isCounted;
            standing.mayBeEstimators = isCounted && meaning.special != Special::EstimatorEvaluation;
            track = found;
        }
        if (number.form == LineNumber::Form::DecimalComma && proven &&
            !std::exchange(context.lessons.hasDecimalCommas, true))
            context.noteLesson();
        const bool hasDecimalComma = number.form == LineNumber::Form::OneComma && context.lessons.hasDecimalCommas;
        if (proven && !sink.points.standingOf(*track).isProven) sink.points.prove(*track);
        const double printed = hasDecimalComma ? number.value / 1000 : number.value * value.scale;
        sink.points.add(sink.builder, *track, sink.points.inUnitOf(*track, printed, value.unit), moment);
    }
}

// Until a counter comes, which may be never, results are numbered by their lines.
void WorkerRecords::addUncounted(const ShapedLine& line, ShapeState& state, const LogSink& sink, LogContext& context) {
    // One line for each fold is a list of experiments.
    const ShapeMeaning::Value& first = line.shape.meaning().values.front();
    const double part = line.numbers[first.number].value;
    if (namesPartOfJob(first.name) && std::exchange(state.lastPart, part).value_or(part) != part) return;
    for (const ShapeMeaning::Value& value : line.shape.meaning().values) {
        if ((value.isSpaced && !state.hadDecimals) || value.isSetting) continue;
        const Mode mode = value.isMarked ? value.mode : pass_;
        const double printed = line.numbers[value.number].value * value.scale;
        const LogPoints::TrackId track = namesakes_.trackFor({line.shape, value, printed, mode}, sink, context);
        const double number = sink.points.inUnitOf(track, printed, value.unit);
        // A list of experiments is seldom so long.
        constexpr std::size_t manyPasses = 20;
        const bool isOfTest =
            (mode == Mode::Test || splitModeMarker(value.name).mode == Mode::Test) && state.lines < manyPasses;
        // Under settings of its own, each result is another experiment's.
        const bool isOnePerJob = state.lines <= starts_;
        const bool isCurve = (value.isLoss && !isOfTest && !isOnePerJob && !mentionsAny(value.name, {"final"})) ||
                             (isEvaluation(pass_) && passes_ >= manyPasses);
        if (std::isnan(drawnEpoch_) || context.lessons.barsPlaceNothing || !(value.isMarked || value.isMeasure)) {
            sink.points.addUncounted(sink.builder, track, number, isCurve);
        } else if (!sink.points.addAfterBar(sink.builder, track, number, asStep(drawnEpoch_))) {
            context.lessons.barsPlaceNothing = true;
            context.noteLesson();
        }
        state.uncountedTrack = track;
    }
}

void WorkerRecords::noteBarLabel(const ShapedLine& label, LogContext& context) {
    if (std::isnan(epochIn(label))) return;
    // The bars have left behind the only epoch that a line named, as in `Begin at epoch 0`.
    if (std::exchange(drawnEpoch_, epochIn(label)) < epochIn(label) && firstEpochShape_ &&
        drawnEpoch_ > latestEpoch_ + 1 && context.lessons.strayEpochs.emplace(*firstEpochShape_, latestEpoch_).second)
        context.noteLesson();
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
        if (value.isSetting) continue;
        const LogPoints::TrackId track =
            sink.points.trackFor(sink.builder, {value.name, 0, value.mode}, sink.worker, LogPoints::Tier::FinishedBars);
        sink.builder.track(track).key.stem = value.stem;
        sink.points.prove(track);
        const double printed = line.numbers[value.number].value * value.scale;
        sink.points.add(sink.builder, track, sink.points.inUnitOf(track, printed, value.unit), moment);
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
        placesByEpoch_ = context.lessons.epochsOutrunSteps;
        const LogMoment moment = momentOfEpoch(fields.epoch);
        if (moment.origin == Origin::LatestStep) watchStandingStep(moment, layoutState_, context);
        layoutState_.lastStep = moment.step;
        sink.add(fields.values, moment, true);
    }
}

void WorkerRecords::addAtLatest(std::vector<LogField> values, const LogSink& sink) const {
    const auto moment = latestMoment();
    if (!moment) return;
    for (LogField& field : values) {
        if (field.mode == Mode::Global && splitModeMarker(field.key).mode == Mode::Global) field.mode = pass_;
    }
    sink.add(values, *moment);
}

}  // namespace trialview
