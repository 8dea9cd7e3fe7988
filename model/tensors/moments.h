#pragma once

#include <cstddef>
#include <span>

namespace trialview {

/// Not finite if a value is not, or if the sums overflow.
struct Moments {
    double min = 0, max = 0, mean = 0, squaredDeviations = 0;
    std::size_t zeros = 0;
};

/// Two passes with the widest vector instructions that the processor has; keep `values` small enough for its cache.
Moments momentsOf(std::span<const float> values);
Moments momentsOf(std::span<const double> values);

}  // namespace trialview
