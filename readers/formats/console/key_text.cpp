#include "readers/formats/console/key_text.h"

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

/// Greek, Cyrillic and East Asian letters belong to keys. Arrows, boxes and emoji set them apart.
bool isInLetter(std::string_view text, std::size_t at) {
    while (at > 0 && (text[at] & 0xC0) == 0x80) --at;
    const auto lead = static_cast<unsigned char>(text[at]);
    return (lead >= 0xC3 && lead <= 0xD3) || (lead >= 0xE3 && lead <= 0xED);
}

bool hasLetter(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (isLetter(text[at]) || isInLetter(text, at)) return true;
    }
    return false;
}

bool isInKeyWord(std::string_view text, std::size_t at) {
    const char c = text[at];
    if (c == ':') return text.substr(at).starts_with(":0.95") || text.substr(at).starts_with(":.95");
    if (c == '.') return !text.substr(at).starts_with("..") && !text.substr(0, at).ends_with('.');
    // A rule may run up to a heading: `-----Epoch 3-----`.
    if ((c == '-' || c == '+' || c == '_') && text.substr(0, at + 1).ends_with(std::string(3, c))) return false;
    if (c == '\'') return at > 0 && at + 1 < text.size() && isLetter(text[at + 1]) && isInKeyWord(text, at - 1);
    return isLetter(c) || isDigit(c) || contains("_/@-%+^", {&c, 1}) || isInLetter(text, at);
}

std::string_view withoutFinalSpaces(std::string_view text) { return text.substr(0, text.find_last_not_of(" \t") + 1); }

/// The last word, with what stands in brackets at its end: `mAP50(B)`, `(ms)`.
std::string_view lastKeyWord(std::string_view text) {
    std::size_t begin = text.size();
    if (text.ends_with(')')) {
        std::size_t open = text.find_last_of("(),:|", text.size() - 2);
        // `D(G(z))`
        if (text.ends_with("))") && open > 1) {
            const std::size_t inner = text.find_last_of("(),:| ", open - 1);
            if (inner != std::string_view::npos && inner > 0 && text[inner] == '(')
                open = text.find_last_of("(),:| ", inner - 1);
        }
        if (open != std::string_view::npos && text[open] == '(') begin = open;
    }
    // `loss[val]`
    if (const std::size_t open = text.ends_with(']') ? text.find_last_of("[ ") : 0;
        open != 0 && open != std::string_view::npos && text[open] == '[' && isLetter(text[open - 1]) &&
        isLetter(text[open + 1]))
        begin = open;
    while (begin > 0 && isInKeyWord(text, begin - 1)) --begin;
    return text.substr(begin);
}

/// `Avg. loss` is one key, and `Epoch finished. Loss` is not.
bool endsSentence(std::string_view word) {
    constexpr std::size_t longestAbbreviation = 6;
    word.remove_prefix(word.find_last_of("@_-") + 1);
    return word.ends_with('.') &&
           (word.size() > longestAbbreviation || remarkIn(word.substr(0, word.size() - 1)) != Remark::None);
}

/// Takes the key off the end of `text`.
std::string takeKey(std::string_view& text, bool hasMark) {
    std::string key;
    for (std::string_view rest = text;;) {
        std::string_view word = lastKeyWord(rest);
        std::string_view before = rest.substr(0, rest.size() - word.size());
        // Digits that were not taken for a number are those of `top 5` or `Stage 0 =`.
        const std::string_view numbered = lastKeyWord(withoutFinalSpaces(before));
        const bool isRank = !word.empty() && allDigits(word) &&
                            (equalsIgnoringCase(numbered, "top") || (hasMark && key.empty() && hasLetter(numbered)));
        // The `cpu` of `device=cpu loss=2`, but not the key in `====Epoch 1` or `val=acc=0.5`.
        const bool isTextValue = before.ends_with('=') && before != "=" && !before.ends_with("==") &&
                                 !(hasMark && key.empty() && namesMeasure(word));
        const bool joinsClauses = !key.empty() && (isOneOf(word, {"with", "and"}) || endsSentence(word));
        const bool isWindow = word.starts_with('(') && word.size() > 2 && isDigit(word[1]);  // `Mean reward (100)`
        if ((!hasLetter(word) && !isRank && !isWindow) || isTextValue || joinsClauses || isLogLevel(word) ||
            (word.ends_with(".py") && !key.empty()))
            break;
        const bool hasDash = word.starts_with('-') && !word.starts_with("--");
        if (hasDash || word.starts_with('/') || (word.starts_with('.') && before.empty())) word.remove_prefix(1);
        key.insert(0, std::string(word) + (key.empty() ? "" : " "));
        text = before;
        rest = withoutFinalSpaces(before);
        // Keys that are padded to line up, as `Val   Loss` is, have more than one space after their mode.
        const std::string_view gap = before.substr(rest.size());
        if (hasDash || gap.empty() || contains(gap, "\t") || (gap.size() > 1 && !modeOfWord(lastKeyWord(rest)))) break;
    }
    const std::string_view front = std::string_view(key).substr(0, key.find(' '));
    if (front.starts_with('(') && front.size() < key.size()) {  // `(train) loss`
        text = {text.data(), text.size() + front.size()};
        key.erase(0, front.size() + 1);
    }
    return key;
}

void takeUnit(std::string_view& text, KeyText& parts) {
    Scanner scanner{text};
    const bool attached = scanner.skipSpaces().empty();
    // What is printed after a bar that left its line open runs into the bar's rate.
    for (const std::string_view rate : {"s/step", "ms/step", "it/s", "s/it"}) {
        const char next = scanner.peek(rate.size());
        if (next == lowered(next) || !scanner.take(rate)) continue;
        parts = {.unit = rate, .unitIsAttached = attached};
        text = scanner.rest;
        return;
    }
    const std::string_view word = scanner.take("%") ? "%" : scanner.takeWhile([&](char c) {
        return isLetter(c) || c == '/' || c == '_' || isDigit(c);
    });
    if (word.empty() || (word.front() == '/' && word != "/s" && !word.starts_with("/s/"))) return;
    // In `0.5loss:` and `12.1 ms/batch: 3`, the word is the next key.
    const std::string_view next = trimmed(scanner.rest);
    const bool isKey = word != "%" && !(attached && isUnit(word)) &&
                       (next.starts_with('=') || (next.starts_with(':') && trimmed(next.substr(1)).empty()) ||
                        (next.empty() && !attached && contains(word, "/")));
    if (isKey || !(attached || word == "%" || isUnit(word))) return;
    parts.unit = word;
    parts.unitIsAttached = attached;
    text = scanner.rest;
}

void takeOpeners(std::string_view& text, KeyText& parts) {
    for (text = withoutFinalSpaces(text); !text.empty(); text = withoutFinalSpaces(text)) {
        const char last = text.back();
        if (!contains("[({#'\"", {&last, 1})) return;
        text.remove_suffix(1);
        if (parts.bracket == '\0' && (last == '[' || last == '(' || last == '{')) parts.bracket = last;
        if (const std::string_view call = lastKeyWord(text); last == '(' && isNumberWrapper(call)) {
            text.remove_suffix(call.size());
            parts.isWrapped = true;
        }
    }
}

/// `('loss', 2)`, and `('Epoch:', 1, 'loss =', 2)` as Python 2 prints a call of `print`.
bool takeKeyOfTuple(std::string_view text, KeyText& parts) {
    if (parts.hasMark() || !text.ends_with("',") || text.size() < 3) return false;
    text.remove_suffix(2);
    const std::size_t open = text.rfind('\'');
    if (open == std::string_view::npos) return false;
    const KeyText inner = keyTextOf(text.substr(open + 1), false);
    if (inner.key.empty() || !(inner.hasMark() || text.substr(0, open).ends_with('('))) return false;
    parts.key = inner.key;
    parts.separator = KeyText::Separator::Mark;
    parts.between = text.substr(0, open + 1 + inner.between.size());
    return true;
}

}  // namespace

KeyText keyTextOf(std::string_view text, bool followsNumber) {
    KeyText parts;
    if (followsNumber) takeUnit(text, parts);
    takeOpeners(text, parts);
    for (const std::string_view mark : {":=", "==", "::", "=>", ":", "="}) {
        if (!text.ends_with(mark) || text.ends_with("==>")) continue;
        text = withoutFinalSpaces(text.substr(0, text.size() - mark.size()));
        parts.separator = KeyText::Separator::Mark;
        break;
    }
    // `Epoch - 3` and `loss -> 0.5`
    for (const std::string_view dash : {" -", " --", " ->", " -->", "==>", "...", " ~", "→"}) {
        if (parts.hasMark() || !text.ends_with(dash)) continue;
        const std::string_view before = withoutFinalSpaces(text.substr(0, text.size() - dash.size()));
        if (counterNamed(lastKeyWord(before)) != Counter::None || namesMeasure(lastKeyWord(before))) text = before;
    }
    // `step 10, loss, 0.5`, as `print` with commas gives. In `0.5 loss, 0.1 rate` the word is the other number's.
    if (!parts.hasMark() && text.ends_with(',')) {
        const std::string_view before = text.substr(0, text.size() - 1);
        const std::size_t comma = before.rfind(',');
        const std::string_view word = trimmed(before.substr(comma + 1));
        const bool opensWithCounter = !followsNumber && counterNamed(word) != Counter::None;
        if (word == lastKeyWord(before) &&
            (opensWithCounter || (comma != std::string_view::npos && namesMeasure(word))))
            text = before;
    }
    // SageMaker's `train rmse <loss>=2` says what kind of value its key names.
    if (const std::size_t tag = text.rfind(" <");
        parts.hasMark() && tag != std::string_view::npos && text.ends_with('>'))
        text = text.substr(0, tag);
    if (takeKeyOfTuple(text, parts)) return parts;
    // `'loss': 2` and `[loss] 2`
    const std::size_t open = text.size() < 2 ? std::string_view::npos : text.find_last_of("'\"[", text.size() - 2);
    if (open != std::string_view::npos && text.back() == (text[open] == '[' ? ']' : text[open]) &&
        (text[open] != '[' || open == 0 || !isLetter(text[open - 1]))) {
        std::string_view inner = text.substr(open + 1, text.size() - open - 2);
        if (std::string key = takeKey(inner, false); inner.empty() && !modeAnnouncedBy(key)) {
            parts.key = std::move(key);
            text = text.substr(0, open);
        }
    } else {
        parts.key = takeKey(text, parts.hasMark());
    }
    parts.between = text;
    return parts;
}

std::string_view keyAfterNumber(std::string_view text) {
    if (!text.starts_with(' ')) return {};
    const std::size_t end = text.find_first_of(",;|\t");
    const std::string_view words = trimmed(text.substr(0, end));
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (words[at] != ' ' && !isInKeyWord(words, at)) return {};
    }
    return hasLetter(words) ? words : "";
}

std::string withPlainMarks(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 9> marks{{{"：", ":"},
                                                                                  {"，", ","},
                                                                                  {"；", ";"},
                                                                                  {"（", "("},
                                                                                  {"）", ")"},
                                                                                  {"【", "["},
                                                                                  {"】", "]"},
                                                                                  {"│", "|"},
                                                                                  {"┃", "|"}}};
    std::string plain(text);
    for (const auto& [wide, narrow] : marks) {
        for (std::size_t at = plain.find(wide); at != std::string::npos; at = plain.find(wide, at))
            plain.replace(at, wide.size(), narrow);
    }
    return plain;
}

}  // namespace trialview
