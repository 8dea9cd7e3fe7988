#pragma once

#include "model/series/points.h"

namespace trialview {

class BlockMemo;

/// Keeps the first of points with the same step, value and time, unless their epochs differ. Blocks without repeats are
/// shared, not copied.
Points withoutRepeats(Points points, BlockMemo* memo = nullptr);

struct ValuesAtStep {
    std::size_t count = 0;
    bool differ = false;
};

/// Looks through every block whose range has the step.
ValuesAtStep valuesAt(const Points& points, std::int64_t step);

}  // namespace trialview
