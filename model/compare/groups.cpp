#include "model/compare/groups.h"

#include <algorithm>

namespace trialview {
namespace {

using Members = std::vector<const RisingTrace*>;

PieceKey inputsWithin(Range window, const Members& members) {
    PieceKey key("group");
    for (const RisingTrace* member : members) member->describe(window, key);
    return key;
}

/// A window whose pieces must be computed.
class GroupWindow {
public:
    GroupWindow(Range window, const Members& members) : window_(window) {
        for (const RisingTrace* member : members) {
            const std::vector<double>& own = samples_.emplace_back(member->around(window)).x;
            if (samples_.size() > 1 && own == samples_.front().x) continue;
            std::ranges::copy_if(own, std::back_inserter(x_), [&](double x) { return window.contains(x); });
        }
        if (!std::ranges::is_sorted(x_)) std::ranges::sort(x_);
        x_.erase(std::unique(x_.begin(), x_.end()), x_.end());
    }

    std::size_t size() const { return x_.size(); }

    void thinTo(std::size_t most) {
        for (std::size_t i = 0; i < most; ++i) x_[i] = x_[i * (x_.size() - 1) / (most - 1)];
        x_.resize(most);
    }

    void addPieces(const Members& members, GroupCurve& curve) const {
        constexpr std::size_t longest = 8192;
        for (std::size_t begin = 0; begin == 0 || begin < x_.size(); begin += longest) {
            const std::size_t end = std::min(begin + longest, x_.size());
            GroupPiece piece{window_, {x_.data() + begin, x_.data() + end}};
            if (begin > 0) piece.window.low = std::nextafter(x_[begin - 1], infinity);
            if (end < x_.size()) piece.window.high = x_[end - 1];
            accumulate(piece);
            piece.inputs = inputsWithin(piece.window, members);
            curve.pieces.push_back(std::make_shared<const GroupPiece>(std::move(piece)));
        }
    }

private:
    void accumulate(GroupPiece& piece) const {
        std::vector<SpreadAccumulator> accumulators(piece.x.size());
        for (const Samples& member : samples_) {
            if (member.x.empty()) continue;
            auto own =
                static_cast<std::size_t>(std::ranges::lower_bound(member.x, piece.window.low) - member.x.begin());
            for (std::size_t i = own; i < member.x.size() && member.x[i] <= piece.window.high; ++i)
                piece.hasNaN = piece.hasNaN || std::isnan(member.y[i]);
            for (auto at = std::ranges::lower_bound(piece.x, member.x.front());
                 at != piece.x.end() && *at <= member.x.back(); ++at) {
                while (member.x[own] < *at) ++own;
                accumulators[static_cast<std::size_t>(at - piece.x.begin())].add(
                    member.x[own] == *at ? member.y[own] : member.interpolate(*at));
            }
        }
        piece.spreads.reserve(accumulators.size());
        for (const SpreadAccumulator& accumulator : accumulators) piece.spreads.push_back(accumulator.result());
    }

    Range window_;
    std::vector<Samples> samples_;
    std::vector<double> x_;
};

/// By time, no two runs share an x, and the work would grow with the square of their number.
std::size_t mostPositionsFor(const Members& members) {
    constexpr std::size_t affordable = 20'000'000;
    std::size_t total = 0;
    for (const RisingTrace* member : members) total += member->size();
    return std::max<std::size_t>(2, std::max(affordable, total * 4) / std::max<std::size_t>(members.size(), 1));
}

GroupCurve wholeGroupCurve(const Members& members) {
    GroupWindow all({-infinity, infinity}, members);
    GroupCurve curve{.thinned = all.size() > mostPositionsFor(members)};
    if (curve.thinned) all.thinTo(mostPositionsFor(members));
    all.addPieces(members, curve);
    return curve;
}

}  // namespace

const Spread& GroupCurve::spreadAt(std::size_t index) const {
    auto piece = pieces.begin();
    for (; index >= (*piece)->x.size(); ++piece) index -= (*piece)->x.size();
    return (*piece)->spreads[index];
}

GroupCurve groupCurveOf(const Members& members, const GroupCurve* previous) {
    if (previous == nullptr || previous->thinned) return wholeGroupCurve(members);
    GroupCurve curve;
    const std::size_t most = mostPositionsFor(members);
    std::size_t positions = 0;
    for (const auto& piece : previous->pieces) {
        std::optional<GroupWindow> changed;
        if (inputsWithin(piece->window, members).bytes() != piece->inputs.bytes())
            changed.emplace(piece->window, members);
        positions += changed ? changed->size() : piece->x.size();
        if (positions > most) return wholeGroupCurve(members);
        changed ? changed->addPieces(members, curve) : curve.pieces.push_back(piece);
    }
    return curve;
}

Trace differenceFrom(const Trace& trace, const RisingTrace& baseline, PieceCache& cache) {
    Trace result;
    for (const TraceChunk& chunk : trace) {
        PieceKey key("difference");
        baseline.describe(xRangeOf(chunk, cache), key.addChunk(chunk));
        const auto piece = cache.get(std::move(key), [&] {
            Samples difference;
            const Range covered = baseline.xRange();
            for (std::size_t i = 0; i < chunk.size; ++i) {
                const double x = chunk.xAt(i);
                if (covered.contains(x)) difference.add(x, chunk.y.at(i) - baseline.interpolate(x));
            }
            return traceOf(std::move(difference));
        });
        result.insert(result.end(), piece->begin(), piece->end());
    }
    return result;
}

}  // namespace trialview
