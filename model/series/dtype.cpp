#include "model/series/dtype.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace trialview {
namespace {

struct DTypeFacts {
    std::string_view name, descriptor;
    std::size_t size;
};

const DTypeFacts& factsOf(DType dtype) {
    // NumPy has no bfloat16 or float8: their bits are saved as raw bytes, as ml_dtypes saves them.
    static constexpr std::array<DTypeFacts, 19> facts{{
        {"", "", 0},           {"bool", "|b1", 1},          {"int8", "|i1", 1},
        {"int16", "<i2", 2},   {"int32", "<i4", 4},         {"int64", "<i8", 8},
        {"uint8", "|u1", 1},   {"uint16", "<u2", 2},        {"uint32", "<u4", 4},
        {"uint64", "<u8", 8},  {"float8_e4m3fn", "<V1", 1}, {"float8_e5m2", "<V1", 1},
        {"float16", "<f2", 2}, {"bfloat16", "<V2", 2},      {"float32", "<f4", 4},
        {"float64", "<f8", 8}, {"complex64", "<c8", 8},     {"complex128", "<c16", 16},
        {"str", "", 0},
    }};
    return facts[static_cast<std::size_t>(dtype)];
}

template <class T>
T elementFrom(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

float fromFloat16(std::uint16_t bits) {
    const std::uint32_t magnitude = bits & 0x7FFFU;
    // Moved into a float32's place, a finite half is too small by exactly 2^112, subnormals included.
    const auto scaled = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude << 13) * 0x1p112F);
    // Without a branch, so that a loop of these is vectorised.
    return std::bit_cast<float>(scaled | (magnitude >= 0x7C00 ? 0x7F800000U : 0) | (bits & 0x8000U) << 16);
}

/// It has no infinity, and one NaN of each sign.
float fromFloat8E4M3(std::uint8_t bits) {
    const float value = fromFloat16(static_cast<std::uint16_t>((bits & 0x80U) << 8 | (bits & 0x7FU) << 7)) * 0x1p8F;
    return (bits & 0x7FU) == 0x7F ? std::numeric_limits<float>::quiet_NaN() : value;
}

/// Calls `use` with a function that reads one element in its widest exact type.
template <class Use>
auto withDecoder(DType dtype, Use use) {
    using Signed = std::int64_t;
    switch (dtype) {
        case DType::Bool: return use([](const char* p) { return Signed{*p != 0}; });
        case DType::Int8: return use([](const char* p) { return Signed{elementFrom<std::int8_t>(p)}; });
        case DType::Int16: return use([](const char* p) { return Signed{elementFrom<std::int16_t>(p)}; });
        case DType::Int32: return use([](const char* p) { return Signed{elementFrom<std::int32_t>(p)}; });
        case DType::Int64: return use([](const char* p) { return elementFrom<Signed>(p); });
        case DType::UInt8: return use([](const char* p) { return Signed{elementFrom<std::uint8_t>(p)}; });
        case DType::UInt16: return use([](const char* p) { return Signed{elementFrom<std::uint16_t>(p)}; });
        case DType::UInt32: return use([](const char* p) { return Signed{elementFrom<std::uint32_t>(p)}; });
        case DType::UInt64: return use([](const char* p) { return elementFrom<std::uint64_t>(p); });
        case DType::Float8E4M3: return use([](const char* p) { return fromFloat8E4M3(elementFrom<std::uint8_t>(p)); });
        case DType::Float8E5M2:
            return use([](const char* p) {
                return fromFloat16(static_cast<std::uint16_t>(elementFrom<std::uint8_t>(p) << 8));
            });
        case DType::Float16: return use([](const char* p) { return fromFloat16(elementFrom<std::uint16_t>(p)); });
        case DType::BFloat16:
            return use(
                [](const char* p) { return std::bit_cast<float>(std::uint32_t{elementFrom<std::uint16_t>(p)} << 16); });
        case DType::Float32: return use([](const char* p) { return elementFrom<float>(p); });
        case DType::Float64: return use([](const char* p) { return elementFrom<double>(p); });
        case DType::Complex64:
            return use([](const char* p) {
                return std::hypot(double{elementFrom<float>(p)}, double{elementFrom<float>(p + 4)});
            });
        case DType::Complex128:
            return use([](const char* p) { return std::hypot(elementFrom<double>(p), elementFrom<double>(p + 8)); });
        default: return use([](const char* /*bytes*/) { return notANumber; });
    }
}

}  // namespace

std::string_view dtypeName(DType dtype) { return factsOf(dtype).name; }
std::string_view npyDescriptor(DType dtype) { return factsOf(dtype).descriptor; }
std::size_t elementSize(DType dtype) { return factsOf(dtype).size; }
bool isReal(DType dtype) { return dtype >= DType::Bool && dtype <= DType::Float64; }

Number decodeElement(DType dtype, const char* bytes) {
    return withDecoder(dtype, [&](auto decode) { return Number(decode(bytes)); });
}

void decodeElements(DType dtype, const char* bytes, std::span<double> out) {
    const std::size_t size = elementSize(dtype);
    withDecoder(dtype, [&](auto decode) {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<double>(decode(bytes + i * size));
    });
}

void decodeElements(DType dtype, const char* bytes, std::span<float> out) {
    const std::size_t size = elementSize(dtype);
    withDecoder(dtype, [&](auto decode) {
        std::size_t i = 0;
        // A loop of a fixed length over a copy is what the compiler vectorises.
        constexpr std::size_t batch = 32;
        for (std::array<char, 2 * batch> copy{}; size == 2 && i + batch <= out.size(); i += batch) {
            std::memcpy(copy.data(), bytes + 2 * i, copy.size());
            for (std::size_t k = 0; k < batch; ++k) out[i + k] = static_cast<float>(decode(&copy[2 * k]));
        }
        for (; i < out.size(); ++i) out[i] = static_cast<float>(decode(bytes + i * size));
    });
}

std::optional<std::uint64_t> elementCount(const Shape& shape) {
    constexpr std::uint64_t mostElements = std::uint64_t{1} << 48;
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; })) return std::nullopt;
    if (std::ranges::find(shape, 0) != shape.end()) return 0;
    std::uint64_t count = 1;
    for (const std::int64_t size : shape) {
        if (__builtin_mul_overflow(count, size, &count) || count > mostElements) return std::nullopt;
    }
    return count;
}

std::string shapeText(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

}  // namespace trialview
