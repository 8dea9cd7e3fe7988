#include "tests/support/event_writer.h"

#include <array>

namespace trialview::testing {
namespace {

std::string varint(std::uint64_t value) {
    std::string bytes;
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80U);
    return bytes + static_cast<char>(value);
}

std::string keyOf(int number, int wireType) {
    return varint(static_cast<std::uint64_t>(number) * 8 + static_cast<std::uint64_t>(wireType));
}

std::string checksumOf(std::string_view bytes) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 256> entries{};
        for (std::uint32_t byte = 0; byte < entries.size(); ++byte) {
            entries[byte] = byte;
            for (int bit = 0; bit < 8; ++bit)
                entries[byte] = entries[byte] >> 1 ^ (entries[byte] % 2 == 1 ? 0x82F63B78U : 0U);
        }
        return entries;
    }();
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) crc = table[(crc ^ static_cast<unsigned char>(byte)) & 0xFFU] ^ crc >> 8;
    return rawBytes((~crc >> 15 | ~crc << 17) + 0xA282EAD8U);
}

}  // namespace

std::string varintField(int number, std::uint64_t value) { return keyOf(number, 0) + varint(value); }
std::string doubleField(int number, double value) { return keyOf(number, 1) + rawBytes(value); }
std::string floatField(int number, float value) { return keyOf(number, 5) + rawBytes(value); }
std::string nestedField(int number, std::string_view body) {
    return (keyOf(number, 2) + varint(body.size())).append(body);
}

std::string framedRecord(std::string_view payload) {
    const std::string length = rawBytes<std::uint64_t>(payload.size());
    return (length + checksumOf(length)).append(payload) + checksumOf(payload);
}

std::string summaryRecord(std::int64_t step, double time, std::string_view value) {
    const std::string stepField = step == 0 ? "" : varintField(2, static_cast<std::uint64_t>(step));
    return framedRecord(doubleField(1, time) + stepField + nestedField(5, nestedField(1, value)));
}

std::string scalarRecord(std::string_view tag, std::int64_t step, float value, double time) {
    return summaryRecord(step, time, nestedField(1, tag) + floatField(2, value));
}

}  // namespace trialview::testing
