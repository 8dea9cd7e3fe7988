#pragma once

#include "model/series/points.h"

namespace trialview {

/// Collects points into blocks, keeping only the columns that they need.
class PointsWriter {
public:
    /// The usual point: a float32 with a time, one stride after the last.
    void add(std::int64_t step, double time, float value) {
        if (!addIfUsual(step, time, value)) add({step, step, time, notANumber, Number(value)});
    }
    /// Calls nothing, so that a loop around it can keep its state in registers.
    bool addIfUsual(std::int64_t step, double time, float value) {
        const std::uint32_t at = size_;
        if (at >= plainCapacity_ || step != nextStep_) [[unlikely]]
            return false;
        columns_.times[at] = time;
        static_cast<float*>(columns_.values)[at] = value;
        size_ = at + 1;
        nextStep_ = step + stride_;
        return true;
    }

    /// The usual point of a text file: a float64, one stride after the last unless the steps have a column.
    void add(std::int64_t step, double time, double epoch, double value) {
        if (size_ < printedCapacity_ && (step == nextStep_ || layout_.steps) && (layout_.times || std::isnan(time)) &&
            (layout_.epochs || std::isnan(epoch))) [[likely]] {
            if (layout_.steps) columns_.steps[size_] = step;
            if (layout_.times) columns_.times[size_] = time;
            if (layout_.epochs) columns_.epochs[size_] = epoch;
            static_cast<double*>(columns_.values)[size_++] = value;
            if (!layout_.steps) nextStep_ += stride_;
        } else {
            add({step, step, time, epoch, Number(value)});
        }
    }

    void add(const Point& point);

    /// Asks the processor for the memory that the next usual point will touch, or a later one.
    /// These are always inlined, since GCC drops a call that does nothing but prefetch.
    [[gnu::always_inline]] void prefetch(std::uint32_t ahead = 0) const {
        if (size_ + ahead >= plainCapacity_) return;
        __builtin_prefetch(columns_.times + size_ + ahead, 1);
        __builtin_prefetch(static_cast<float*>(columns_.values) + size_ + ahead, 1);
    }

    [[gnu::always_inline]] void prefetchItself() const {
        __builtin_prefetch(&size_, 1);
        __builtin_prefetch(&columns_.values, 1);
    }

    /// The same for what `take` will read of a short series.
    [[gnu::always_inline]] void prefetchAll() const {
        constexpr std::uint32_t most = 128;
        for (std::uint32_t i = 0; plainCapacity_ > 0 && i < std::min(size_, most); i += 8) {
            __builtin_prefetch(columns_.times + i);
            __builtin_prefetch(static_cast<float*>(columns_.values) + i);
        }
    }

    /// Everything added since the last call.
    Points take();

private:
    struct Layout {
        ColumnType value = ColumnType::Absent;
        bool steps = false, globalSteps = false, times = false, epochs = false, places = false;
        bool operator==(const Layout&) const = default;
    };
    struct Columns {
        double* times = nullptr;
        void* values = nullptr;
        std::int64_t* steps = nullptr;
        std::int64_t* globalSteps = nullptr;
        double* epochs = nullptr;
        double* places = nullptr;
    };

    void reallocate(Layout layout, std::size_t capacity);
    void seal();

    // What the usual point touches comes first, together.
    std::uint32_t size_ = 0;
    std::uint32_t plainCapacity_ = 0;
    std::int64_t nextStep_ = 0;
    std::int64_t stride_ = 0;
    Columns columns_;

    std::int64_t firstStep_ = 0;
    std::uint32_t capacity_ = 0, printedCapacity_ = 0;
    Layout layout_;
    std::unique_ptr<std::byte[]> storage_;
    Points sealed_;
};

}  // namespace trialview
