#pragma once

#include <optional>

#include "model/series/column.h"
#include "readers/formats/console/log_lessons.h"

namespace trialview {

/// Where each epoch is named only below its batches, a job that starts again shows it one epoch late. This finds the
/// line at which it did start, for the next reading.
class JobStarts {
public:
    /// For a batch's line that names no epoch. If a job starts here: the epoch that it has behind it, or NaN.
    std::optional<double> noteBatch(std::size_t line, std::int64_t count, double latestEpoch,
                                    const LogLessons& lessons);
    void noteEpoch(double epoch, double latestEpoch, LogContext& context);

private:
    std::optional<std::int64_t> lastCount_;
    std::optional<std::size_t> fellAt_;  ///< Since an epoch was last named.
    double firstEpoch_ = notANumber;
    bool epochsComeBelow_ = false;
};

}  // namespace trialview
