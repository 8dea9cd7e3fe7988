#include "readers/formats/console/job_starts.h"

#include <cmath>
#include <utility>

namespace trialview {

std::optional<double> JobStarts::noteBatch(std::size_t line, std::int64_t count, double latestEpoch,
                                           const LogLessons& lessons) {
    if (!lastCount_) epochsComeBelow_ = std::isnan(latestEpoch);
    if (std::exchange(lastCount_, count) <= count || !epochsComeBelow_) return std::nullopt;
    if (const auto known = lessons.jobStarts.find(line); known != lessons.jobStarts.end()) return known->second;
    fellAt_ = line;
    return std::nullopt;
}

void JobStarts::noteEpoch(double epoch, double latestEpoch, LogContext& context) {
    if (std::isnan(firstEpoch_)) firstEpoch_ = epoch;
    const std::optional<std::size_t> start = std::exchange(fellAt_, std::nullopt);
    // Each costs a reading.
    constexpr std::size_t mostStarts = 10;
    if (!start || !(epoch <= latestEpoch) || context.lessons.jobStarts.size() >= mostStarts) return;
    context.lessons.jobStarts[*start] = epoch > firstEpoch_ ? epoch - 1 : notANumber;
    context.noteLesson();
}

}  // namespace trialview
