#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Writes event files byte by byte, without the code under test.
namespace trialview::testing {

template <class T>
std::string rawBytes(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string varintField(int number, std::uint64_t value);
std::string doubleField(int number, double value);
std::string floatField(int number, float value);
std::string nestedField(int number, std::string_view body);

/// A TFRecord around `payload`.
std::string framedRecord(std::string_view payload);
/// A record whose summary has one Value with this body.
std::string summaryRecord(std::int64_t step, double time, std::string_view value);
std::string scalarRecord(std::string_view tag, std::int64_t step, float value, double time);

inline constexpr std::string_view eventFileName = "events.out.tfevents.1700000000.host";

}  // namespace trialview::testing
