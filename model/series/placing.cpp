#include "model/series/placing.h"

#include "model/series/block_memo.h"
#include "model/series/blocks.h"
#include "model/series/step_lookup.h"

namespace trialview {
namespace {

double partOfEpoch(double epoch) { return std::isfinite(epoch) ? epoch - std::floor(epoch) : 0; }

class Placer {
public:
    Placer(const Points& points, std::span<const Lap> laps, Placing placing)
        : points_(points), laps_(laps), placing_(placing) {}

    /// For the points of a block that begins at `position`, from its point `from` on.
    void fill(const Block& block, std::size_t position, std::size_t from, std::span<double> places) const {
        auto lap = std::ranges::upper_bound(laps_, position + from, {}, &Lap::end);
        const bool spreads = placing_ == Placing::Spread || placing_ == Placing::SpreadInEpoch;
        Share share;
        for (std::size_t i = 0; i < places.size(); ++i) {
            const std::size_t index = position + from + i;
            if (index >= lap->end) ++lap;
            if (spreads && index >= share.end) share = shareFrom(i == 0 ? firstAt(index, *lap) : index, *lap);
            places[i] =
                block.step.at(from + i) + lap->shift + share.distance * static_cast<double>(index - share.begin);
            if (placing_ == Placing::AtEpoch) places[i] += partOfEpoch(block.epoch.at(from + i));
        }
    }

    std::int64_t bitsAt(const Block& block, std::size_t position, std::size_t i) const {
        double place = 0;
        fill(block, position, i, {&place, 1});
        return std::bit_cast<std::int64_t>(place);
    }

private:
    /// The points that share a step.
    struct Share {
        std::size_t begin = 0, end = 0;
        double distance = 0;
    };

    std::size_t firstAt(std::size_t index, const Lap& lap) const {
        const std::int64_t step = points_.stepAt(index);
        return firstIndexWhere(lap.begin, index, [&](std::size_t i) { return points_.stepAt(i) == step; });
    }

    Share shareFrom(std::size_t begin, const Lap& lap) const {
        const std::int64_t step = points_.stepAt(begin);
        const auto isLater = [&](std::size_t i) { return points_.stepAt(i) > step; };
        // The next step is mostly near.
        std::size_t reach = 1;
        while (begin + reach < lap.end && !isLater(begin + reach)) reach *= 4;
        const std::size_t end = firstIndexWhere(begin + reach / 4, std::min(begin + reach, lap.end), isLater);
        const auto gapTo = [&](std::size_t i) {
            return std::abs(static_cast<double>(points_.stepAt(i)) - static_cast<double>(step));
        };
        const auto count = static_cast<double>(end - begin);
        if (end < lap.end) return {begin, end, gapTo(end) / count};
        // The last step is taken to be as the one before, so that its points stay where they are while more come.
        if (begin > lap.begin)
            return {begin, end,
                    gapTo(begin - 1) / std::max(count, static_cast<double>(begin - firstAt(begin - 1, lap)))};
        const bool isOnlyStep = points_.stepAt(0) == step && points_.stepAt(points_.size() - 1) == step &&
                                std::ranges::all_of(laps_, [](const Lap& other) { return other.shift == 0; });
        return {begin, end, isOnlyStep && placing_ == Placing::Spread ? 1 : 1 / count};
    }

    IndexedPoints points_;
    std::span<const Lap> laps_;
    Placing placing_;
};

BlockPtr recalledBlock(BlockMemo* memo, BlockMemo::Key key, const std::function<BlockPtr()>& make) {
    const auto compute = [&] {
        BlockMemo::Value value;
        value.points.append(make());
        return value;
    };
    return BlockMemo::recall(memo, std::move(key), compute).points.blocks().front();
}

}  // namespace

bool hasPartialEpochs(const Points& points) {
    if (points.empty()) return false;
    // The first points tell, so that an append does not cost by the series.
    constexpr std::size_t enough = 64;
    const Block& first = *points.blocks().front();
    for (std::size_t i = 0; i < std::min(first.size, enough); ++i) {
        if (partOfEpoch(first.epoch.at(i)) > 0) return true;
    }
    return false;
}

Points placed(const Points& points, std::span<const Lap> laps, Placing placing, BlockMemo* memo) {
    const Placer placer(points, laps, placing);
    Points result;
    std::size_t position = 0;
    for (const BlockPtr& block : points.blocks()) {
        // The places in between follow from the block's own steps and its number of laps.
        const auto lapsIn =
            std::ranges::count_if(std::span(std::ranges::upper_bound(laps, position, {}, &Lap::end),
                                            std::ranges::lower_bound(laps, position + block->size, {}, &Lap::begin)),
                                  [](const Lap& lap) { return lap.shift != 0; });
        const BlockMemo::Key key{
            BlockMemo::Task::Placing,
            {block},
            {placer.bitsAt(*block, position, 0), placer.bitsAt(*block, position, block->size - 1),
             placer.bitsAt(*block, position, block->size / 2), lapsIn, static_cast<std::int64_t>(placing)}};
        result.append(recalledBlock(memo, key, [&] {
            std::vector<double> places(block->size);
            placer.fill(*block, position, 0, places);
            return withPlaces(block, places);
        }));
        position += block->size;
    }
    return result;
}

Points pointsIn(const Points& points, std::span<const Lap> laps, BlockMemo* memo) {
    Points result;
    auto block = points.blocks().begin();
    std::size_t position = 0;
    for (auto lap = laps.begin(); lap != laps.end(); ++lap) {
        std::size_t from = lap->begin;
        while (lap + 1 != laps.end() && lap[1].begin == lap->end) ++lap;
        while (from < lap->end) {
            while (position + (*block)->size <= from) position += (*block++)->size;
            const std::size_t begin = from - position;
            const std::size_t end = std::min((*block)->size, lap->end - position);
            const auto part = [&] {
                const BlockMemo::Key key{BlockMemo::Task::Part,
                                         {*block},
                                         {static_cast<std::int64_t>(begin), static_cast<std::int64_t>(end)}};
                return recalledBlock(memo, key, [&] { return partOf(*block, begin, end); });
            };
            result.append(end - begin == (*block)->size ? *block : part());
            from = position + end;
        }
    }
    return result;
}

}  // namespace trialview
