#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/series/column.h"

namespace trialview {

/// Maps values to 0..1 along an axis.
class Scale {
public:
    Scale() : Scale({0, 1}, false) {}
    /// Any range gives a usable scale: an empty, flat or (on a log axis) non-positive one is widened.
    Scale(Range range, bool log);

    Range range() const { return range_; }
    bool isLog() const { return log_; }

    double toUnit(double value) const { return (warp(value) - origin_) * perUnit_; }
    double fromUnit(double unit) const;
    /// The values between two places on the axis, which may lie outside it: a zoom or a pan.
    Range between(double fromUnit, double toUnit) const;
    Scale padded(double share) const { return {between(-share, 1 + share), log_}; }

    bool operator==(const Scale& other) const { return range_ == other.range_ && log_ == other.log_; }

private:
    // Halved, since the span of two doubles may not be one.
    double warp(double value) const { return log_ ? std::log10(value) : value / 2; }

    Range range_;
    bool log_;
    double origin_ = 0, perUnit_ = 1;
};

/// The limits that the user has set; an axis without any fits its data.
struct Zoom {
    std::optional<Range> x, y;
    bool operator==(const Zoom&) const = default;
};

struct Tick {
    double value = 0;
    std::string label;
    bool operator==(const Tick&) const = default;
};

enum class TickKind : std::uint8_t { Real, Whole, Epochs, Duration };

/// Round values inside the range, about `wanted` of them, with labels that differ.
std::vector<Tick> ticksOf(const Scale& scale, int wanted, TickKind kind = TickKind::Real);

/// `1h 05m`, `12.5s`.
std::string durationText(double seconds);

}  // namespace trialview
