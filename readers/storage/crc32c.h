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

/// The checksum's state, moved one byte on or back by its definition. For tables.
struct CrcState {
    static constexpr std::uint32_t polynomial = 0x82F63B78;
    std::uint32_t bits = ~std::uint32_t{0};

    constexpr void passOver(std::uint8_t byte) {
        bits ^= byte;
        for (int bit = 0; bit < 8; ++bit) bits = (bits & 1) != 0 ? bits >> 1 ^ polynomial : bits >> 1;
    }
    constexpr void goBackOver(std::uint8_t byte) {
        for (int bit = 0; bit < 8; ++bit) bits = bits >> 31 != 0 ? (bits ^ polynomial) << 1 | 1 : bits << 1;
        bits ^= byte;
    }
};

/// Only where `hasCrcInstruction`.
[[gnu::always_inline]] inline std::uint64_t crcStateAfter(std::uint64_t state, [[maybe_unused]] std::uint64_t word) {
#ifdef __x86_64__
    // Assembly lets this inline without -msse4.2 for the program.
    asm("crc32q %1, %0" : "+r"(state) : "rm"(word));
#endif
    return state;
}

/// The checksum of `count` words that end at `end`, from this state on.
[[gnu::always_inline]] inline std::uint32_t crcOfWords(std::uint64_t state, const char* end, std::size_t count) {
    const auto add = [&](std::ptrdiff_t word) {
        state = crcStateAfter(state, loadLittle<std::uint64_t>(end - 8 * word));
    };
    // Most scalar records have at least so many, and these need no loop.
    constexpr std::ptrdiff_t usual = 4;
    auto left = static_cast<std::ptrdiff_t>(count);
    if (left >= usual) [[likely]] {
        for (; left > usual; --left) add(left);
        add(4);
        add(3);
        add(2);
        add(1);
    } else {
        for (; left > 0; --left) add(left);
    }
    return ~static_cast<std::uint32_t>(state);
}

/// For 8 bytes or more, where `hasCrcInstruction`. It pads the start to whole words, so that the end needs no branches.
inline std::uint32_t inlineCrc32c(std::string_view bytes) {
    static constexpr auto beforeZeros = [] {
        std::array<CrcState, 8> states{};
        for (std::size_t i = 1; i < states.size(); ++i) (states[i] = states[i - 1]).goBackOver(0);
        return states;
    }();
    const std::size_t zeros = (0 - bytes.size()) % 8;
    const std::uint64_t state =
        crcStateAfter(beforeZeros[zeros].bits, loadLittle<std::uint64_t>(bytes.data()) << (8 * zeros));
    return crcOfWords(state, bytes.data() + bytes.size(), (bytes.size() - 1) / 8);
}

inline std::uint32_t crc32c(std::string_view bytes) {
    // A call costs more than a scalar record's checksum.
    constexpr std::size_t longInput = 256;
    return bytes.size() >= 8 && bytes.size() < longInput && hasCrcInstruction ? inlineCrc32c(bytes)
                                                                              : libraryCrc32c(bytes);
}

/// A checksum as it is stored among checksummed bytes.
constexpr std::uint32_t maskOfCrc(std::uint32_t crc) { return (crc >> 15 | crc << 17) + 0xA282EAD8U; }
inline std::uint32_t maskedCrc(std::string_view bytes) { return maskOfCrc(crc32c(bytes)); }

}  // namespace trialview
