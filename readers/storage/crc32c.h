#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace trialview {

template <class T>
T loadLittle(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

/// ISA-L's routine: the faster one on long input, and the only one without SSE4.2.
std::uint32_t libraryCrc32c(std::string_view bytes);

extern const bool hasCrcInstruction;

/// For each count of zero bytes, the state that they turn into the checksum's initial one.
inline constexpr auto crcStateBeforeZeros = [] {
    constexpr std::uint32_t polynomial = 0x82F63B78;
    std::array<std::uint32_t, 8> states{};
    std::uint32_t state = ~std::uint32_t{0};
    for (std::uint32_t& entry : states) {
        entry = state;
        for (int bit = 0; bit < 8; ++bit) state = state >> 31 != 0 ? (state ^ polynomial) << 1 | 1 : state << 1;
    }
    return states;
}();

/// For 8 bytes or more, where `hasCrcInstruction`. It pads the start to whole words, so that the end needs no branches.
inline std::uint32_t inlineCrc32c(std::string_view bytes) {
#ifdef __x86_64__
    const std::size_t zeros = (0 - bytes.size()) % 8;
    std::uint64_t crc = crcStateBeforeZeros[zeros];
    // Assembly lets this inline without -msse4.2 for the program.
    const auto add = [&](std::uint64_t word) { asm("crc32q %1, %0" : "+r"(crc) : "r"(word)); };
    add(loadLittle<std::uint64_t>(bytes.data()) << (8 * zeros));
    const char* const end = bytes.data() + bytes.size();
    for (const char* at = bytes.data() + 8 - zeros; at != end; at += 8) add(loadLittle<std::uint64_t>(at));
    return ~static_cast<std::uint32_t>(crc);
#else
    return libraryCrc32c(bytes);
#endif
}

inline std::uint32_t crc32c(std::string_view bytes) {
    // A call costs more than a scalar record's checksum.
    constexpr std::size_t longInput = 256;
    return bytes.size() >= 8 && bytes.size() < longInput && hasCrcInstruction ? inlineCrc32c(bytes)
                                                                              : libraryCrc32c(bytes);
}

/// A checksum as it is stored among checksummed bytes.
inline std::uint32_t maskOfCrc(std::uint32_t crc) { return (crc >> 15 | crc << 17) + 0xA282EAD8U; }
inline std::uint32_t maskedCrc(std::string_view bytes) { return maskOfCrc(crc32c(bytes)); }

}  // namespace trialview
