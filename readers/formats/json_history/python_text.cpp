#include "readers/formats/json_history/python_text.h"

#include <fmt/format.h>

#include <set>

#include "model/util/text.h"
#include "readers/formats/records/cells.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

/// Empty for any other text.
std::string objectOfListLines(std::string_view text) {
    std::set<std::string_view> names;
    std::string object;
    for (Scanner scanner{text}; !scanner.rest.empty(); scanner.take("\n")) {
        const std::string_view line = trimmed(scanner.takeWhile([](char c) { return c != '\n'; }));
        const std::size_t mark = std::min(line.find_first_of(":=\"'\\["), line.size());
        const bool isCut = scanner.rest.empty() && !object.empty();
        const bool isTitle = std::ranges::none_of(line, isDigit);
        if ((isTitle || isCut) && !contains(line, "[")) continue;
        const std::string_view name = trimmed(line.substr(0, mark));
        const std::string_view list = trimmed(line.substr(std::min(mark + 1, line.size())));
        const bool isList =
            list.starts_with('[') && contains(list, ",") && (list.ends_with(']') || scanner.rest.empty());
        if (name.empty() || !isList || !contains(":=", line.substr(mark, 1)) || !names.insert(name).second) return {};
        object += fmt::format("{}\"{}\": {}", object.empty() ? '{' : ',', name, list);
    }
    return object.ends_with(']') ? object + '}' : object;
}

/// Respells `np.float64(0.5)`, `tensor(0.5, device='cuda:0')`, `None` and `True`, outside quotes.
std::string withJsonValues(std::string_view text) {
    std::string json;
    for (Scanner scanner{text}; !scanner.rest.empty();) {
        json += scanner.takeWhile([](char c) { return !isLetter(c) && c != '\'' && c != '"'; });
        const std::string_view from = scanner.rest;
        const char first = scanner.peek();
        if (first == '\'' || first == '"') {
            scanner.rest.remove_prefix(std::min(from.find(first, 1), from.size() - 1) + 1);
        } else {
            scanner.takeWhile([](char c) { return isLetter(c) || isDigit(c) || c == '.' || c == '_'; });
            if (scanner.take("(")) {
                scanner.takeWhile([](char c) { return c != ')'; });
                if (!scanner.take(")")) break;
            }
        }
        const std::string_view token = from.substr(0, from.size() - scanner.rest.size());
        if (const CellNumber number = token.ends_with(')') ? numberInCell(token) : CellNumber{}) {
            json += fmt::format("{}", number.value);
        } else if (token == "None") {
            json += "null";
        } else {
            json += token == "True" || token == "False" ? lowered(token) : std::string(token);
        }
    }
    return json;
}

}  // namespace

bool isPythonText(std::string_view text) { return !contains(text, "\"") && contains(text, "'"); }

bool isListLines(std::string_view text) { return !objectOfListLines(text).empty(); }

std::string jsonOfPythonText(std::string text) {
    if (const std::string object = objectOfListLines(text); !object.empty()) return withJsonValues(object);
    if (!isPythonText(text)) return text;
    text = withJsonValues(text);
    std::ranges::replace(text, '\'', '"');
    return text;
}

}  // namespace trialview
