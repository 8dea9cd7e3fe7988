#pragma once

#include "model/runs/run.h"
#include "model/util/result.h"
#include "readers/kit/limits.h"
#include "readers/storage/input_file.h"

namespace trialview {

/// A parsed JSON document. Settings from YAML and from event files take this form too.
struct JsonValue {
    enum class Kind : std::uint8_t { Null, Bool, Number, Text, Array, Object };

    Kind kind = Kind::Null;
    double number = notANumber;
    std::string text;  ///< Also `true` or `false`, and the digits of an integer too large for `number`.
    std::string key;   ///< In its parent, if that is an object.
    std::vector<JsonValue> children;

    static JsonValue ofNumber(double value) { return {.kind = Kind::Number, .number = value}; }
    /// Keeps every digit of a large integer, such as a seed.
    static JsonValue ofNumber(double value, std::string_view written);
    static JsonValue ofBool(bool value) { return {.kind = Kind::Bool, .text = value ? "true" : "false"}; }

    bool isNumber() const { return kind == Kind::Number; }
    /// A null value if there is no such member.
    const JsonValue& operator[](std::string_view name) const;
    /// Both also read a number in quotes.
    std::optional<double> real() const;
    std::optional<std::int64_t> integer() const;
    std::string compact() const;
};

/// The value as a step, if it is whole and in range.
inline std::optional<std::int64_t> wholeNumber(double value) {
    if (!(std::abs(value) < 0x1p63)) return std::nullopt;
    const auto whole = static_cast<std::int64_t>(value);
    return static_cast<double>(whole) == value ? std::optional(whole) : std::nullopt;
}

/// Also takes `NaN`, `Infinity` and `-Infinity`, as Python writes them.
Result<JsonValue> parseJson(std::string_view text);

/// The start of a document, less its unfinished last value, with its brackets closed. Empty if the text begins no
/// object or array, or goes on after one.
std::string closedJson(std::string_view start);

/// A whole file. A fault comes back with its line; one at the very end may still be mended by the writer.
tl::expected<JsonValue, Diagnostic> readJsonFile(const InputFile& file, std::uint64_t mostBytes);
/// The same for its text.
tl::expected<JsonValue, Diagnostic> parseJsonDocument(const std::string& text);

/// Nested keys are joined with `.`; a list, a null or an object under too long a key becomes compact JSON.
void addParams(const JsonValue& object, Params& params, const std::string& prefix = {});

}  // namespace trialview
