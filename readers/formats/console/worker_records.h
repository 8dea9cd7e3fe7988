#pragma once

#include "readers/formats/console/by_shape.h"
#include "readers/formats/console/job_starts.h"
#include "readers/formats/console/log_lessons.h"
#include "readers/formats/console/log_points.h"
#include "readers/formats/console/namesakes.h"
#include "readers/formats/console/settings_list.h"
#include "readers/formats/console/shaped_line.h"
#include "readers/formats/console/step_clock.h"

namespace trialview {

/// Follows the lines of one process: where training is, and so which step and mode each value has.
class WorkerRecords {
public:
    /// How often lines of one shape came, and what became of them.
    struct Tally {
        std::size_t lines = 0, changes = 0;
        std::size_t exampleLine = 0;
        std::string example;
        std::vector<std::optional<LogPoints::TrackId>> tracks;  ///< For each of its values.
        std::optional<LogPoints::TrackId> uncountedTrack;
        bool wasUsed = false;  ///< As a heading, or by a layout.
    };

    void read(const ShapedLine& line, const LogSink& sink, LogContext& context);
    /// For a counter among the results of an evaluation, which it does not end.
    void readWithinPass(const ShapedLine& line, const LogSink& sink, LogContext& context);
    /// For the lines above the one that names this epoch or step.
    void expect(double place, bool isEpoch);
    /// The results under a bar are of the epoch that it names.
    void noteBarLabel(const ShapedLine& label, LogContext& context);
    /// The label and postfix of a finished progress bar.
    void readBar(const ShapedLine& line, const LogSink& sink);
    /// A record that a layout or a pattern found.
    void add(const LineFields& fields, const LogSink& sink, LogContext& context,
             std::optional<std::int64_t> total = {});
    /// Results without a counter, at the place where training now is.
    void addAtLatest(std::vector<LogField> values, const LogSink& sink) const;

    bool hasSeen(const LineShape& shape) const { return shapes_.contains(shape.id()); }

    template <class Use>
    void forEachTally(Use use) const {
        for (const auto& [id, state] : shapes_.all()) use(id, state);
    }

private:
    static constexpr std::size_t risesBeyondChance = 10;

    struct ShapeState : Tally {
        std::size_t falseCounts = 0;
        LogLessons::PassCount passCount = LogLessons::PassCount::Step;
        std::uint64_t lastHash = 0, namesHash = 0;
        std::size_t records = 0, stepChanges = 0;
        std::optional<std::int64_t> lastStep;

        std::optional<double> lastCount;
        std::optional<std::int64_t> lastTotal;
        double lastEpoch = notANumber, lastStride = 0;
        bool roseEvenly = false;
        std::size_t rises = 0, falls = 0, stands = 0, standsAcrossEpochs = 0;
        std::size_t trainingRecordsBefore = 0, measuresBefore = 0, lastLine = 0, risesApart = 0;
        std::optional<std::size_t> passOpenedAt;  ///< Its last line, if that came first in an evaluation.
        bool cameInPass = false, cameOutsidePass = false;
        bool cameInARow = false, showedProgress = false, cameBeforeRecords = false;
        bool hadDecimals = false, isPrintedTwice = false;
        std::size_t doubledRecords = 0, lastDoubled = 0;
        std::vector<EvenRise> keyedRises;
        double placedEpoch = notANumber, namedEpoch = notANumber;
        std::optional<std::pair<double, double>> listedPlace;  ///< Epoch and count, while it is taken for settings.
        std::size_t listedRises = 0;
        std::size_t epochsAtOneStep = 0;
        bool namedEpochInPass = false;
        bool leftEpochs = false;  ///< Its bare count has been another number than the epoch.
        bool isBelieved = false, isOfParts = false;
        std::optional<std::size_t> doubtedSince;  ///< How many results without a step had come by then.
        std::optional<double> lastPart;           ///< Its fold, or its class.
        /// While it is taken for a summary: the size of its curve, and `stepChanges` when that was new.
        std::size_t summedPoints = 0, summedSince = 0;

        /// A few ids in brackets may rise too, but not evenly.
        bool countsSteadily(const ShapeMeaning::Count& count) const {
            const bool isEven = count.rank > ShapeMeaning::Rank::Bare || roseEvenly || rises >= risesBeyondChance;
            return isEven && rises >= 2 + 2 * falls;
        }
    };

    ShapeState& tally(const ShapedLine& line, const LogContext& context, bool& repeatsItself);
    bool listsSettings(const ShapedLine& line, ShapeState& state, LogContext& context) const;
    bool isQuoted(const ShapedLine& line, const ShapeState& state);
    void followPass(const ShapeMeaning& meaning, ShapeState& state);
    void readHeading(const ShapedLine& line, ShapeState& state, LogContext& context);
    bool isRisingHeading(const ShapedLine& line, const ShapeMeaning::Count& count, ShapeState& state,
                         LogContext& context) const;
    void weighDoubt(const ShapedLine& line, ShapeState& state, bool isBelievedNow, LogContext& context) const;
    void watchStandingStep(const LogMoment& moment, ShapeState& state, LogContext& context) const;
    void forgetClocks();
    void openEpoch(double epoch);
    void noteEpoch(const ShapedLine& line, double epoch, LogContext& context);
    void watchKeyedCounts(const ShapedLine& line, ShapeState& state, LogContext& context) const;
    const ShapeMeaning::Count* countOf(const ShapedLine& line, ShapeState& state, double epoch,
                                       LogContext& context) const;
    bool isEvaluationInDisguise(const ShapedLine& line, const ShapeMeaning::Count& count, const ShapeState& state,
                                double epoch, LogContext& context);
    void watchBareEpochs(const ShapedLine& line, const ShapeMeaning::Count& count, const ShapeState& state,
                         LogContext& context);
    bool repeatsEpoch(const ShapedLine& line, const ShapeMeaning::Count& count, ShapeState& state) const;
    bool isProgressOfPass(const ShapedLine& line, std::int64_t counted, ShapeState& state, LogContext& context) const;
    std::optional<LogMoment> momentOf(const ShapedLine& line, ShapeState& state, LogContext& context);
    std::optional<LogMoment> momentInPass(const ShapedLine& line, const ShapeMeaning::Count& count, ShapeState& state,
                                          double epoch, LogContext& context);
    std::int64_t advance(const std::string& word, std::int64_t count, std::optional<std::int64_t> total,
                         LogContext& context);
    LogMoment momentOfEpoch(double epoch) const;
    std::optional<LogMoment> latestMoment() const;
    bool isDouble(const ShapedLine& line, ShapeState& state, const LogMoment& moment, bool repeatsItself,
                  LogContext& context);
    bool continuesCurve(const ShapedLine& line, ShapeState& state, std::size_t pointsOfCurve,
                        LogContext& context) const;
    void watchParts(const ShapedLine& line, ShapeState& state, const LogMoment& moment, LogContext& context) const;
    LogPoints::TrackId trackFor(const ShapedLine& line, const ShapeState& state, Namesakes::Use use,
                                const LogSink& sink, LogContext& context);
    bool sharesStep(const LineFields& fields, std::int64_t step);
    void addUncounted(const ShapedLine& line, ShapeState& state, const LogSink& sink, LogContext& context);
    bool isProven(const ShapeMeaning& meaning, const ShapeState& state, const LogSink& sink) const;
    void addValues(const ShapedLine& line, ShapeState& state, const LogMoment& moment, const LogSink& sink,
                   LogContext& context);

    Namesakes namesakes_;
    SettingsList settings_;
    JobStarts jobStarts_;
    ByShape<ShapeState> shapes_;
    ShapeState layoutState_;  ///< For the records that have no shape.
    std::vector<std::pair<std::string, StepClock>> clocks_;
    std::optional<std::size_t> trainingClock_;
    std::size_t trainingRecords_ = 0, measuresSeen_ = 0, passes_ = 0, resultsWithoutStep_ = 0;
    const ShapeMeaning* lastTraining_ = nullptr;  ///< Of the latest training record.
    double otherCounted_ = 0;                     ///< Its last counter: the `iter 80` beside its `step 10`.
    std::vector<const LineShape*> bareLines_;     ///< Since the last record with another kind of counter.
    bool expectsQuote_ = false;
    std::optional<std::size_t> bestLine_;  ///< The latest of a title of the best results, or of what it quotes.
    bool placesByEpoch_ = false;
    bool hasRecords_ = false;
    bool hasResults_ = false;         ///< Some record was surely one of training.
    bool hasCountedResults_ = false;  ///< Some loss or score had a step on its line.

    std::optional<std::int64_t> latestStep_;
    bool stepsAreReal_ = false;  ///< More than one stray `step 0` has set `latestStep_`.
    double latestEpoch_ = notANumber;
    double heading_ = notANumber;            ///< The epoch of the heading that the lines stand under.
    double barEpoch_ = notANumber;           ///< The latest that a finished bar with results has named.
    double drawnEpoch_ = notANumber;         ///< The same of any bar.
    std::optional<std::size_t> epochShape_;  ///< Of the line that last began an epoch.
    bool isUnderHeading_ = false;
    bool isAmongResults_ = false;                 ///< A score without a counter has come since the last record.
    std::optional<std::size_t> onlyHeadingLine_;  ///< While one heading is all that has counted.
    std::optional<std::string> firstEpochShape_;  ///< While no other epoch has been named.
    bool isAmongSettings_ = false;
    std::size_t starts_ = 0;    ///< How often the job has printed its settings.
    Mode pass_ = Mode::Global;  ///< Of the evaluation that is going on.
    bool passHasResults_ = false;

    /// The record before, to tell a line that two loggers printed.
    struct LastRecord {
        std::size_t shape = 0;
        std::uint64_t hash = 0;
        std::int64_t step = 0;
    };
    std::optional<LastRecord> lastRecord_, lastLayoutRecord_;
};

}  // namespace trialview
