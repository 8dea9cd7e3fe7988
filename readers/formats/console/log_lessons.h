#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

namespace trialview {

/// What later lines of a log have shown about earlier ones. With a new lesson, the log is read again from its start.
struct LogLessons {
    /// What the counter of an evaluation line is.
    enum class PassCount : std::uint8_t { Step, Progress, Size };
    /// Where a counter is printed after its results.
    enum class Late : std::uint8_t { Never, InBlocks, AtEpochEnds, InSummaries };

    Late lateCounters = Late::Never;
    std::string shapeAbove, summaryShape;     ///< With `InSummaries`: the losses, and the line under them that counts.
    std::set<std::string> shapesOfParts;      ///< They come once for each class or client.
    std::set<std::string> epochShapes;        ///< Their bare count is an epoch: the batches start again after it.
    std::set<std::string> believedShapes;     ///< Their counter was doubted at first, while results came under it.
    std::set<std::string> shapesPrintedOnce;  ///< Their first two lines were equal by chance.
    std::set<std::string> continuingShapes;   ///< They have no counter, and carry on a curve of lines that had one.
    std::set<std::string> countersWithinEpochs;      ///< By their words.
    std::map<std::string, std::size_t> falseCounts;  ///< By shape: how many of its likeliest counters do not rise.
    std::map<std::string, PassCount> passCounts;     ///< By shape.
    std::set<std::string> risingHeadings;            ///< Shapes with a lone count that has risen.
    std::set<std::string> risingKeys;                ///< Keys that are no counter's, of numbers that rise as one.
    std::set<std::pair<std::string, std::string>> titledNames;  ///< By shape: names that other kinds of line have too.
    std::set<std::pair<std::string, double>> strayEpochs;  ///< By shape: named before training began at a lower one.
    std::map<std::size_t, double> jobStarts;  ///< By line: the epoch that a later job has behind it there, or NaN.
    std::size_t lastSettingsLine = 0;         ///< An `epoch: 30` up to here is no heading.
    bool hasPlainBoxes = false;               ///< Boxes without a loss or score were seen to count up.
    bool barsPlaceNothing = false;            ///< Results did not come once under each epoch's bar.
    bool epochsOutrunSteps = false;           ///< Epoch after epoch had results, and no new step came.
    bool hasDecimalCommas = false;
    bool hasRankLabels = false;  ///< `srun --label` put `3: ` before each line.
    bool hasStaleBars = false;   ///< Buffered output came long after its progress bars.
    std::size_t count = 0;
};

/// What the workers of one log share.
struct LogContext {
    LogLessons lessons;
    bool mustRestart = false;
    bool isEstimators = false;
    bool tookLoopForEvaluation = false;

    /// Call after changing `lessons`.
    void noteLesson() {
        // Past this, a lesson holds only for the lines that follow.
        constexpr std::size_t mostReadings = 24;
        mustRestart = mustRestart || ++lessons.count < mostReadings;
    }
};

}  // namespace trialview
