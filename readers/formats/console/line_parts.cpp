#include "readers/formats/console/line_parts.h"

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/formats/console/logger_prefix.h"
#include "readers/kit/scanner.h"

namespace trialview {

LineParts::LineParts(std::string_view line, std::span<const LineNumber> lineNumbers)
    : numbers(lineNumbers),
      whole(line),
      prefix(line.substr(0, line.size() - withoutLoggerPrefix(line).size())),
      message(trimmed(line.substr(prefix.size()))) {
    for (std::size_t i = 0; i <= numbers.size(); ++i) {
        const std::size_t begin = std::max<std::size_t>(prefix.size(), i == 0 ? 0 : numbers[i - 1].end);
        const std::size_t end = i == numbers.size() ? line.size() : numbers[i].begin;
        gaps.push_back(end < begin ? "" : withPlainMarks(line.substr(begin, end - begin)));
        if (end < prefix.size()) first = i + 1;
    }
    for (std::size_t i = 0; i < gaps.size(); ++i) texts.push_back(keyTextOf(gaps[i], i > first));
}

bool LineParts::isWhole(std::size_t i) const {
    return i < numbers.size() && !isClock(i) && numbers[i].value >= 0 &&
           numbers[i].value == std::floor(numbers[i].value) && std::isfinite(numbers[i].value);
}

std::optional<std::size_t> LineParts::totalAfter(std::size_t i) const {
    if (i + 1 >= numbers.size()) return std::nullopt;
    std::string gap = gaps[i + 1];
    std::erase(gap, ' ');
    return isOneOf(gap, {"/", "of", "outof", "]/[", "K/", "M/"}) ? std::optional(i + 1) : std::nullopt;
}

std::optional<std::size_t> LineParts::spanEndAt(std::size_t i) const {
    const bool isSpan =
        isPrintedWhole(i) && isPrintedWhole(i + 1) && gaps[i + 1].starts_with('-') && trimmed(gaps[i + 1]) == "-";
    return isSpan ? std::optional(i + 1) : std::nullopt;
}

std::string_view LineParts::nounAfter(std::size_t i) const {
    if (!isPrintedWhole(i)) return {};
    Scanner scanner{gaps[i + 1]};
    scanner.take(" ");
    const std::string_view word = scanner.takeWhile(isLetter);
    return modeAnnouncedBy(word) && scanner.take(" ") ? scanner.takeWhile(isLetter) : word;
}

bool LineParts::endsPhrase(std::size_t i) const {
    if (i >= numbers.size() || isClock(i)) return false;
    std::string_view rest = gaps[i];
    if (const std::string_view noun = nounAfter(i - 1); isCountedNoun(noun) || counterKeyOf(noun, false))
        rest = rest.substr(rest.find(noun) + noun.size());
    const KeyText text = keyTextOf(rest, false);
    return isOneOf(text.key, {"", "is", "was"}) && isOnly(text.between, " :=->)");
}

bool LineParts::countsBeforeValue(std::size_t i) const {
    const std::string& key = texts[i].key;
    return isPrintedWhole(i) && isFraction(i + 1) && !texts[i].hasMark() && texts[i].bracket == '\0' &&
           namesLossValue(key) && splitModeMarker(key).mode != Mode::Global && isOnly(gaps[i + 1], " :");
}

std::vector<std::string> LineParts::keysOfSlashedValues(std::string_view key, std::size_t i) const {
    std::size_t count = 1;
    while (isFraction(i + count) && isOneOf(trimmed(gaps[i + count]), {"/", ","})) ++count;
    const std::size_t slash = key.find('/');
    // In `ms/batch 3.5, 2.5 s/epoch` the second number is another matter.
    if (count == 1 || (count == 2 && contains(gaps[i + 1], ",")) || !isFraction(i) || slash == std::string_view::npos)
        return {};
    const std::size_t begin = key.find_last_of(" (", slash) + 1,
                      end = std::min(key.find_first_of(" )", slash), key.size());
    std::vector<std::string> keys;
    for (const std::string_view part : split(key.substr(begin, end - begin), '/'))
        keys.push_back(std::string(key.substr(0, begin)).append(part).append(key.substr(end)));
    if (keys.size() != count) keys.clear();
    return keys;
}

std::string LineParts::subjectOfMode(std::size_t i) const {
    for (; modeAnnouncedBy(texts[i].key); --i) {
        std::string_view before = trimmed(texts[i].between);
        for (const std::string_view mark : {"→", "–", "—"}) {
            if (before.ends_with(mark)) before.remove_suffix(mark.size());
        }
        before = before.substr(0, before.find_last_not_of(" \t:=->|([") + 1);
        std::string subject = keyTextOf(before, false).key;
        if (namesMeasure(subject) || equalsIgnoringCase(subject, "time")) return subject;
        if (i == first || !isOnly(before, " ,;/")) break;
    }
    return {};
}

std::size_t LineParts::afterCall(std::size_t i) const {
    std::ptrdiff_t depth = 1;
    for (++i; i < numbers.size(); ++i) {
        for (const char c : gaps[i]) {
            depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
            if (depth == 0) return i;
        }
    }
    return i;
}

bool LineParts::isRunningMean(std::string_view key, std::size_t i) const {
    return trimmed(texts[i].between).ends_with('(') && isOneOf(key, {"avg", "mean", "average", "best"});
}

bool LineParts::isInFileName(std::size_t i) const {
    constexpr std::size_t longestName = 100;
    const std::string_view rest = whole.substr(numbers[i].end, longestName);
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t,;|'\")]"));
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos &&
           isOneOf(name.substr(dot + 1), {"ckpt", "pt", "pth", "h5", "hdf5", "keras", "pkl", "bin", "safetensors",
                                          "tar", "npz", "png", "jpg"});
}

bool LineParts::endsInCount(std::size_t i) const {
    return i + 2 == numbers.size() && trimmed(gaps.back()).empty() && message.starts_with('[') &&
           contains(gaps[first], ">");
}

bool LineParts::isValueOf(std::string_view key, std::size_t i, bool isSpaced) const {
    const KeyText& text = texts[i];
    const KeyText& after = texts[i + 1];
    const std::string& gap = gaps[i + 1];
    const std::string_view lastWord = key.substr(key.rfind(' ') + 1);
    const bool hasNext = i + 1 < numbers.size();
    const bool isPlace =
        !isSpaced && (isOneOf(lastWord.substr(std::min(lastWord.rfind('.'), lastWord.size())),
                              {".py", ".cc", ".h", ".cpp", ".cu"}) ||
                      isOneOf(key, {"line", "lineno"}) || lastWord == "cuda" || lastWord.starts_with('/'));
    const bool isSpacedPlace = isSpaced && lastWord.ends_with(".py");
    // `IoU: 42.6 0.0 82.4 38.5` has one number for each class.
    const auto isLikeNeighbour = [&](std::size_t k) {
        return k < numbers.size() && isOnly(gaps[k], " ") && numbers[k].form == LineNumber::Form::Decimal;
    };
    const auto followsComma = [&](std::size_t k) {
        return isFraction(k) && gaps[k] == ", " && texts[k + 1].unit.empty();
    };
    const bool isInRow =
        (isFraction(i) && followsComma(i + 1) && followsComma(i + 2)) ||
        (!numbers[i].isWhole() && isLikeNeighbour(i + 1) && isLikeNeighbour(i + 2) && isLikeNeighbour(i + 3));
    const bool isDictsKey = text.bracket == '{' && !gap.starts_with('}');
    const bool isInList = isInRow || isDictsKey || (gap.starts_with(",)") && numbers[i].isWhole()) ||
                          (hasNext && (gap == "," || (text.bracket != '\0' && isOnly(gap, "., "))));
    const bool isDuration =
        hasNext && isLargeTimeUnit(after.unit) && isOnly(after.between, ", ") && isOneOf(after.key, {"", "and"});
    const bool isInName =
        after.unitIsAttached && (after.unit.starts_with('_') || std::ranges::any_of(after.unit, isDigit));
    const bool isRange = hasNext && (gap == "-" || gap == ":" || (isOnly(gap, " ->%") && contains(gap, "->")));
    const bool isLabel = isSpaced && numbers[i].isWhole() && (gap.starts_with(':') || trimmed(gaps[i]).ends_with('#'));
    const bool isAside = isSpaced && text.bracket != '\0' && !text.isWrapped && !namesMeasure(key);
    const bool isSentence =
        wordCount(key) > (isSpaced ? 5U : 8U) || (isFunctionWord(lastWord) && (isSpaced || wordCount(key) > 1));
    return !(isPlace || isSpacedPlace || isInList || isDuration || isInName || isRange || isLabel || isAside ||
             isRunningMean(key, i) || isSentence);
}

std::size_t wordCount(std::string_view key) { return static_cast<std::size_t>(std::ranges::count(key, ' ')) + 1; }

std::vector<std::string_view> looseWordsOf(std::string_view text) {
    std::vector<std::string_view> words;
    for (Scanner scanner{text}; !scanner.rest.empty();) {
        const auto isInWord = [](char c) {
            return isLetter(c) || isDigit(c) || c == '_' || c == '/' || c == '.' || c == '\\';
        };
        scanner.takeWhile([&](char c) { return !isInWord(c) || c == '.'; });
        const std::string_view word = scanner.takeWhile(isInWord);
        if (!word.empty()) words.push_back(word.substr(0, word.find_last_not_of('.') + 1));
    }
    return words;
}

}  // namespace trialview
