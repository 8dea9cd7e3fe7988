#include "model/compare/spread.h"

#include "model/util/text.h"

namespace trialview {
namespace {

/// The 97.5th percentile of Student's t, for one degree of freedom or more.
double criticalT(double degrees) {
    static constexpr std::array table{12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                      2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    if (degrees < table.size()) {
        // Its logarithm is nearly linear in one over the degrees.
        const double below = std::max(1.0, std::floor(degrees));
        const auto index = static_cast<std::size_t>(below) - 1;
        const double share = (1 / below - 1 / std::max(1.0, degrees)) * below * (below + 1);
        return table[index] * std::pow(table[index + 1] / table[index], share);
    }
    // Fisher's expansion around the normal distribution.
    const double x = 1 / degrees;
    return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace

std::string_view describeSpread(SpreadKind kind) {
    constexpr std::array<std::string_view, 4> texts{"mean \u00b1 std", "mean, min to max", "mean \u00b1 standard error",
                                                    "mean \u00b1 95% interval"};
    return texts[static_cast<std::size_t>(kind)];
}

double Spread::reach(SpreadKind kind) const {
    if (count < 2 || kind == SpreadKind::MinToMax) return notANumber;
    if (kind == SpreadKind::Deviation) return std;
    const double error = std / std::sqrt(static_cast<double>(count));
    return kind == SpreadKind::Interval ? criticalT(static_cast<double>(count - 1)) * error : error;
}

Range Spread::band(SpreadKind kind) const {
    if (count < 2 || kind == SpreadKind::MinToMax) return {min, max};
    const double half = reach(kind);
    return {mean - half, mean + half};
}

std::string spreadText(const Spread& spread, SpreadKind kind) {
    if (spread.count < 2) return {};
    if (kind != SpreadKind::MinToMax) return " \u00b1 " + roundedText(spread.reach(kind), 2);
    return " [" + roundedText(spread.min) + ", " + roundedText(spread.max) + "]";
}

void SpreadAccumulator::add(double value) {
    if (std::isnan(value)) return;
    const double before = value - mean_;
    mean_ += before / static_cast<double>(++count_);
    squaredDeviations_ += before * (value - mean_);
    sum_ += value;
    range_.add(value);
}

Spread SpreadAccumulator::result() const {
    if (count_ == 0) return {};
    const double deviation = count_ > 1 ? std::sqrt(squaredDeviations_ / static_cast<double>(count_ - 1)) : notANumber;
    return {count_, sum_ / static_cast<double>(count_), deviation, range_.low, range_.high};
}

bool isWithinNoise(const Spread& a, const Spread& b) {
    const double ofA = std::pow(a.reach(SpreadKind::StandardError), 2);
    const double ofB = std::pow(b.reach(SpreadKind::StandardError), 2);
    if (!(ofA + ofB > 0 && std::isfinite(ofA + ofB))) return ofA + ofB == 0 && a.mean == b.mean;
    const double share = ofA / (ofA + ofB);
    const double degrees = 1 / (share * share / static_cast<double>(a.count - 1) +
                                (1 - share) * (1 - share) / static_cast<double>(b.count - 1));
    return std::abs(a.mean - b.mean) < criticalT(degrees) * std::sqrt(ofA + ofB);
}

}  // namespace trialview
