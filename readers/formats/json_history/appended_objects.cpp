#include "readers/formats/json_history/appended_objects.h"

#include <algorithm>

#include "model/util/text.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

/// The length of the object that `text` begins with, or `npos` if it does not end.
std::size_t lengthOfObject(std::string_view text) {
    std::size_t depth = 0;
    bool isInString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (isInString && c == '\\') ++at;
        isInString = isInString != (c == '"');
        if (!isInString && c == '{') ++depth;
        if (!isInString && c == '}' && --depth == 0) return at + 1;
    }
    return std::string_view::npos;
}

}  // namespace

std::string arrayOfAppendedObjects(std::string_view text) {
    const auto takeGap = [](Scanner& scanner) {
        return scanner.takeWhile([](char c) { return isBlank(c) || c == '\n' || c == '\r' || c == ','; });
    };
    std::string array;
    std::size_t objects = 0;
    Scanner scanner{text};
    for (takeGap(scanner); scanner.sees("{"); ++objects) {
        const std::size_t length = lengthOfObject(scanner.rest);
        const std::string_view object = scanner.rest.substr(0, length);
        scanner.rest.remove_prefix(object.size());
        const std::string_view gap = takeGap(scanner);
        const bool fillsLine = contains(gap, "\n") && !contains(object, "\n");
        if (objects == 0 && (fillsLine || scanner.rest.empty())) return {};
        array.append(objects == 0 ? "[" : ",").append(object);
        // A fault is then at the same line in both.
        array.append(static_cast<std::size_t>(std::ranges::count(gap, '\n')), '\n');
        if (length == std::string_view::npos) return array;
    }
    return objects > 1 && scanner.rest.empty() ? array + ']' : "";
}

}  // namespace trialview
