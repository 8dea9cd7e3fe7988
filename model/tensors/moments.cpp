#include "model/tensors/moments.h"

#include <algorithm>

// Highway compiles this file once for each instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/tensors/moments.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trialview::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;

HWY_INLINE auto loadWide(const double* values) { return hn::LoadU(Doubles(), values); }
HWY_INLINE auto loadWide(const float* values) {
    return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), values));
}

template <class T>
HWY_INLINE Moments moments(const T* values, std::size_t count) {
    const Doubles wide;
    const hn::ScalableTag<T> narrow;
    const std::size_t lanes = hn::Lanes(wide);
    const std::size_t stride = 4 * lanes;  // Four sums at once hide the latency of an addition.
    const std::size_t bulk = count - count % stride;

    Moments result;
    auto low = hn::Set(narrow, values[0]);
    auto high = low;
    auto a = hn::Zero(wide), b = a, c = a, d = a;
    for (std::size_t i = 0; i < bulk; i += stride) {
        for (std::size_t k = 0; k < stride; k += hn::Lanes(narrow)) {
            const auto some = hn::LoadU(narrow, values + i + k);
            low = hn::Min(low, some);
            high = hn::Max(high, some);
            result.zeros += hn::CountTrue(narrow, hn::Eq(some, hn::Zero(narrow)));
        }
        a = hn::Add(a, loadWide(values + i));
        b = hn::Add(b, loadWide(values + i + lanes));
        c = hn::Add(c, loadWide(values + i + 2 * lanes));
        d = hn::Add(d, loadWide(values + i + 3 * lanes));
    }
    double sum = hn::GetLane(hn::SumOfLanes(wide, hn::Add(hn::Add(a, b), hn::Add(c, d))));
    result.min = hn::GetLane(hn::MinOfLanes(narrow, low));
    result.max = hn::GetLane(hn::MaxOfLanes(narrow, high));
    for (std::size_t i = bulk; i < count; ++i) {
        sum += values[i];
        result.min = std::min<double>(result.min, values[i]);
        result.max = std::max<double>(result.max, values[i]);
        result.zeros += values[i] == 0 ? 1 : 0;
    }
    result.mean = sum / static_cast<double>(count);

    const auto mean = hn::Set(wide, result.mean);
    a = b = c = d = hn::Zero(wide);
    for (std::size_t i = 0; i < bulk; i += stride) {
        const auto p = hn::Sub(loadWide(values + i), mean);
        const auto q = hn::Sub(loadWide(values + i + lanes), mean);
        const auto r = hn::Sub(loadWide(values + i + 2 * lanes), mean);
        const auto s = hn::Sub(loadWide(values + i + 3 * lanes), mean);
        a = hn::MulAdd(p, p, a);
        b = hn::MulAdd(q, q, b);
        c = hn::MulAdd(r, r, c);
        d = hn::MulAdd(s, s, d);
    }
    result.squaredDeviations = hn::GetLane(hn::SumOfLanes(wide, hn::Add(hn::Add(a, b), hn::Add(c, d))));
    for (std::size_t i = bulk; i < count; ++i) {
        result.squaredDeviations += (values[i] - result.mean) * (values[i] - result.mean);
    }
    return result;
}

void floatMoments(const float* values, std::size_t count, Moments* out) { *out = moments(values, count); }
void doubleMoments(const double* values, std::size_t count, Moments* out) { *out = moments(values, count); }

}  // namespace trialview::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trialview {

HWY_EXPORT(floatMoments);
HWY_EXPORT(doubleMoments);

Moments momentsOf(std::span<const float> values) {
    Moments result;
    HWY_DYNAMIC_DISPATCH(floatMoments)(values.data(), values.size(), &result);
    return result;
}

Moments momentsOf(std::span<const double> values) {
    Moments result;
    HWY_DYNAMIC_DISPATCH(doubleMoments)(values.data(), values.size(), &result);
    return result;
}

}  // namespace trialview
#endif
