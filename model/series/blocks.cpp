#include "model/series/blocks.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace trialview {
namespace {

/// The first index below `size` that passes the test, or `size`. Its stretches without branches become vector
/// instructions.
template <class Compared, class Test>
std::size_t firstPassing(std::size_t size, Test test) {
    constexpr std::size_t stretch = 32;
    std::size_t at = 0;
    for (; at + stretch <= size; at += stretch) {
        std::conditional_t<sizeof(Compared) == 4, std::int32_t, std::int64_t> passed = 0;
        for (std::size_t i = 0; i < stretch; ++i) passed = test(at + i) ? 1 : passed;
        if (passed != 0) break;
    }
    while (at < size && !test(at)) ++at;
    return at;
}

template <class T>
void describeValues(Block& block, const T* values) {
    const T* const end = values + block.size;
    const T* const first = std::find_if(values, end - 1, [](T value) { return !std::isnan(value); });
    // Lanes without branches become vector instructions. A comparison with NaN fails, which passes over it.
    constexpr std::ptrdiff_t lanes = 8;
    std::array<T, lanes> lows{}, highs{};
    std::array<std::uint32_t, lanes> nans{};
    lows.fill(*first);
    highs.fill(*first);
    const auto note = [&](std::size_t lane, T value) {
        lows[lane] = value < lows[lane] ? value : lows[lane];
        highs[lane] = value > highs[lane] ? value : highs[lane];
        nans[lane] += static_cast<std::uint32_t>(std::isnan(value));
    };
    const T* at = values;
    for (; end - at >= lanes; at += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) note(lane, at[lane]);
    }
    for (; at < end; ++at) note(0, *at);

    const T low = std::ranges::min(lows);
    const T high = std::ranges::max(highs);
    block.allFinite = nans == decltype(nans){} && std::isfinite(low) && std::isfinite(high);
    const auto indexOf = [&](T value) {
        return static_cast<std::uint32_t>(
            firstPassing<T>(block.size - 1, [=](std::size_t i) { return values[i] == value; }));
    };
    block.lowest = indexOf(low);
    block.highest = indexOf(high);
}

/// Returns whether the steps rise strictly.
bool describeSteps(Block& block) {
    block.steps.add(block.step.at(0));
    block.steps.add(block.step.at(block.size - 1));
    if (block.step.type == ColumnType::Stride && block.step.stride > 0) return true;
    std::int64_t step = block.step.integerAt(0);
    for (std::uint32_t i = 1; i < block.size; ++i) {
        const std::int64_t before = std::exchange(step, block.step.integerAt(i));
        block.standing += step == before ? 1 : 0;
        if (step >= before) continue;
        // Between falls the steps rise, so their extremes are here or at the ends.
        block.steps.add(static_cast<double>(before));
        block.steps.add(static_cast<double>(step));
        block.falls.push_back(i);
    }
    block.stepsNeverFall = block.falls.empty();
    return block.stepsNeverFall && block.standing == 0;
}

/// Returns whether the times rise strictly.
bool describeTimes(Block& block) {
    const Range anyTime{-infinity, infinity};
    block.times = anyTime;
    if (!block.time.present()) return false;
    const auto* times = block.time.as<double>();
    const auto failsToRise = [=](std::size_t i) { return !(times[i + 1] > times[i]); };
    if (firstPassing<double>(block.size - 1, failsToRise) == block.size - 1 && !std::isnan(times[0])) {
        block.times = {times[0], times[block.size - 1]};
        return true;
    }
    if (std::none_of(times, times + block.size, [](double time) { return std::isnan(time); })) {
        const auto [low, high] = std::minmax_element(times, times + block.size);
        block.times = {*low, *high};
    }
    return false;
}

Column columnFrom(Column column, std::size_t first) {
    if (column.type == ColumnType::Stride) return Column::evenlySpaced(column.integerAt(first), column.stride);
    const std::size_t width = column.type == ColumnType::Float32 ? sizeof(float) : sizeof(double);
    if (column.present()) column.data = column.as<std::byte>() + first * width;
    return column;
}

std::shared_ptr<Block> viewOf(const BlockPtr& block, std::size_t begin, std::size_t end) {
    auto view = std::make_shared<Block>();
    view->size = end - begin;
    view->viewed = block;
    for (Column Block::*column :
         {&Block::step, &Block::globalStep, &Block::time, &Block::epoch, &Block::value, &Block::place})
        (*view).*column = columnFrom((*block).*column, begin);
    describe(*view);
    return view;
}

}  // namespace

void describe(Block& block) {
    const bool stepsRise = describeSteps(block);
    const bool timesRise = describeTimes(block);
    block.mayRepeatPoints = !stepsRise && !timesRise;
    switch (block.value.type) {
        case ColumnType::Float32: describeValues(block, block.value.as<float>()); break;
        case ColumnType::Float64: describeValues(block, block.value.as<double>()); break;
        case ColumnType::Int64: describeValues(block, block.value.as<std::int64_t>()); break;
        default: describeValues(block, block.value.as<std::uint64_t>());
    }
}

BlockPtr partOf(const BlockPtr& block, std::size_t begin, std::size_t end) { return viewOf(block, begin, end); }

BlockPtr withPlaces(const BlockPtr& block, std::span<const double> places) {
    const std::shared_ptr<Block> view = viewOf(block, 0, block->size);
    view->storage = std::make_unique_for_overwrite<std::byte[]>(places.size_bytes());
    std::memcpy(view->storage.get(), places.data(), places.size_bytes());
    view->place = {ColumnType::Float64, view->storage.get()};
    return view;
}

}  // namespace trialview
