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

    /// `number` in the unit `first`, which becomes this one if it is none yet.
    double inFirst(PrintedUnit& first, double number) const {
        if (kind == Kind::None) return number;
        if (first.kind == Kind::None) first = *this;
        if (first.kind != kind) return number;
        return size >= first.size ? number * (size / first.size) : number / (first.size / size);
    }
};

/// The unit that `word` names, for a number that has already been multiplied by `scale`.
PrintedUnit printedUnitOf(std::string_view word, double scale);

}  // namespace trialview
