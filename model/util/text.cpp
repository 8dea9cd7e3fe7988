#include "model/util/text.h"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

namespace trialview {
namespace {

/// The length of the UTF-8 sequence that `text` begins with, or 0 if it is not one.
std::size_t utf8Length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (text.size() < length) return 0;
    for (std::size_t i = 1; i < length; ++i) {
        if ((byte(i) & 0xC0U) != 0x80) return 0;
    }
    const bool overlong = (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
    const bool outsideUnicode = (lead == 0xED && byte(1) >= 0xA0) || (lead == 0xF4 && byte(1) >= 0x90);
    return overlong || outsideUnicode ? 0 : length;
}

/// Beyond ASCII: the code point of a control, of what reorders a line, or of what XML bars. Else 0.
std::uint32_t unprintableCodeOf(std::string_view character) {
    if (character.size() > 3) return 0;
    std::uint32_t code = static_cast<unsigned char>(character[0]) & (character.size() == 2 ? 0x1FU : 0x0FU);
    for (const char c : character.substr(1)) code = code << 6U | (static_cast<unsigned char>(c) & 0x3FU);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code <= 0x9F || reorders || code >= 0xFFFE ? code : 0;
}

/// ASCII goes through `addAscii(char, result)`. Other unprintables become `\u202e`, which is JSON's spelling too.
template <class AddAscii>
std::string escaped(std::string_view text, AddAscii addAscii) {
    const std::string valid = validUtf8(text);
    std::string result;
    for (std::string_view rest = valid; !rest.empty();) {
        const std::string_view character = rest.substr(0, utf8Length(rest));
        if (character.size() == 1) {
            addAscii(character[0], result);
        } else if (const std::uint32_t code = unprintableCodeOf(character); code != 0) {
            result += fmt::format("\\u{:04x}", code);
        } else {
            result += character;
        }
        rest.remove_prefix(character.size());
    }
    return result;
}

std::string_view withoutPlus(std::string_view text) {
    return text.size() > 1 && text.front() == '+' && text[1] != '-' ? text.substr(1) : text;
}

}  // namespace

bool mentionsAny(std::string_view text, Words parts) {
    const std::string lower = lowered(text);
    return std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(lower, part); });
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = lowered(c);
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string> wordsOf(std::string_view name) {
    std::vector<std::string> words;
    bool inWord = false;
    for (const char c : name) {
        if (isLetter(c) && !inWord) words.emplace_back();
        inWord = isLetter(c);
        if (inWord) words.back() += lowered(c);
    }
    return words;
}

std::optional<double> parseDouble(std::string_view text) {
    text = withoutPlus(text);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    text = withoutPlus(text);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

std::string exactText(double value) { return std::isnan(value) ? "nan" : fmt::format(FMT_COMPILE("{}"), value); }
std::string exactText(float value) { return std::isnan(value) ? "nan" : fmt::format(FMT_COMPILE("{}"), value); }

std::string roundedText(double value, int digits) {
    if (std::isnan(value)) return "nan";
    const bool whole = value == std::floor(value) || std::abs(value) >= std::pow(10.0, digits);
    if (whole && std::abs(value) < 1e12) return fmt::format("{:.0f}", value + 0.0);
    return fmt::format("{:.{}g}", value, digits);
}

std::string withCommas(std::size_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, ",");
    return digits;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", withCommas(count), noun, count == 1 || noun.ends_with('s') ? "" : "s");
}

std::string validUtf8(std::string_view text) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const std::size_t length = utf8Length(text);
        result += length > 0 ? text.substr(0, length) : "\xEF\xBF\xBD";
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string printable(std::string_view text) {
    return escaped(text, [](char c, std::string& result) {
        if (c == '\n') {
            result += "\\n";
        } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
            result += fmt::format("\\x{:02x}", static_cast<int>(c));
        } else {
            result += c;
        }
    });
}

std::string jsonQuoted(std::string_view text) {
    const auto addAscii = [](char c, std::string& result) {
        if (c == '"' || c == '\\') result += '\\';
        if (static_cast<unsigned char>(c) < 0x20) {
            result += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            result += c;
        }
    };
    return '"' + escaped(text, addAscii) + '"';
}

}  // namespace trialview
