#pragma once

#include <algorithm>
#include <cmath>

#include "model/series/points.h"
#include "readers/formats/console/line_shapes.h"

namespace trialview {

/// A line with what was found in it.
struct ShapedLine {
    const LineShape& shape;
    std::span<const LineNumber> numbers;
    std::string_view text;
    std::size_t number = 0;
};

inline std::int64_t asStep(double value) {
    constexpr double farthest = 0x1p61;
    if (value >= 0 && value < farthest) return static_cast<std::int64_t>(value);
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(std::floor(value), -farthest, farthest));
}

inline std::int64_t countIn(const ShapedLine& line, const ShapeMeaning::Count& count) {
    return asStep(std::round(line.numbers[count.number].value * count.scale));
}

inline std::optional<std::int64_t> totalIn(const ShapedLine& line, const ShapeMeaning::Count& count) {
    return count.total ? std::optional(asStep(line.numbers[*count.total].value)) : std::nullopt;
}

inline double epochIn(const ShapedLine& line) {
    const auto position = line.shape.meaning().epoch;
    return position && std::isfinite(line.numbers[*position].value) ? line.numbers[*position].value : notANumber;
}

}  // namespace trialview
