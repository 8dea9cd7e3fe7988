#include "model/tensors/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/tensors/tensor_access.h"
#include "model/util/text.h"

namespace trialview {
namespace {

std::string npyHeader(std::string_view descriptor, const Shape& shape) {
    constexpr std::size_t prefixSize = 10;
    constexpr std::size_t alignment = 64;
    std::string fields = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", descriptor,
                                     fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    fields.append(alignment - 1 - (prefixSize + fields.size()) % alignment, ' ');
    fields += '\n';
    const std::string magicAndVersion("\x93NUMPY\x01\x00", 8);
    return magicAndVersion + static_cast<char>(fields.size() & 0xFFU) + static_cast<char>(fields.size() >> 8) + fields;
}

std::u32string codePointsOf(std::string_view bytes) {
    std::u32string result;
    for (const char c : validUtf8(bytes)) {
        const auto byte = static_cast<unsigned char>(c);
        if ((byte & 0xC0U) == 0x80) {
            result.back() = result.back() << 6 | (byte & 0x3FU);
        } else {
            result += static_cast<char32_t>(byte & (0x7FU >> std::countl_one(byte)));
        }
    }
    return result;
}

}  // namespace

Result<void> writeNpy(const TensorRecord& record, const std::function<void(std::string_view)>& write) {
    if (record.store && record.dtype == DType::String) {
        return record.store->readStrings(record).map([&](const std::vector<std::string>& strings) {
            std::size_t width = 1;
            for (const std::string& text : strings) width = std::max(width, codePointsOf(text).size());
            write(npyHeader(fmt::format("<U{}", width), record.shape));
            for (const std::string& text : strings) {
                std::u32string padded = codePointsOf(text);
                padded.resize(width);
                write({reinterpret_cast<const char*>(padded.data()), width * sizeof(char32_t)});
            }
        });
    }
    write(npyHeader(npyDescriptor(record.dtype), record.shape));
    return forEachPiece(record, [&](std::span<const char> bytes) { write({bytes.data(), bytes.size()}); });
}

}  // namespace trialview
