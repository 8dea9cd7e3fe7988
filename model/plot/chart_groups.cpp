#include "model/plot/chart_groups.h"

namespace trialview {

bool countsInGroup(const ChartPart& part, std::size_t index) {
    const FoundSeries& found = part.found[index];
    return std::none_of(part.found.data(), &found, [&](const FoundSeries& other) {
        return other.curve == found.curve && other.member == found.member &&
               other.series.id.mode == found.series.id.mode;
    });
}

std::vector<std::vector<GroupMember>> groupsIn(const ChartMemo& memo) {
    std::vector<std::vector<GroupMember>> all;
    std::map<std::tuple<std::string_view, std::size_t, std::string_view, Mode>, std::size_t> positions;
    for (const auto& part : memo.parts) {
        for (std::size_t i = 0; i < part->found.size(); ++i) {
            const auto [entry, isNew] = positions.try_emplace(
                {part->run->group, part->found[i].curve, part->found[i].member, part->found[i].series.id.mode},
                all.size());
            if (isNew) all.emplace_back();
            if (countsInGroup(*part, i)) all[entry->second].push_back({part.get(), i});
        }
    }
    return all;
}

std::vector<const RisingTrace*> tracesOf(const std::vector<GroupMember>& members) {
    std::vector<const RisingTrace*> traces(members.size());
    std::ranges::transform(members, traces.begin(), [](const GroupMember& m) { return &m.part->rising[m.index]; });
    return traces;
}

ChartMemo::Group drawnGroup(Curve curve, const std::vector<GroupMember>& members, const CurveLines& lines,
                            const ChartMemo::Group* earlier, SpreadKind spread) {
    const ChartOptions& options = lines.options();
    const Curve before = earlier != nullptr ? *earlier->curve : Curve{.bands = {Band{}}};
    const auto cache = std::make_shared<PieceCache>();
    if (earlier != nullptr) cache->inherit(earlier->cache.get());
    curve.group = std::make_shared<const GroupCurve>(groupCurveOf(tracesOf(members), before.group.get()));
    const auto traceFor = [&](std::string_view purpose, auto valueOf) {
        Trace trace;
        for (const auto& piece : curve.group->pieces) {
            const auto part = cache->get(
                PieceKey(purpose).addShared(piece).addNumber(static_cast<double>(spread)).addNumber(options.logY),
                [&] { return traceOfPiece(*piece, valueOf); });
            trace.insert(trace.end(), part->begin(), part->end());
        }
        return trace;
    };
    const auto edge = [&](double sign) {
        return [&options, sign, spread](const Spread& s) {
            const double extreme = sign < 0 ? s.min : s.max;
            const double value = sign < 0 ? s.band(spread).low : s.band(spread).high;
            return options.logY && value <= 0 ? extreme : value;
        };
    };
    lines.set(curve, traceFor("mean", &Spread::mean), before);
    curve.bands.push_back(
        lines.band(curve, traceFor("low", edge(-1)), traceFor("high", edge(1)), before.bands.front()));
    return {tracesOf(members), std::make_shared<const Curve>(std::move(curve)), cache};
}

}  // namespace trialview
