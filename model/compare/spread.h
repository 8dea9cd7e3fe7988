#pragma once

#include <array>
#include <string>

#include "model/series/column.h"

namespace trialview {

enum class SpreadKind : std::uint8_t { Deviation, MinToMax, StandardError, Interval };

/// As flags spell them.
inline constexpr std::array<std::string_view, 4> spreadWords{"std", "minmax", "sem", "ci95"};
/// "mean ± std".
std::string_view describeSpread(SpreadKind kind);

/// Of the numbers that are not NaN, as pandas computes them: `std` divides by one less than their count.
struct Spread {
    std::size_t count = 0;
    double mean = notANumber, std = notANumber, min = notANumber, max = notANumber;

    /// How far it reaches to either side of the mean. NaN for a single number, and from min to max.
    double reach(SpreadKind kind) const;
    Range band(SpreadKind kind) const;
};

/// What follows the mean on screen: ` ± 0.02` or ` [0.1, 0.3]`. Empty for a single number.
std::string spreadText(const Spread& spread, SpreadKind kind);

class SpreadAccumulator {
public:
    void add(double value);
    Spread result() const;

private:
    std::size_t count_ = 0;
    double sum_ = 0, mean_ = 0, squaredDeviations_ = 0;
    Range range_;
};

/// Whether Welch's two-sided t-test at 95% fails to tell the means apart. False unless both have two numbers or more.
bool isWithinNoise(const Spread& a, const Spread& b);

}  // namespace trialview
