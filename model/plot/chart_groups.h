#pragma once

#include "model/plot/chart_memo.h"
#include "model/plot/curve_lines.h"

namespace trialview {

struct GroupMember {
    const ChartPart* part = nullptr;
    std::size_t index = 0;

    const FoundSeries& found() const { return part->found[index]; }
};

/// A run counts once in its group, by its first worker.
bool countsInGroup(const ChartPart& part, std::size_t index);

/// The members of each group's curve, in the order of the chart.
std::vector<std::vector<GroupMember>> groupsIn(const ChartMemo& memo);
std::vector<const RisingTrace*> tracesOf(const std::vector<GroupMember>& members);

/// Gives `curve`, which has only its looks, the members' mean and band.
ChartMemo::Group drawnGroup(Curve curve, const std::vector<GroupMember>& members, const CurveLines& lines,
                            const ChartMemo::Group* earlier, SpreadKind spread);

template <class Value>
Trace traceOfPiece(const GroupPiece& piece, Value valueOf) {
    Samples samples{piece.x, std::vector<double>(piece.x.size())};
    std::ranges::transform(piece.spreads, samples.y.begin(), valueOf);
    return traceOf(std::move(samples));
}

}  // namespace trialview
