#include "readers/formats/console/step_clock.h"

#include <algorithm>
#include <utility>

namespace trialview {

std::int64_t StepClock::advance(std::int64_t count, std::optional<std::int64_t> total, double epoch) {
    epoch = std::floor(epoch);
    if (!last_) {
        first_ = count;
        epoch_ = firstEpoch_ = epoch;
    } else if (!std::isnan(epoch) && epoch != epoch_) {
        enterEpoch(epoch, count);
    } else if (count > *last_) {
        stride_ = count - *last_;
    }
    last_ = count;
    total_ = total;
    return stepOf(count);
}

void StepClock::adoptEpoch(double epoch, std::int64_t count) {
    if (std::isnan(epoch_) && last_ == count) epoch_ = firstEpoch_ = std::floor(epoch);
}

std::int64_t StepClock::stepOf(std::int64_t count) const {
    constexpr double farthest = 0x1p61;
    return static_cast<std::int64_t>(std::clamp(offset_, -farthest, farthest)) + count;
}

bool StepClock::isFollowedBy(std::int64_t count, std::int64_t total, double epoch) const {
    return last_ && total_ && std::floor(epoch) == epoch_ && total < *total_ && count < *last_ &&
           *last_ + std::max<std::int64_t>(stride_, 1) >= *total_;
}

// A job that is resumed goes back only a little.
bool StepClock::startsAgainAt(std::int64_t count) const { return count <= first_ || count < last_.value_or(0) / 2; }

void StepClock::enterEpoch(double epoch, std::int64_t count) {
    const std::int64_t last = last_.value_or(0);
    if (epoch < epoch_) {
        const auto known = offsets_.find(epoch);
        offset_ = known != offsets_.end() ? known->second : epoch > firstEpoch_ ? (epoch - firstEpoch_) * length_ : 0;
        offsets_.erase(offsets_.lower_bound(epoch), offsets_.end());
    } else {
        // An epoch may begin at the count where the last one ended, but not twice in a row.
        const bool stands = count == last && std::exchange(lastAcrossEpochs_, count) == count;
        // A count that has run on through several epochs starts again only with the job.
        constexpr int manyEpochs = 3;
        withinEpochs_ = withinEpochs_ || stands || (count <= last && startsAgainAt(count) && epochsRunOn_ < manyEpochs);
        epochsRunOn_ += withinEpochs_ ? 0 : 1;
        // Without a total, an epoch is as long as it was seen to be. From 0, that is one report more.
        const auto length = static_cast<double>(total_.value_or(last + (count == 0 ? stride_ : 0)));
        if (withinEpochs_) {
            if (!std::isnan(epoch_)) offsets_[epoch_] = offset_;
            length_ = length;
            offset_ += length * (std::isnan(epoch_) ? 1 : epoch - epoch_);
        }
    }
    epoch_ = epoch;
}

bool EvenRise::isShownBy(double count, double epoch) {
    constexpr int fewestRises = 4;
    const bool isSameEpoch = std::exchange(epoch_, epoch) == epoch || std::isnan(epoch);
    const double stride = count - std::exchange(last_, count);
    rises_ = stride > 0 && isSameEpoch ? (std::exchange(stride_, stride) == stride ? rises_ + 1 : 1) : 0;
    return rises_ >= fewestRises;
}

}  // namespace trialview
