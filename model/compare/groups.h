#pragma once

#include "model/compare/rising_trace.h"
#include "model/compare/spread.h"

namespace trialview {

/// A stretch of a group's curve.
struct GroupPiece {
    Range window;  ///< The x that it answers for. The pieces' windows together leave out none.
    std::vector<double> x;
    std::vector<Spread> spreads;
    bool hasNaN = false;  ///< Some member's value is left out.
    PieceKey inputs = PieceKey("group");
};

/// Several runs' curves as one.
struct GroupCurve {
    std::vector<std::shared_ptr<const GroupPiece>> pieces;
    bool thinned = false;  ///< The runs have so many different x that only some are used.

    const Spread& spreadAt(std::size_t index) const;
};

/// At each x of any of the `members`. A member is interpolated inside its own range, and absent outside it. Pieces of
/// `previous` whose inputs are the same are shared.
GroupCurve groupCurveOf(const std::vector<const RisingTrace*>& members, const GroupCurve* previous = nullptr);

/// `trace` minus `baseline`, inside the baseline's range.
Trace differenceFrom(const Trace& trace, const RisingTrace& baseline, PieceCache& cache);

}  // namespace trialview
