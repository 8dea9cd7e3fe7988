#pragma once

#include <cstdint>
#include <string_view>

namespace trialview {

/// A unit that a writer may change from line to line, to keep its numbers short: `950ms`, then `1.2s`.
struct PrintedUnit {
    enum class Kind : std::uint8_t { None, Time, Bytes, Count };

    Kind kind = Kind::None;
    double size = 1;  ///< In the smallest unit of its kind.

    bool operator==(const PrintedUnit&) const = default;
};

/// The unit that `word` names, for a number that has already been multiplied by `scale`.
PrintedUnit printedUnitOf(std::string_view word, double scale);

}  // namespace trialview
