#include "model/series/points_writer.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "model/series/blocks.h"
#include "model/util/machine.h"

namespace trialview {
namespace {

std::size_t widthOf(ColumnType type) { return type == ColumnType::Float32 ? sizeof(float) : sizeof(double); }

// Within this bound, first + stride * index cannot overflow.
bool fitsStride(std::int64_t step) { return step > -(std::int64_t{1} << 46) && step < (std::int64_t{1} << 46); }

}  // namespace

void PointsWriter::add(const Point& point) {
    if (size_ == Block::capacity || (size_ > 0 && point.value.type() != layout_.value)) seal();

    Layout needed = size_ == 0 ? Layout{point.value.type()} : layout_;
    if (!needed.steps) {
        needed.steps = !fitsStride(point.step) || (size_ > 1 && point.step != nextStep_);
        if (size_ == 0) firstStep_ = point.step;
        if (size_ == 1 && !needed.steps) stride_ = point.step - firstStep_;
    }
    needed.globalSteps = needed.globalSteps || point.globalStep != point.step;
    needed.times = needed.times || !std::isnan(point.time);
    needed.epochs = needed.epochs || !std::isnan(point.epoch);
    needed.places = needed.places || !std::isnan(point.place);
    if (size_ == capacity_) {
        // Small at first, since 50,000 series may hold 100 points each; a series that filled a block will fill more.
        constexpr std::size_t firstCapacity = 64;
        reallocate(needed,
                   std::clamp(std::max(std::size_t{capacity_} * 4, sealed_.size()), firstCapacity, Block::capacity));
    } else if (needed != layout_) {
        reallocate(needed, capacity_);
    }

    if (layout_.steps) columns_.steps[size_] = point.step;
    if (layout_.globalSteps) columns_.globalSteps[size_] = point.globalStep;
    if (layout_.times) columns_.times[size_] = point.time;
    if (layout_.epochs) columns_.epochs[size_] = point.epoch;
    if (layout_.places)
        columns_.places[size_] = std::isnan(point.place) ? static_cast<double>(point.step) : point.place;
    if (layout_.value == ColumnType::Float32) {
        static_cast<float*>(columns_.values)[size_] = point.value.toFloat32();
    } else {
        const std::uint64_t bits = point.value.bits();
        std::memcpy(static_cast<std::byte*>(columns_.values) + size_ * sizeof bits, &bits, sizeof bits);
    }
    ++size_;
    if (!layout_.steps) nextStep_ = point.step + stride_;
    const bool plain = layout_ == Layout{.value = ColumnType::Float32, .times = true};
    plainCapacity_ = plain && size_ > 1 ? capacity_ : 0;
    const bool printed = layout_.value == ColumnType::Float64 && !layout_.globalSteps && !layout_.places;
    printedCapacity_ = printed && size_ > 1 ? capacity_ : 0;
}

void PointsWriter::reallocate(Layout layout, std::size_t capacity) {
    const std::size_t wideColumns = static_cast<std::size_t>(layout.steps) + static_cast<std::size_t>(layout.times) +
                                    static_cast<std::size_t>(layout.globalSteps) +
                                    static_cast<std::size_t>(layout.epochs) + static_cast<std::size_t>(layout.places);
    const std::size_t bytes = capacity * (wideColumns * 8 + widthOf(layout.value));
    auto storage = std::make_unique_for_overwrite<std::byte[]>(bytes);
    if (capacity == Block::capacity && sealed_.size() >= capacity) takePagesNow(storage.get(), bytes);
    std::byte* next = storage.get();
    const auto move = [&]<class T>(bool wanted, const T* old, auto missing) -> T* {
        if (!wanted) return nullptr;
        auto* column = reinterpret_cast<T*>(std::exchange(next, next + capacity * sizeof(T)));
        if (old != nullptr) {
            std::copy_n(old, size_, column);
        } else {
            for (std::uint32_t i = 0; i < size_; ++i) column[i] = missing(i);
        }
        return column;
    };
    const auto stepAt = [&](std::uint32_t i) { return layout_.steps ? columns_.steps[i] : firstStep_ + stride_ * i; };
    const auto unknown = [](std::uint32_t /*index*/) { return notANumber; };

    Columns columns;
    columns.steps = move(layout.steps, columns_.steps, stepAt);
    columns.globalSteps = move(layout.globalSteps, columns_.globalSteps, stepAt);
    columns.times = move(layout.times, columns_.times, unknown);
    columns.epochs = move(layout.epochs, columns_.epochs, unknown);
    columns.places =
        move(layout.places, columns_.places, [&](std::uint32_t i) { return static_cast<double>(stepAt(i)); });
    columns.values = next;
    if (size_ > 0) std::memcpy(columns.values, columns_.values, size_ * widthOf(layout.value));

    columns_ = columns;
    layout_ = layout;
    capacity_ = static_cast<std::uint32_t>(capacity);
    storage_ = std::move(storage);
}

void PointsWriter::seal() {
    if (size_ == 0) return;
    if (size_ < capacity_ - capacity_ / 4) reallocate(layout_, size_);
    const auto optional = [](ColumnType type, const void* data) {
        return data != nullptr ? Column{type, data} : Column{};
    };

    auto block = std::make_shared<Block>();
    block->size = size_;
    block->step = layout_.steps ? Column{ColumnType::Int64, columns_.steps} : Column::evenlySpaced(firstStep_, stride_);
    block->globalStep = layout_.globalSteps ? Column{ColumnType::Int64, columns_.globalSteps} : block->step;
    block->time = optional(ColumnType::Float64, columns_.times);
    block->epoch = optional(ColumnType::Float64, columns_.epochs);
    block->place = optional(ColumnType::Float64, columns_.places);
    block->value = {layout_.value, columns_.values};
    block->storage = std::move(storage_);
    describe(*block);
    sealed_.append(std::move(block));

    columns_ = {};
    size_ = capacity_ = plainCapacity_ = printedCapacity_ = 0;
    stride_ = 0;
}

Points PointsWriter::take() {
    seal();
    return std::exchange(sealed_, {});
}

}  // namespace trialview
