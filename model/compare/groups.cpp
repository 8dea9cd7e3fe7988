#include "model/compare/groups.h"

#include <algorithm>

namespace trialview {

void SpreadAccumulator::add(double value) {
    if (std::isnan(value)) return;
    const double before = value - mean_;
    mean_ += before / static_cast<double>(++count_);
    squaredDeviations_ += before * (value - mean_);
    sum_ += value;
    range_.add(value);
}

Spread SpreadAccumulator::result() const {
    if (count_ == 0) return {};
    const double deviation = count_ > 1 ? std::sqrt(squaredDeviations_ / static_cast<double>(count_ - 1)) : notANumber;
    return {count_, sum_ / static_cast<double>(count_), deviation, range_.low, range_.high};
}

GroupCurve groupCurveOf(const std::vector<Samples>& members) {
    GroupCurve curve;
    std::size_t total = 0;
    for (std::size_t i = 0; i < members.size(); ++i) {
        total += members[i].x.size();
        if (i == 0 || members[i].x != members[0].x)
            curve.x.insert(curve.x.end(), members[i].x.begin(), members[i].x.end());
    }
    std::ranges::sort(curve.x);
    curve.x.erase(std::unique(curve.x.begin(), curve.x.end()), curve.x.end());

    // By time, no two runs share an x, and the work would grow with the square of their number.
    const std::size_t most = std::max<std::size_t>(
        2, std::max<std::size_t>(20'000'000, total * 4) / std::max<std::size_t>(members.size(), 1));
    if (curve.x.size() > most) {
        for (std::size_t i = 0; i < most; ++i) curve.x[i] = curve.x[i * (curve.x.size() - 1) / (most - 1)];
        curve.x.resize(most);
        curve.thinned = true;
    }

    std::vector<SpreadAccumulator> accumulators(curve.x.size());
    for (const Samples& member : members) {
        if (member.x.empty()) continue;
        std::size_t own = 0;
        for (auto at = std::ranges::lower_bound(curve.x, member.x.front());
             at != curve.x.end() && *at <= member.x.back(); ++at) {
            while (member.x[own] < *at) ++own;
            accumulators[static_cast<std::size_t>(at - curve.x.begin())].add(
                member.x[own] == *at ? member.y[own] : member.interpolate(*at));
        }
    }
    for (const SpreadAccumulator& accumulator : accumulators) curve.spreads.push_back(accumulator.result());
    return curve;
}

Samples differenceFrom(const Samples& samples, const Samples& baseline) {
    Samples result;
    for (std::size_t i = 0; i < samples.x.size() && !baseline.x.empty(); ++i) {
        if (Range{baseline.x.front(), baseline.x.back()}.contains(samples.x[i]))
            result.add(samples.x[i], samples.y[i] - baseline.interpolate(samples.x[i]));
    }
    return result;
}

}  // namespace trialview
