#pragma once

#include <span>

#include "model/series/points.h"

namespace trialview {

class BlockMemo;

/// Consecutive points whose step does not fall, and how far they are moved along the axis.
struct Lap {
    std::size_t begin = 0, end = 0;
    double shift = 0;
};

/// Where the points of one step lie.
enum class Placing : std::uint8_t {
    AtStep,
    Spread,         ///< Evenly up to the next step. Those of a series' only step are counted from it.
    SpreadInEpoch,  ///< The same, but an only step is an epoch, which they do not leave.
    AtEpoch,        ///< The step is the whole part of an epoch such as 1.25.
};

bool hasPartialEpochs(const Points& points);

/// The points with places. `laps` covers them all, in order.
Points placed(const Points& points, std::span<const Lap> laps, Placing placing, BlockMemo* memo);

/// The points that some of the laps cover. Those must be in the order of the series.
Points pointsIn(const Points& points, std::span<const Lap> laps, BlockMemo* memo);

}  // namespace trialview
