#include "model/series/repeats.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "model/series/block_memo.h"
#include "model/series/points_writer.h"

namespace trialview {
namespace {

struct Identity {
    std::int64_t step, globalStep;
    std::uint64_t time, value;
    std::size_t position;
    double epoch;

    auto key() const { return std::tie(step, globalStep, time, value); }
    bool operator<(const Identity& other) const {
        return key() != other.key() ? key() < other.key() : position < other.position;
    }
};

std::uint64_t comparableBits(double value) {
    return std::bit_cast<std::uint64_t>(std::isnan(value) ? notANumber : value);
}

Identity identityOf(const Point& point, std::size_t position) {
    const bool integer = point.value.type() == ColumnType::Int64 || point.value.type() == ColumnType::UInt64;
    return {point.step,
            point.globalStep,
            comparableBits(point.time),
            integer ? point.value.bits() : comparableBits(point.value.toDouble()),
            position,
            point.epoch};
}

/// Which points of `block` stand earlier in it, or in one of `earlier`. Empty if none does.
std::vector<bool> findRepeats(const Block& block, const std::vector<BlockPtr>& earlier) {
    std::vector<Identity> identities;
    Range shared;
    for (const BlockPtr& other : earlier) {
        shared.add(other->steps);
        for (std::size_t i = 0; i < other->size; ++i) {
            if (block.steps.contains(other->step.at(i))) identities.push_back(identityOf(other->at(i), 0));
        }
    }
    for (std::size_t i = 0; i < block.size; ++i) {
        if (block.mayRepeatPoints || shared.contains(block.step.at(i))) {
            identities.push_back(identityOf(block.at(i), i + 1));
        }
    }
    std::sort(identities.begin(), identities.end());

    std::vector<bool> repeats;
    std::set<std::uint64_t> epochs;  // Of the points kept with this key. One that is unknown may be any.
    for (std::size_t i = 1; i < identities.size(); ++i) {
        const Identity& point = identities[i];
        if (point.key() != identities[i - 1].key()) {
            epochs.clear();
            continue;
        }
        if (epochs.empty()) epochs.insert(comparableBits(identities[i - 1].epoch));
        const bool mayBeAny = std::isnan(point.epoch) || epochs.contains(comparableBits(notANumber));
        const bool isNew = (point.position == 0 || !mayBeAny) && epochs.insert(comparableBits(point.epoch)).second;
        if (point.position == 0 || isNew) continue;
        repeats.resize(block.size);
        repeats[point.position - 1] = true;
    }
    return repeats;
}

Points blockWithoutRepeats(const BlockPtr& block, const std::vector<BlockPtr>& earlier) {
    const std::vector<bool> repeats = findRepeats(*block, earlier);
    if (repeats.empty()) {
        Points whole;
        whole.append(block);
        return whole;
    }
    PointsWriter kept;
    for (std::size_t i = 0; i < block->size; ++i) {
        if (!repeats[i]) kept.add(block->at(i));
    }
    return kept.take();
}

}  // namespace

Points withoutRepeats(Points points, BlockMemo* memo) {
    double highestStep = -infinity;
    const auto onlyRises = [&](const BlockPtr& block) {
        return !block->mayRepeatPoints && block->steps.low > std::exchange(highestStep, block->steps.high);
    };
    if (std::ranges::all_of(points.blocks(), onlyRises)) return points;

    Points result;
    Range stepsSoFar;
    for (const BlockPtr& block : points.blocks()) {
        std::vector<BlockPtr> overlapping;
        if (stepsSoFar.overlaps(block->steps)) {
            for (const BlockPtr& earlier : result.blocks()) {
                if (earlier->steps.overlaps(block->steps) && earlier->times.overlaps(block->times)) {
                    overlapping.push_back(earlier);
                }
            }
        }
        stepsSoFar.add(block->steps);
        if (!block->mayRepeatPoints && overlapping.empty()) {
            result.append(block);
            continue;
        }
        BlockMemo::Key key{BlockMemo::Task::Repeats, overlapping};
        key.blocks.push_back(block);
        const auto compute = [&] { return BlockMemo::Value{blockWithoutRepeats(block, overlapping)}; };
        const Points kept = BlockMemo::recall(memo, std::move(key), compute).points;
        for (const BlockPtr& part : kept.blocks()) result.append(part);
    }
    return result;
}

ValuesAtStep valuesAt(const Points& points, std::int64_t step) {
    ValuesAtStep found;
    std::uint64_t first = 0;
    for (const BlockPtr& block : points.blocks()) {
        if (!block->steps.contains(static_cast<double>(step))) continue;
        for (std::size_t i = 0; i < block->size; ++i) {
            if (block->step.integerAt(i) != step) continue;
            const auto bits = std::bit_cast<std::uint64_t>(block->value.at(i));
            if (found.count++ == 0) first = bits;
            found.differ = found.differ || bits != first;
        }
    }
    return found;
}

}  // namespace trialview
