#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "model/series/column.h"

namespace trialview {

/// Turns a counter that may start again in each epoch into steps of the whole job.
class StepClock {
public:
    explicit StepClock(bool countsWithinEpochs) : withinEpochs_(countsWithinEpochs) {}

    /// `epoch` is the latest that the log has named, or NaN.
    std::int64_t advance(std::int64_t count, std::optional<std::int64_t> total, double epoch);

    /// Before `advance`, for a line that has the epoch beside its count: lines without one before it were of that
    /// epoch.
    void adoptEpoch(double epoch, std::int64_t count);

    bool countsWithinEpochs() const { return withinEpochs_; }
    /// It was found to start again only after it had been taken to run on across epochs.
    bool misreadEarlierEpochs() const { return withinEpochs_ && epochsRunOn_ > 0; }
    std::optional<std::int64_t> lastCount() const { return last_; }
    std::optional<std::int64_t> lastTotal() const { return total_; }
    /// Whether a count begins a shorter loop in the same epoch, once this one has all but run out.
    bool isFollowedBy(std::int64_t count, std::int64_t total, double epoch) const;
    std::int64_t stepOf(std::int64_t count) const;

private:
    bool startsAgainAt(std::int64_t count) const;
    void enterEpoch(double epoch, std::int64_t count);

    bool withinEpochs_;
    int epochsRunOn_ = 0;
    std::optional<std::int64_t> last_, total_;
    std::int64_t first_ = 0, stride_ = 1;
    double epoch_ = notANumber;
    double offset_ = 0;
    double firstEpoch_ = notANumber, length_ = 0;  ///< The latter of the last epoch that ended.
    std::map<double, double> offsets_;             ///< By epoch, for a job that goes back to one.
    std::optional<std::int64_t> lastAcrossEpochs_;
};

/// Tells a number that counts, whatever its key: it rises by equal amounts.
class EvenRise {
public:
    /// Whether it has now done so often enough, within one epoch.
    bool isShownBy(double count, double epoch);

private:
    double last_ = notANumber, stride_ = notANumber, epoch_ = notANumber;
    int rises_ = 0;
};

}  // namespace trialview
