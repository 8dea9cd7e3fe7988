#include "model/plot/scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace trialview {
namespace {

constexpr double largestValue = std::numeric_limits<double>::max();
constexpr double smallestValue = 1e-300;

int decadeOf(double value) { return static_cast<int>(std::floor(std::log10(std::abs(value)) + 1e-12)); }

double roundStride(double least) {
    const double decade = std::pow(10.0, decadeOf(least));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
}

/// `1e-5` for fmt's `1.0e-05`.
std::string scientific(double value, int decimals) {
    const std::string text = fmt::format("{:.{}e}", value, std::clamp(decimals, 0, 16));
    std::string mantissa = text.substr(0, text.find('e'));
    if (mantissa.find('.') != std::string::npos) mantissa.erase(mantissa.find_last_not_of('0') + 1);
    if (mantissa.ends_with('.')) mantissa.pop_back();
    return fmt::format("{}e{}", mantissa, std::stoi(text.substr(text.find('e') + 1)));
}

/// `size` is the largest value on the axis, so that all its labels take one form.
std::string tickLabel(double value, double stride, double size) {
    if (value == 0) return "0";
    const int last = decadeOf(stride);
    if (size >= 1e12 || size < 1e-3) return scientific(value, decadeOf(value) - last);
    for (const auto& [decade, suffix] : {std::pair{9, "G"}, {6, "M"}, {3, "k"}}) {
        if (size < std::pow(10.0, std::max(decade, 4)) || last < decade - 2) continue;
        return fmt::format("{:.10g}{}", value / std::pow(10.0, decade), suffix);
    }
    return fmt::format("{:.{}f}", value, std::max(0, -last));
}

/// One tick gives no scale to the parts of an epoch. It is enough for a lone epoch, which lies in the middle.
bool suitsWholeTicks(Range range) {
    const double first = std::ceil(range.low);
    return first + 1 <= range.high || std::abs(first - (range.low / 2 + range.high / 2)) < 1e-9;
}

std::vector<Tick> evenTicks(Range range, int wanted, TickKind kind) {
    const double least = (range.high / 2 - range.low / 2) / wanted * 2;
    const bool isWhole = kind == TickKind::Whole || (kind == TickKind::Epochs && suitsWholeTicks(range));
    double stride = std::max(roundStride(least), isWhole ? 1.0 : 0.0);
    if (kind == TickKind::Duration && least > 10) {
        constexpr std::array<double, 13> clock{15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
        const auto* const fitting = std::ranges::lower_bound(clock, least);
        stride = fitting != clock.end() ? *fitting : 86400 * std::max(1.0, roundStride(least / 86400));
    }
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    std::vector<Tick> ticks;
    for (int i = 0; i <= wanted + 1; ++i) {
        const double value = (std::ceil(range.low / stride) + i) * stride + 0.0;
        if (!(value <= range.high)) break;
        std::string label =
            kind == TickKind::Duration && stride >= 1 ? durationText(value) : tickLabel(value, stride, size);
        if (ticks.empty() || ticks.back().label != label) ticks.push_back({value, std::move(label)});
    }
    return ticks;
}

/// The finest round values within a decade that leave room for their labels.
std::vector<double> logFactors(double decades, int wanted) {
    const std::vector<std::vector<double>> fine{
        {1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9}, {1, 1.5, 2, 3, 4, 5, 6, 8}, {1, 2, 3, 5, 7}};
    for (const std::vector<double>& factors : fine) {
        double closest = std::log10(10 / factors.back());
        for (std::size_t i = 1; i < factors.size(); ++i)
            closest = std::min(closest, std::log10(factors[i] / factors[i - 1]));
        if (closest / decades * wanted >= 0.55) return factors;
    }
    if (decades * 3 <= wanted + 1) return {1, 2, 5};
    if (decades * 2 <= wanted + 1) return {1, 3};
    return {1};
}

std::vector<Tick> logTicks(Range range, int wanted, TickKind kind) {
    const double decades = std::log10(range.high) - std::log10(range.low);
    // Over so little, a log axis is nearly an even one, and has too few round values of its own.
    if (decades < 0.4) return {};
    const int every = std::max(1, static_cast<int>(std::ceil(decades / wanted)));
    const std::vector<double> factors = logFactors(decades, wanted);
    std::vector<Tick> ticks;
    for (int decade = decadeOf(range.low); decade <= decadeOf(range.high); ++decade) {
        for (const double factor : factors) {
            const double value = factor * std::pow(10.0, decade);
            const bool oneDigit = factor == std::floor(factor);
            if (decade % every != 0 || !range.contains(value) ||
                ((kind == TickKind::Whole || kind == TickKind::Epochs) && decade == 0 && !oneDigit))
                continue;
            ticks.push_back({value, tickLabel(value, oneDigit ? value : value / 10, value)});
        }
    }
    return ticks;
}

}  // namespace

Scale::Scale(Range range, bool log) : range_(range), log_(log) {
    if (range_.empty() || (log && range_.high <= 0)) range_ = log ? Range{1, 10} : Range{0, 1};
    if (log && range_.low <= 0) range_.low = range_.high * 1e-6;
    const auto limited = [&](double value) {
        return std::clamp(value, log ? smallestValue : -largestValue, largestValue);
    };
    range_ = {limited(range_.low), limited(range_.high)};
    const double size = std::max(std::abs(range_.low), std::abs(range_.high));
    if (range_.high - range_.low <= std::max(size * 1e-13, smallestValue)) {
        const double aroundZero = log ? smallestValue * 1e3 : 1;
        const double share = range_.low == range_.high ? 0.1 : 1e-13;
        const double margin = size < smallestValue * 1e3 ? aroundZero : size * share;
        range_ = {limited(range_.low - margin), limited(range_.high + margin)};
    }
    origin_ = warp(range_.low);
    perUnit_ = 1 / std::max(warp(range_.high) - origin_, smallestValue);
}

double Scale::fromUnit(double unit) const {
    const double warped = origin_ + unit / perUnit_;
    return std::clamp(log_ ? std::pow(10.0, warped) : warped * 2, log_ ? smallestValue : -largestValue, largestValue);
}

Range Scale::between(double from, double to) const {
    return {fromUnit(std::min(from, to)), fromUnit(std::max(from, to))};
}

std::vector<Tick> ticksOf(const Scale& scale, int wanted, TickKind kind) {
    wanted = std::max(wanted, 2);
    std::vector<Tick> ticks = scale.isLog() ? logTicks(scale.range(), wanted, kind) : std::vector<Tick>();
    for (int more = wanted; ticks.size() < 2 && more <= wanted + 3; ++more)
        ticks = evenTicks(scale.range(), more, kind);
    return ticks;
}

std::string durationText(double seconds) {
    if (!(std::abs(seconds) >= 60 && std::abs(seconds) < 1e12)) return fmt::format("{:.4g}s", seconds);
    std::int64_t rest = std::llround(std::abs(seconds));
    std::string text;
    for (const auto& [unit, suffix] : {std::pair{86400, "d"}, {3600, "h"}, {60, "m"}, {1, "s"}}) {
        if (rest >= unit) text += fmt::format("{}{}{}", text.empty() ? "" : " ", rest / unit, suffix);
        rest %= unit;
    }
    return seconds < 0 ? "-" + text : text;
}

}  // namespace trialview
