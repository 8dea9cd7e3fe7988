#pragma once

#include <any>

#include "model/runs/run.h"
#include "model/series/timeline.h"

namespace trialview {

/// How one file names a series. Its mode and metric in the run are derived later, from this and the file's place.
struct TrackKey {
    std::string name;
    std::string worker;
    Mode mode = Mode::Global;  ///< As the format records it.
    /// What remains of the name where the format has its own marker; the usual markers are sought in this.
    std::string stem;
    /// Set where the format settles the mode whatever the folder and the name say. The stem is then the metric.
    std::optional<Mode> fixedMode;
};

struct ScalarTrack {
    TrackKey key;
    Points points;
    std::optional<int> epochOffset;  ///< As in ScalarSeries.
    /// The file has no step of its own for these points, so a more exact file's series replaces them all.
    bool stepIsBorrowed = false;
    /// Several measurements share a step, as where only the epoch is known: equal ones are no copies of each other.
    bool repeatsAreReal = false;
    /// The file comes to a step again with other values, as a sweep does: those that are equal are no copies either.
    bool measuresAgain = false;
    /// Set where the file itself records what was known of the series' starts.
    std::shared_ptr<const StepEvidence> evidence;
};

template <class R>
struct RecordTrack {
    TrackKey key;
    std::shared_ptr<const std::vector<R>> records;
};

/// Lines of one shape, whose numbers change and gave no point.
struct UnreadLines {
    std::size_t count = 0;
    std::size_t exampleLine = 0;
    std::string example;  ///< Without colour codes, progress bar and rank.
};

/// A writer's note that it began again.
struct Restart {
    double time = 0;
    std::optional<std::int64_t> purgedFrom;  ///< It disowns what was written before at this step and later ones.
    bool opensFile = false;                  ///< No value stands before it.
};

struct Format;

/// Everything that one file has said so far.
struct SourceContent {
    const Format* format = nullptr;  ///< Null for a file that could not be read at all.
    /// The file shows that a job ran here. Settings, and text without values, only add to a run that exists.
    bool makesRun = false;
    bool marksEnd = false;
    /// One process wrote the file, and no other went on in it except at `restarts`.
    bool hasOneWriter = false;
    std::vector<Restart> restarts;
    /// Why the format knows the file and yet leaves it unread.
    std::string_view whyPassedOver;

    std::vector<ScalarTrack> scalars;
    std::vector<RecordTrack<TensorRecord>> tensors;
    std::vector<RecordTrack<HistogramRecord>> histograms;
    std::vector<RecordTrack<MediaRecord>> media;
    Params params;
    std::optional<BestEpoch> bestEpoch;
    /// What the file left open and the reader had to assume, for its user to check.
    std::vector<std::string> assumptions;
    std::vector<UnreadLines> unreadLines;  ///< The most frequent first.
    /// Their `file` is filled in by the loader.
    std::vector<Diagnostic> diagnostics;
    /// What only the format's own rules understand, such as the runs of a file that holds several.
    std::any details;
};

using ContentPtr = std::shared_ptr<const SourceContent>;

}  // namespace trialview
