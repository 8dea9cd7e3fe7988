#pragma once

#include "readers/formats/console/line_fields.h"
#include "readers/formats/console/printed_unit.h"
#include "readers/kit/content_builder.h"

namespace trialview {

/// When printed values were measured.
struct LogMoment {
    enum class Origin : std::uint8_t { PrintedStep, LatestStep, Epoch };

    std::int64_t step = 0;
    double epoch = notANumber;
    Origin origin = Origin::PrintedStep;
    /// The line before it, of the same kind, was another measurement at this step.
    bool sharesStep = false;

    static LogMoment atEpoch(std::int64_t epoch) { return {epoch, static_cast<double>(epoch), Origin::Epoch}; }
};

/// Adds a console log's values to its content, and knows which of its tracks are to be believed.
class LogPoints {
public:
    using TrackId = ContentBuilder::TrackId;

    /// Tracks count only where the log has none of an earlier tier.
    enum class Tier : std::uint8_t { Records, FinishedBars, Uncounted };

    /// What is known of a track besides its points.
    struct Standing {
        bool isProven = false;         ///< Otherwise it is left out.
        bool isCounted = false;        ///< Some of its lines have a counter.
        bool mayBeEstimators = false;  ///< Of the kind that an Estimator prints while it trains.
        bool followsBars = false;      ///< It has no counter but the epochs of bars, and is shown beside their values.
        Tier tier = Tier::Records;
    };

    TrackId trackFor(ContentBuilder& builder, const LogField& field, std::string_view worker,
                     Tier tier = Tier::Records);
    Standing& standingOf(TrackId track) { return tracks_[track].standing; }
    /// A track keeps the first unit that was printed for it.
    double inUnitOf(TrackId track, double value, const PrintedUnit& unit) {
        return unit.kind == PrintedUnit::Kind::None ? value : converted(track, value, unit);
    }
    void prove(TrackId track);
    void add(ContentBuilder& builder, TrackId track, double value, const LogMoment& moment);

    /// For values that are surely results.
    void add(ContentBuilder& builder, const std::vector<LogField>& values, std::string_view worker,
             const LogMoment& moment, bool mayBeEstimators = false);

    /// Numbers a line's values by how many came before them. Five that change prove the track, once some value
    /// is surely of a curve: scores alone are as likely a list of experiments.
    void addUncounted(ContentBuilder& builder, TrackId track, double value, bool isOfCurve);

    /// For a result under a bar that named its epoch. False, and nothing added, if the track does not come once for
    /// each bar: it is of batches, or was buffered.
    bool addAfterBar(ContentBuilder& builder, TrackId track, double value, std::int64_t epoch);

    /// Whether the log has given records.
    bool hasProven() const { return bestTier_ == Tier::Records; }
    bool hasAnyProven() const { return bestTier_.has_value(); }
    bool isShown(TrackId track) const;
    std::size_t countOf(TrackId track) const { return tracks_[track].count; }
    bool hasOnePointAStep(TrackId track) const { return tracks_[track].pointsStacked == 0; }
    /// Whether the track's last point is at this step, with another value.
    bool contradicts(TrackId track, std::int64_t step, double value) const;

    /// Before `finish`: what became of values that had no counter of their own.
    std::vector<std::string> assumptions(ContentBuilder& builder) const;

    /// Once all lines are in: empties the tracks that are not shown. In an Estimator's log, values that name no mode
    /// are `train`.
    void finish(ContentBuilder& builder, bool isEstimators) const;

private:
    struct TrackState {
        Standing standing;
        std::size_t count = 0;
        std::int64_t lastStep = 0, highestStep = 0;
        std::uint64_t lastBits = 0, lastEpochBits = 0;
        std::size_t pointsBehind = 0;   ///< At a step below the highest before them.
        std::size_t pointsStacked = 0;  ///< At the step of the one before.
        TrackId next = 0;               ///< The track that followed last time.
    };

    double converted(TrackId track, double value, const PrintedUnit& unit);

    /// Whether steps that come again have other values, which means that training ran again and was not printed twice.
    bool holdsSeveralStarts(ContentBuilder& builder) const;

    /// Keeps a batch's `loss` from being taken for training's, and so joined with the `loss` of `Train: loss`.
    void keepBatchesApart(ContentBuilder& builder) const;

    std::vector<TrackState> tracks_;
    std::vector<PrintedUnit> units_;  ///< By track.
    TrackId last_ = 0;
    std::optional<Tier> bestTier_;
    bool hasUncountedCurve_ = false;
    /// A sample of the points that were behind: the first, second, fourth and so on of each track.
    std::vector<std::pair<TrackId, std::int64_t>> revisits_;
};

/// Where a layout of several lines puts its values. A layout's `take` returns whether the line was its own.
struct LogSink {
    ContentBuilder& builder;
    LogPoints& points;
    std::string_view worker;

    void add(const std::vector<LogField>& values, const LogMoment& moment, bool mayBeEstimators = false) const {
        points.add(builder, values, worker, moment, mayBeEstimators);
    }
    /// For values that were held back while later lines were read.
    void addFromLine(std::size_t line, const std::vector<LogField>& values, const LogMoment& moment) const {
        const std::size_t current = builder.line();
        builder.atLine(line);
        add(values, moment);
        builder.atLine(current);
    }
};

}  // namespace trialview
