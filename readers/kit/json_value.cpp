#include "readers/kit/json_value.h"

#define SIMDJSON_EXCEPTIONS 1
#include <simdjson.h>

#include "readers/kit/limits.h"
#include "readers/kit/text_encoding.h"

namespace trialview {
namespace {

namespace ondemand = simdjson::ondemand;

struct JsonFault {
    std::string cause;
    std::optional<std::size_t> offset;
};

/// The tree that On Demand walks. Unlike simdjson's DOM, it leaves the reading of numbers to us.
class TreeBuilder {
public:
    tl::expected<JsonValue, JsonFault> build(std::string_view text) {
        thread_local ondemand::parser smallParser;
        constexpr std::size_t smallDocument = 64 << 10;
        ondemand::parser largeParser;
        // Inside brackets, a lone scalar is a value like any other, and text after the document is a second element.
        const simdjson::padded_string padded(fmt::format("[{}]", text));
        try {
            ondemand::document document = (text.size() < smallDocument ? smallParser : largeParser).iterate(padded);
            JsonValue wrapper = convert(document.get_value(), 0);
            const char* rest = nullptr;
            const bool atEnd = document.current_location().get(rest) == simdjson::OUT_OF_BOUNDS;
            if (wrapper.children.size() == 1 && atEnd) return std::move(wrapper.children.front());
            return tl::make_unexpected(
                JsonFault{wrapper.children.empty() ? "it is empty" : "text follows its end", {}});
        } catch (const std::exception& error) {
            std::optional<std::size_t> offset;
            if (last_ != nullptr) offset = static_cast<std::size_t>(last_ - padded.data());
            return tl::make_unexpected(JsonFault{error.what(), offset});
        }
    }

private:
    JsonValue convert(ondemand::value value, int depth) {
        if (depth > limits::nesting) {
            throw std::runtime_error(fmt::format("it is nested past the limit of {} levels", limits::nesting));
        }
        const std::string_view token = trimmed(value.raw_json_token());
        last_ = token.data();
        JsonValue result;
        if (token.starts_with('{')) {
            result.kind = JsonValue::Kind::Object;
            for (ondemand::field field : value.get_object()) {
                const std::string_view key = field.unescaped_key();
                result.children.emplace_back(convert(field.value(), depth + 1)).key = key;
            }
        } else if (token.starts_with('[')) {
            result.kind = JsonValue::Kind::Array;
            for (ondemand::value item : value.get_array()) result.children.push_back(convert(item, depth + 1));
        } else if (token.starts_with('"')) {
            result = {.kind = JsonValue::Kind::Text, .text = std::string(value.get_string().value())};
        } else if (token == "true" || token == "false") {
            result = JsonValue::ofBool(token == "true");
        } else if (const auto number = parseDouble(token)) {
            result = JsonValue::ofNumber(*number, token);
        } else if (token != "null") {
            constexpr std::size_t shown = 40;
            throw std::runtime_error(fmt::format("'{}' is not a value", token.substr(0, shown)));
        }
        return result;
    }

    const char* last_ = nullptr;
};

tl::expected<JsonValue, JsonFault> parseLeniently(std::string_view text) {
    if (simdjson::validate_utf8(text)) return TreeBuilder().build(text);
    return TreeBuilder().build(decodedText(text));
}

}  // namespace

JsonValue JsonValue::ofNumber(double value, std::string_view written) {
    JsonValue result = ofNumber(value);
    if (std::abs(value) >= 0x1p53 && allDigits(written.substr(written.starts_with('-') ? 1 : 0))) result.text = written;
    return result;
}

const JsonValue& JsonValue::operator[](std::string_view name) const {
    static const JsonValue missing;
    const auto found = std::ranges::find(children, name, &JsonValue::key);
    return found != children.end() ? *found : missing;
}

std::optional<double> JsonValue::real() const { return isNumber() ? number : parseDouble(text); }

std::optional<std::int64_t> JsonValue::integer() const {
    return text.empty() ? wholeNumber(number) : parseInteger(text);
}

std::string JsonValue::compact() const {
    switch (kind) {
        case Kind::Null: return "null";
        case Kind::Bool: return text;
        case Kind::Number: return text.empty() ? exactText(number) : text;
        case Kind::Text: return jsonQuoted(text);
        default: break;
    }
    std::vector<std::string> parts;
    for (const JsonValue& child : children)
        parts.push_back((kind == Kind::Object ? jsonQuoted(child.key) + ":" : "") + child.compact());
    return kind == Kind::Object ? "{" + joined(parts, ",") + "}" : "[" + joined(parts, ",") + "]";
}

Result<JsonValue> parseJson(std::string_view text) {
    return parseLeniently(text).map_error([](const JsonFault& fault) { return "not valid JSON: " + fault.cause; });
}

std::string closedJson(std::string_view start) {
    start = trimmed(start);
    if (!start.starts_with('{') && !start.starts_with('[')) return {};
    std::string closers;
    std::size_t whole = 0;  // No bracket stands between here and `at`.
    for (std::size_t at = 0; at < start.size(); ++at) {
        const char c = start[at];
        if (c == '"') {
            for (++at; at < start.size() && start[at] != '"'; ++at) at += start[at] == '\\' ? 1 : 0;
        } else if (c == ',') {
            whole = at;
        } else if (c == '{' || c == '[') {
            closers += c == '{' ? '}' : ']';
            whole = at + 1;
        } else if (c == '}' || c == ']') {
            closers.pop_back();
            whole = at + 1;
            if (closers.empty()) return std::string(whole == start.size() ? start : "");
        }
    }
    return std::string(start.substr(0, whole)).append(closers.rbegin(), closers.rend());
}

tl::expected<JsonValue, Diagnostic> readJsonFile(const InputFile& file, std::uint64_t mostBytes) {
    if (file.size() > mostBytes) {
        return tl::make_unexpected(
            Diagnostic{.cause = fmt::format("larger than the limit of {} MiB", mostBytes >> 20)});
    }
    return parseJsonDocument(decodedText(file.read(0, mostBytes)));
}

tl::expected<JsonValue, Diagnostic> parseJsonDocument(const std::string& text) {
    // A value takes some fifty times more memory than its shortest text.
    const auto beginsValue = [](char c) { return c == ',' || c == '[' || c == '{'; };
    if (static_cast<std::size_t>(std::ranges::count_if(text, beginsValue)) > limits::jsonValues) {
        return tl::make_unexpected(
            Diagnostic{.cause = fmt::format("it has more than the limit of {}", counted(limits::jsonValues, "value"))});
    }
    return parseLeniently(text).map_error([&](const JsonFault& fault) {
        const auto count = [&](char c) { return std::ranges::count(text, c); };
        const bool cut = trimmed(text).empty() || count('{') + count('[') > count('}') + count(']');
        const std::string_view before = std::string_view(text).substr(0, fault.offset.value_or(text.size()));
        return Diagnostic{
            {},
            fmt::format("line {}", std::ranges::count(before, '\n') + 1),
            cut && !contains(fault.cause, "limit") ? "the JSON is cut short" : "not valid JSON: " + fault.cause,
            cut};
    });
}

void addParams(const JsonValue& object, Params& params, const std::string& prefix) {
    if (object.kind != JsonValue::Kind::Object) return;
    for (const JsonValue& child : object.children) {
        const bool keyFits = prefix.size() + child.key.size() <= limits::nestedKeyBytes;
        if (child.kind == JsonValue::Kind::Object && !child.children.empty() && keyFits) {
            addParams(child, params, prefix + child.key + ".");
            continue;
        }
        Param& param = params[prefix + child.key];
        param.text = child.kind == JsonValue::Kind::Text ? child.text : child.compact();
        param.number = child.isNumber() ? std::optional(child.number) : std::nullopt;
    }
}

}  // namespace trialview
