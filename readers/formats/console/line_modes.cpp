#include "readers/formats/console/line_modes.h"

#include "model/naming/foreign_words.h"
#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

/// A mode word between spaces: `mean val loss`, `loss (test)`, `Va Loss`.
std::optional<MarkedName> splitSpacedMode(const ShapeMeaning::Value& value) {
    if (mentionsAny(value.name, {"learn rate"})) return std::nullopt;
    const std::vector<std::string_view> words = split(value.name, ' ');
    for (auto word = words.begin(); word != words.end(); ++word) {
        const std::size_t begin = std::min(word->find_first_not_of('('), word->size());
        auto mode = modeAnnouncedBy(word->substr(begin, word->find_last_not_of(".)") + 1 - begin));
        if (!mode && value.isMeasure && words.size() == 2 && word == words.begin()) mode = modeShortenedTo(*word);
        if (!mode) continue;
        std::vector<std::string> others(words.begin(), word);
        others.insert(others.end(), word + 1, words.end());
        return MarkedName{*mode, joined(others, " ")};
    }
    return std::nullopt;
}

/// A run of letters ends at a mark, at a capital after a small letter, and before the `loss` of `valloss`.
std::size_t endOfPart(std::string_view name, std::size_t begin) {
    std::size_t end = begin + 1;
    for (; end < name.size() && isLetter(name[end]); ++end) {
        const bool isHump = name[end] != lowered(name[end]) && name[end - 1] == lowered(name[end - 1]);
        if (isHump || isOneOf(name.substr(end, name.find('_', end) - end),
                              {"loss", "acc", "accuracy", "f1", "auc", "mae", "mse"}))
            break;
    }
    return end;
}

/// A mode word that is joined to the name of a loss or score: `avg_val_loss`, `ValLoss`, `tr_acc`, `valid's auc`.
std::optional<MarkedName> splitJoinedMode(std::string_view name) {
    for (std::size_t begin = 0, end = 0; begin < name.size(); begin = end) {
        end = isLetter(name[begin]) ? endOfPart(name, begin) : begin + 1;
        const std::string_view part = name.substr(begin, end - begin);
        auto mode = isOneOf(part, {"learn", "trained"}) ? std::nullopt : modeAnnouncedBy(part);
        if (!mode && begin == 0) mode = modeShortenedTo(part);
        if (!mode) continue;
        std::string_view after = name.substr(end);
        if (after.starts_with("'s ")) after.remove_prefix(2);
        if (after.find_first_of("_/.- ") == 0) after.remove_prefix(1);
        // `loss(val)`
        const std::size_t brackets =
            begin > 0 && isOneOf(name.substr(begin - 1, 1), {"(", "["}) && isOneOf(after, {")", "]"}) ? 1 : 0;
        std::string stem = std::string(name.substr(0, begin - brackets)).append(after.substr(brackets));
        if (namesMeasure(stem) || contains(name, "'s ")) return MarkedName{*mode, std::move(stem)};
    }
    return std::nullopt;
}

}  // namespace

std::optional<Mode> modeAfterValue(std::string_view text) {
    Scanner scanner{text};
    scanner.take("%");
    scanner.skipSpaces();
    const bool isBracketed = scanner.take("(") || scanner.take("[");
    if (!isBracketed && !scanner.take("on the ") && !scanner.take("on ")) return std::nullopt;
    const std::optional<Mode> mode = modeAnnouncedBy(scanner.takeWhile(isLetter));
    for (const std::string_view noun : {" set", " dataset", " data"}) scanner.take(noun);
    if (isBracketed && !scanner.take(")") && !scanner.take("]")) return std::nullopt;
    scanner.skipSpaces();
    return scanner.rest.empty() || contains(",;|/.", scanner.rest.substr(0, 1)) ? mode : std::nullopt;
}

std::optional<Mode> modeOfField(std::string_view message) {
    std::optional<Mode> found;
    for (Scanner scanner{message}; !scanner.rest.empty();) {
        scanner.takeWhile([](char c) { return !isLetter(c); });
        const std::string_view key = scanner.takeWhile([](char c) { return isLetter(c) || c == '_'; });
        if (!isOneOf(key, {"mode", "phase", "split", "stage", "subset"})) continue;
        const std::string_view mark = scanner.takeWhile([](char c) { return contains(" :='\"", {&c, 1}); });
        const std::optional<Mode> mode =
            modeAnnouncedBy(scanner.takeWhile([](char c) { return isLetter(c) || c == '_'; }));
        if (!mode || mark.find_first_of(":=") == std::string_view::npos) continue;
        if (found) return std::nullopt;
        found = mode;
    }
    return found;
}

Mode LineModes::mark(ShapeMeaning::Value& value) {
    const Mode atAnEnd = splitModeMarker(value.name).mode;
    const bool hasWords = contains(value.name, " ");
    if (auto spaced = splitSpacedMode(value)) {
        value.mode = spaced->mode;
        if (atAnEnd != value.mode) value.stem = std::move(spaced->metric);
        if (hasWords) inherited_ = value.mode;
    } else if (MarkedName chinese = splitChineseMode(value.name); value.isMeasure && chinese.mode != Mode::Global) {
        value.mode = inherited_ = chinese.mode;
        value.stem = std::move(chinese.metric);
    } else if (atAnEnd != Mode::Global) {
        value.mode = announced_ == Mode::Global ? Mode::Global : atAnEnd;
        inherited_ = inheritsAlways_ ? atAnEnd : Mode::Global;
    } else if (auto joined = splitJoinedMode(value.name)) {
        value.mode = joined->mode;
        value.stem = std::move(joined->metric);
        value.isMeasure = true;
        inherited_ = hasWords || inheritsAlways_ ? value.mode : Mode::Global;
    } else {
        // A rate or a time after `val loss` belongs to the whole line.
        value.mode = inherited_ != Mode::Global && !isOfAnyMode(value.name) ? inherited_ : announced_;
    }
    const Mode mode = value.mode != Mode::Global ? value.mode : atAnEnd;
    value.isMarked = mode != Mode::Global;
    return mode;
}

}  // namespace trialview
