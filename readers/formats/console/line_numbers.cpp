#include "readers/formats/console/line_numbers.h"

#include <fast_float/fast_float.h>

#include <limits>

#include "model/naming/foreign_words.h"
#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

using Form = LineNumber::Form;

constexpr bool isLetterOrDigit(char c) { return isLetter(c) || isDigit(c); }
constexpr bool continuesWord(char c) { return isLetterOrDigit(c) || c == '_' || c == '@'; }

/// A line that can be looked at past its ends.
struct Characters {
    std::string_view text;

    char operator[](std::size_t at) const { return at < text.size() ? text[at] : '\0'; }
    std::size_t afterDigits(std::size_t at) const {
        while (at < text.size() && isDigit(text[at])) ++at;
        return at;
    }
    bool hasDigits(std::size_t at, std::size_t count) const { return afterDigits(at) == at + count; }
    bool hasExponent(std::size_t at) const {
        const char next = (*this)[at + 1];
        return lowered((*this)[at]) == 'e' &&
               (isDigit(next) || ((next == '-' || next == '+') && isDigit((*this)[at + 2])));
    }
};

/// `nan` and `inf` are also words: `number of nan iterations`.
bool isInSentence(std::string_view before, std::string_view after) {
    before = trimmed(before);
    if (before.ends_with(':') || before.ends_with('=')) return false;
    after = trimmed(after);
    const std::string_view next = after.substr(0, after.find_first_of(" :=,."));
    return after.starts_with(':') || after.starts_with('=') ||
           isOneOf(before.substr(before.rfind(' ') + 1), {"of", "a", "or", "no", "found", "has", "with", "from"}) ||
           isOneOf(next, {"iterations", "values", "count", "detected", "found", "in", "or"});
}

bool takeNonFinite(Characters line, std::size_t at, LineNumber& number) {
    std::size_t end = at;
    while (continuesWord(line[end])) ++end;
    const std::string_view word = line.text.substr(at, end - at);
    if (!isOneOf(word, {"nan", "inf", "infinity"}) ||
        isInSentence(line.text.substr(0, number.begin), line.text.substr(end)))
        return false;
    using Limits = std::numeric_limits<double>;
    const double sign = line[number.begin] == '-' ? -1 : 1;
    number.value = lowered(word.front()) == 'n' ? Limits::quiet_NaN() : sign * Limits::infinity();
    number.end = static_cast<std::uint32_t>(end);
    number.form = Form::Decimal;
    return true;
}

/// `marks` may stand between its digits.
bool takeClock(Characters line, std::size_t at, std::string_view marks, LineNumber& number) {
    while (isDigit(line[at + 1]) && std::ranges::find(marks, line[at]) != marks.end()) at = line.afterDigits(at + 1);
    number.value = 0;
    number.end = static_cast<std::uint32_t>(at);
    number.form = Form::Clock;
    return true;
}

/// Whether a time or date goes on at `mark`, after a first part of `digits`.
bool continuesAsClock(Characters line, std::size_t mark, std::size_t digits) {
    const std::size_t second = line.afterDigits(mark + 1);
    const std::size_t length = second - mark - 1;
    switch (line[mark]) {
        case ':':
            return length == 2 && digits <= 3 && (line[second] != '/' || line[line.afterDigits(second + 1)] == ':') &&
                   (line[second] != '.' || digits <= 2);
        case '-':
            return length == 2 && (digits == 2 || digits == 4) &&
                   (line[second] == '-' || (line[second] == ' ' && line[second + 3] == ':'));
        case '/': return length >= 1 && length <= 2 && line[second] == '/' && isDigit(line[second + 1]);
        default: return false;
    }
}

/// `20240305-09:00:00` and `20240305_090000`, whose date ends at `mark`.
bool isCompactTime(Characters line, std::size_t mark, std::uint64_t date) {
    const bool isDate = date / 1'000'000 == 20 && date / 100 % 100 <= 12 && date % 100 <= 31;
    return isDate && contains("-_T ", line.text.substr(mark, 1)) &&
           (line.hasDigits(mark + 1, 6) || (line.hasDigits(mark + 1, 2) && line[mark + 3] == ':'));
}

bool hasDecimalPoint(std::string_view line) {
    for (std::size_t at = line.find('.', 1); at != std::string_view::npos; at = line.find('.', at + 1)) {
        if (isDigit(line[at - 1]) && isDigit(Characters{line}[at + 1])) return true;
    }
    return false;
}

/// For digits that end in a comma with more digits after it. False if that comma only sets two numbers apart.
bool takeWithCommas(Characters line, std::size_t first, std::size_t comma, LineNumber& number) {
    std::size_t end = comma;
    int groups = 0;
    if (comma - first <= 3 && line[first] != '0') {
        for (; line[end] == ',' && line.hasDigits(end + 1, 3); ++groups) end += 4;
    }
    number.form = groups == 1 ? Form::OneComma : Form::Whole;
    if (groups == 0) {
        end = line.afterDigits(comma + 1);
        const bool inList = (line[end] == ',' && isDigit(line[end + 1])) || line[first - 1] == ',';
        if (inList || hasDecimalPoint(line.text)) return false;
        if (line.hasExponent(end)) end = line.afterDigits(end + 2);
        number.form = Form::DecimalComma;
    } else if (line[end] == '.' && isDigit(line[end + 1])) {
        end = line.afterDigits(end + 1);
        number.form = Form::Decimal;
    }
    std::string text(line.text.substr(number.begin, end - number.begin));
    if (groups == 0) {
        std::ranges::replace(text, ',', '.');
    } else {
        std::erase(text, ',');
    }
    number.value = parseDouble(text).value_or(0);
    number.end = static_cast<std::uint32_t>(end);
    return true;
}

/// Tells `Epoch1-loss=2.5` and `Epoch1-Dev loss` from the name of a file.
bool endsInField(std::string_view text) {
    constexpr std::size_t reach = 60;
    const std::string_view word = text.substr(0, std::min(text.substr(0, reach).find(' '), reach));
    return (contains(word, "=") && isDigit(word.back())) || modeOfWord(word.substr(1));
}

/// `Epoch3`, `step-100` and `loss0.5` have a number, where `top5` and `epoch3.pt` are names.
bool countsAt(Characters line, std::size_t word, std::size_t digits) {
    const std::size_t end = line.afterDigits(digits);
    const char joint = line[digits - 1];
    const bool hasJoint = joint == '-' || joint == '_';
    const std::string_view letters = line.text.substr(word, digits - word - (hasJoint ? 1 : 0));
    const std::string_view lastPart = letters.substr(letters.rfind('_') + 1);
    if (isOneOf(lastPart, {"loss", "acc"})) return !hasJoint && line[end] == '.' && isDigit(line[end + 1]);
    // The two bytes of the first letter in `Época3` are not of the word.
    const bool isForeign = word >= 2 && isForeignEpoch(line.text.substr(word - 2, letters.size() + 2));
    if (isForeign || equalsIgnoringCase(letters, "no.")) return !continuesWord(line[end]);
    // `E3 B20`
    if (letters == "E" && line[end] == ' ' && isDigit(line[end + 2]))
        return contains("BSI", line.text.substr(end + 1, 1));
    if (letters.size() == 1 && contains("BSI", letters) && word >= 3 && line[word - 1] == ' ' &&
        isDigit(line[word - 2]))
        return line[line.text.find_last_not_of("0123456789", word - 2)] == 'E' && !continuesWord(line[end]);
    // `step_1=0.5 step_2=0.4` are two fields.
    if (joint == '_')
        return word == 0 && equalsIgnoringCase(letters, "epoch") && (line[end] == ' ' || line[end] == '\0');
    if (line[end] == '-' && isLetter(line[end + 1]) && endsInField(line.text.substr(end)))
        return isOneOf(lastPart, {"epoch", "step", "iter", "batch"});
    // Padding runs out: `E 99/500`, `E100/500`.
    const bool hasTotal = line[end] == '/' && isDigit(line[end + 1]) && isOneOf(letters, {"e", "ep", "it", "b"});
    return (hasTotal || isOneOf(letters, {"epoch", "ep", "step", "iter", "iteration", "batch"})) &&
           !continuesWord(line[end]) && !((line[end] == '.' || line[end] == '-') && isLetter(line[end + 1]));
}

std::size_t endOfWord(Characters line, std::size_t word) {
    for (std::size_t at = word;; ++at) {
        const char c = line[at];
        if (isDigit(c) && !isDigit(line[at - 1]) && countsAt(line, word, at)) return at;
        if (continuesWord(c)) continue;
        const bool joins = (c == '-' || c == '.' || c == '/' || c == '^') && isLetterOrDigit(line[at + 1]);
        const std::string_view sofar = line.text.substr(word, at - word);
        const bool ranks = c == ' ' && isDigit(line[at + 1]) && line[line.afterDigits(at + 1)] != '.' &&
                           equalsIgnoringCase(sofar, "top");
        const bool spansThresholds =
            c == ':' && (line.text.substr(at).starts_with(":0.95") || line.text.substr(at).starts_with(":.95")) &&
            (sofar.ends_with(".5") || sofar.ends_with(".50"));
        if (!joins && !ranks && !spansThresholds) return at;
    }
}

/// Fortran's `1.5D-03` and Julia's `1.5f-3`.
void takeOtherExponent(Characters line, LineNumber& number) {
    const std::size_t digits = number.end + (line[number.end + 1] == '-' || line[number.end + 1] == '+' ? 2 : 1);
    const std::size_t end = line.afterDigits(digits);
    if (end == digits || continuesWord(line[end]) || line[end] == ':' || line[end] == '=') return;
    std::string text(line.text.substr(number.begin, end - number.begin));
    text[number.end - number.begin] = 'e';
    if (const auto value = parseDouble(text)) {
        number.value = *value;
        number.end = static_cast<std::uint32_t>(end);
    }
}

[[gnu::flatten, gnu::noinline]] bool takeAnyNumber(std::string_view text, std::size_t at, LineNumber& number) {
    const Characters line{text};
    number.begin = static_cast<std::uint32_t>(at);
    const char sign = line[at];
    if (!isDigit(sign)) {
        // In `1-5` and `v.5`, the mark joins.
        if (isLetterOrDigit(line[at - 1]) || line[at - 1] == '-' || line[at - 1] == '.') return false;
        if (sign == '-' || sign == '+') ++at;
        if (isLetter(line[at])) return takeNonFinite(line, at, number);
        if (!isDigit(line[at]) && !(line[at] == '.' && isDigit(line[at + 1]))) return false;
    }
    std::uint64_t whole = 0;
    std::size_t end = at;
    for (; isDigit(line[end]); ++end) whole = whole * 10 + static_cast<std::uint64_t>(line[end] - '0');

    const char mark = line[end];
    constexpr std::size_t exactDigits = 15;
    const bool hasPoint = mark == '.' && (isDigit(line[end + 1]) || line.hasExponent(end + 1));
    if (hasPoint || line.hasExponent(end) || end - at > exactDigits) {
        const char* const first = text.data() + (sign == '+' ? at : number.begin);
        const auto last = static_cast<std::size_t>(
            fast_float::from_chars(first, text.data() + text.size(), number.value).ptr - text.data());
        if (line[last] == '.' && isDigit(line[last + 1])) return takeClock(line, last, ".:", number);
        number.end = static_cast<std::uint32_t>(last);
        number.form = last > end ? Form::Decimal : Form::Whole;
        if (hasPoint && (line[last] == 'D' || line[last] == 'f')) takeOtherExponent(line, number);
        return true;
    }
    if (end - at == 8 && isCompactTime(line, end, whole))
        return takeClock(line, line.afterDigits(end + 1), ":.,", number);
    if (mark != ' ' && isDigit(line[end + 1])) {
        if (continuesAsClock(line, end, end - at)) return takeClock(line, end, mark == ':' ? ":.," : "-/T_:.", number);
        if (mark == ',' && takeWithCommas(line, at, end, number)) return true;
    }
    number.value = sign == '-' ? -static_cast<double>(whole) : static_cast<double>(whole);
    number.end = static_cast<std::uint32_t>(end);
    number.form = Form::Whole;
    return true;
}

/// Most numbers are a few digits with a point or a small exponent, and need one pass. Both factors are then exact as
/// doubles, so their product or quotient is rounded correctly.
inline bool takeShortNumber(std::string_view text, std::size_t at, LineNumber& number) {
    static constexpr std::array powers{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char* next = text.data() + at;
    const char* const end = text.data() + text.size();
    std::uint64_t digits = 0;
    const auto takeDigits = [&] {
        const char* const first = next;
        for (; next != end && isDigit(*next); ++next) digits = digits * 10 + static_cast<std::uint64_t>(*next - '0');
        return next - first;
    };
    const std::ptrdiff_t whole = takeDigits();
    if (whole == 0 || whole >= 8) return false;
    std::ptrdiff_t exponent = 0;
    const bool hasPoint = next != end && *next == '.';
    if (hasPoint) {
        ++next;
        exponent = -takeDigits();
        if (exponent == 0 || whole - exponent > 15) return false;
        if (end - next >= 4 && next[0] == 'e' && (next[1] == '-' || next[1] == '+') && isDigit(next[2]) &&
            isDigit(next[3])) {
            const int power = (next[2] - '0') * 10 + (next[3] - '0');
            exponent += next[1] == '-' ? -power : power;
            next += 4;
        }
    }
    const bool endsHere = next == end || *next == ' ' || *next == ']' || *next == '\t' ||
                          (*next == ',' && (next + 1 == end || next[1] == ' '));
    const auto power = static_cast<std::size_t>(std::abs(exponent));
    if (!endsHere || power >= powers.size()) return false;
    const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
    number = {exponent < 0 ? exact / powers[power] : exact * powers[power], static_cast<std::uint32_t>(at),
              static_cast<std::uint32_t>(next - text.data()), hasPoint ? Form::Decimal : Form::Whole};
    return true;
}

/// The 0.5 of `mAP (IoU=0.5): 0.3` says what is measured.
bool isInKey(std::string_view line, const LineNumber& number) {
    if (!line.substr(number.end).starts_with("):") || !line.substr(0, number.begin).ends_with('=')) return false;
    const std::string_view before = line.substr(0, number.begin - 1);
    const std::size_t open = before.find_last_of("(,= ");
    if (open == std::string_view::npos || before[open] != '(') return false;
    // In `step 5 (lr=0.1): loss 2.5` it is a field.
    const std::string_view key = before.substr(open + 1), after = trimmed(line.substr(number.end + 2));
    LineNumber value;
    return counterNamed(key) == Counter::None && !mentionsAny(key, {"lr", "loss"}) && !after.empty() &&
           takeAnyNumber(after, 0, value);
}

/// The 100 of `Mean reward (last 100): 8.5` says what the mean is over.
bool isWindowOfMean(std::string_view line, const LineNumber& number) {
    constexpr std::size_t reach = 40;
    const std::string_view before =
        line.substr(0, number.begin).substr(number.begin - std::min<std::size_t>(number.begin, reach));
    const std::size_t open = before.rfind('(');
    if (open == std::string_view::npos || !number.isWhole()) return false;
    Scanner after{line.substr(number.end)};
    const std::string_view noun = trimmed(after.takeWhile([](char c) { return isLetter(c) || c == ' ' || c == '-'; }));
    if (!after.take(")")) return false;
    after.takeWhile([](char c) { return c == ' ' || c == ':' || c == '='; });
    const std::string_view key = trimmed(before.substr(0, open)), words = trimmed(before.substr(open + 1));
    if (LineNumber value;
        key.empty() || !isLetter(key.back()) || after.rest.empty() || !takeAnyNumber(after.rest, 0, value))
        return false;
    if (!words.empty())
        return std::ranges::none_of(words, isDigit) &&
               isOneOf(words.substr(words.rfind(' ') + 1), {"last", "past", "over", "avg", "mean", "window"});
    if (isOneOf(noun, {"episodes", "games"}) && mentionsAny(key, {"avg", "average", "mean"})) return true;
    return isOneOf(noun, {"", "ep", "eps", "-ep"}) && std::ranges::any_of(line.substr(0, number.begin), isDigit) &&
           mentionsAny(key.substr(key.find_last_of("0123456789,|") + 1), {"avg", "average", "mean"});
}

/// In `Stage 0 = 3.5  Stage 1 = 2.5`, a word is numbered to tell fields apart.
bool numbersItsKey(std::string_view line, const LineNumber& number) {
    const auto isMarkedAt = [&](std::size_t end) {
        const std::string_view rest = trimmed(line.substr(end));
        return (rest.starts_with('=') || rest.starts_with(':')) && isDigit(Characters{trimmed(rest.substr(1))}[0]);
    };
    const std::string_view before = line.substr(0, number.begin);
    if (!number.isWhole() || !isMarkedAt(number.end) || !before.ends_with(' ')) return false;
    std::size_t begin = before.size() - 1;
    while (begin > 0 && isLetter(before[begin - 1])) --begin;
    const std::string_view word = before.substr(begin);
    if (word.size() == 1 || counterKeyOf(trimmed(word), true)) return false;
    constexpr std::size_t reach = 100;
    const std::string_view near = line.substr(0, number.end + reach);
    for (std::size_t at = near.find(word, begin - std::min(begin, reach)); at != std::string_view::npos;
         at = near.find(word, at + 1)) {
        const std::size_t end = Characters{line}.afterDigits(at + word.size());
        if (at != begin && end > at + word.size() && isMarkedAt(end)) return true;
    }
    return false;
}

}  // namespace

bool takeNumberAt(std::string_view line, std::size_t at, LineNumber& number) {
    return takeShortNumber(line, at, number) || takeAnyNumber(line, at, number);
}

void findNumbers(std::string_view line, std::vector<LineNumber>& numbers) {
    for (std::size_t at = 0; at < line.size();) {
        const char c = line[at];
        const bool mayBegin = isDigit(c) || c == '-' || c == '+' || c == '.' || lowered(c) == 'n' || lowered(c) == 'i';
        const bool isDimension = (c == '2' || c == '3') && line.substr(at + 1).starts_with("D ");
        if (LineNumber number; mayBegin && !isDimension && takeNumberAt(line, at, number)) {
            if (!isInKey(line, number) && !isWindowOfMean(line, number) && !numbersItsKey(line, number))
                numbers.push_back(number);
            at = number.end;
        } else {
            at = continuesWord(c) ? endOfWord({line}, at) : at + 1;
        }
    }
}

}  // namespace trialview
