#pragma once

#include <optional>
#include <string_view>

#include "model/series/points.h"

namespace trialview {

class BlockMemo;

/// Why a series' step falls or stands. docs/timelines.md has the rules.
enum class Reading : std::uint8_t { Plain, Resumed, Attempts, Parallel, Wrapping, Unstepped };

std::string_view readingName(Reading reading);
std::optional<Reading> readingNamed(std::string_view name);

/// A place in a series where its files show that a job began.
struct Start {
    std::size_t index = 0;                   ///< Of its first point; the series' size if it has none yet.
    std::optional<std::int64_t> purgedFrom;  ///< It disowns earlier points at this step and later ones.
    // What the run's longest series shows of the same start.
    bool jobBeganAgain = false;
    Range jobResumedOver;  ///< The steps from where it went on to its highest.

    bool operator==(const Start&) const = default;
};

/// Whether values go back to their first level where the step falls, as a loss does when training begins again.
enum class ValuesAtFalls : std::uint8_t { Unknown, BeginAgain, GoOn };

/// What is known of a series besides its points.
struct StepEvidence {
    std::vector<Start> starts;  ///< By rising index.
    /// Every start is listed. In a text file, a job can begin again without a trace.
    bool startsAreKnown = false;
    bool stepsAreEpochs = false;
    bool hasOtherWorkers = false;
    ValuesAtFalls values = ValuesAtFalls::Unknown;
};

/// A series as it is to be shown and judged.
struct Timeline {
    struct Attempt {
        Points points;               ///< Never empty. They have places where steps wrap or stand.
        std::vector<Point> resumes;  ///< The first point of each later start that went on with it.
    };

    Reading reading = Reading::Plain;  ///< The weightiest, where several hold.
    bool wraps = false, spreads = false;
    bool isCorrected = false;       ///< The user chose the reading.
    std::vector<Attempt> attempts;  ///< At least one. The last was written last.
    Points superseded;
    StepEvidence evidence;
    std::vector<std::size_t> attemptBegins;  ///< The index in the series of each attempt's first point.
};

using TimelinePtr = std::shared_ptr<const Timeline>;

/// Whether each point lies at its own step, later than the one before.
bool risesAsWritten(const Points& points, bool stepsAreEpochs);

/// Null if there is nothing to say: the steps rise, and no one chose a reading. With a memo, a series that has grown
/// keeps the blocks of its earlier timeline.
TimelinePtr timelineOf(const Points& points, StepEvidence evidence = {}, std::optional<Reading> chosen = std::nullopt,
                       BlockMemo* memo = nullptr);

}  // namespace trialview
