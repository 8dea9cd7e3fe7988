#pragma once

#include <vector>

#include "tests/support/event_writer.h"

// Parts of an event's Value, for `summaryRecord`.
namespace trialview::testing {

inline constexpr int float32Code = 1, float64Code = 2, int32Code = 3, stringCode = 7;

inline std::string tagField(std::string_view tag) { return nestedField(1, tag); }
inline std::string pluginField(std::string_view name) { return nestedField(9, nestedField(1, nestedField(1, name))); }
inline std::string contentField(std::string_view bytes) { return nestedField(4, bytes); }

inline std::string tensorField(int dtype, const std::vector<std::int64_t>& shape, std::string_view values) {
    std::string dimensions;
    for (const std::int64_t size : shape)
        dimensions += nestedField(2, varintField(1, static_cast<std::uint64_t>(size)));
    return nestedField(8,
                       (varintField(1, static_cast<std::uint64_t>(dtype)) + nestedField(2, dimensions)).append(values));
}

}  // namespace trialview::testing
