#include "readers/formats/console/logger_prefix.h"

#include <optional>

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/scanner.h"

namespace trialview {
namespace {

bool takeLevel(Scanner& scanner) {
    switch (scanner.peek()) {
        case 'I': return scanner.take("INFO");
        case 'W': return scanner.take("WARNING") || scanner.take("WARN");
        case 'D': return scanner.take("DEBUG");
        case 'E': return scanner.take("ERROR");
        case 'C': return scanner.take("CRITICAL");
        default: return false;
    }
}

void skipPunctuation(Scanner& scanner) {
    scanner.takeWhile([](char c) { return c == ' ' || c == '-' || c == '|' || c == ':' || c == '[' || c == ']'; });
}

/// Takes loguru's `module:function:42 - ` and `package.module:42 - `.
bool takeSourcePlace(Scanner& scanner) {
    Scanner ahead = scanner;
    const std::string_view place = ahead.takeWhile([](char c) { return c != ' '; });
    if (place.empty() || !isDigit(place.back()) || !ahead.take(" - ")) return false;
    const std::string_view module = place.substr(0, place.find(':'));
    const auto colons = std::ranges::count(place, ':');
    const bool isPlace = colons == 2 ? !isDigit(place[module.size() + 1])
                                     : colons == 1 && contains(module, ".") &&
                                           allDigits(place.substr(module.size() + 1)) && !namesMeasure(module);
    if (!isPlace || contains(place, "=")) return false;
    scanner = ahead;
    return true;
}

/// Takes whatever a logger put between its time and its level: `ViT-B/32] (train.py 183): INFO`.
void takeThroughLevel(Scanner& scanner) {
    constexpr std::size_t longest = 80;
    const std::string_view front = scanner.rest.substr(0, longest);
    for (std::size_t at = 1; at < front.size() && front[at] != '='; ++at) {
        if (front[at] == '.' && isDigit(front[at - 1])) break;
        Scanner ahead{scanner.rest.substr(at)};
        if ((!isBlank(front[at - 1]) && front[at - 1] != '[') || !takeLevel(ahead)) continue;
        if (!isBlank(ahead.peek()) && !ahead.sees(":") && !ahead.sees("]")) continue;
        if (mentionsAny(front.substr(0, at), {"epoch", "step", "iter"})) break;
        scanner = ahead;
        ahead.skipSpaces();
        if (ahead.sees("]")) scanner = ahead;
        return;
    }
}

/// ESPnet's `[host] ` before the date. `[train] ` there is a part of the message.
void skipHost(Scanner& scanner) {
    Scanner ahead = scanner;
    if (!ahead.take("[") || !isLetter(ahead.peek())) return;
    const std::string_view host = ahead.takeWhile([](char c) { return c != ']' && c != ' '; });
    if (ahead.take("] 20") && !modeAnnouncedBy(host) && !mentionsAny(host, {"epoch", "step", "iter"}))
        scanner.rest.remove_prefix(host.size() + 3);
}

bool takeTime(Scanner& scanner) {
    if (scanner.takeDigits().empty() || scanner.peek() != ':') return false;
    scanner.takeWhile([](char c) { return isDigit(c) || c == ':' || c == ',' || c == '.' || c == '+' || c == 'Z'; });
    if (scanner.sees(" AM ") || scanner.sees(" PM ")) scanner.rest.remove_prefix(3);
    return true;
}

bool isMonth(std::string_view word) {
    return isOneOf(word, {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});
}

bool takeDate(Scanner& scanner) {
    if (scanner.takeDigits().empty() || (scanner.peek() != '-' && scanner.peek() != '/')) return false;
    if (isLetter(scanner.peek(1)) && isMonth(scanner.rest.substr(1, 3))) scanner.rest.remove_prefix(4);
    scanner.takeWhile([](char c) { return isDigit(c) || c == '-' || c == '/'; });
    return (scanner.take(" ") || scanner.take("T")) && takeTime(scanner);
}

/// `Mon Jan  1 10:00:00 2024` and `Mon, 01 Jan 2024 10:00:00`.
bool takeDateInWords(Scanner& scanner) {
    const bool opensWithDay = (scanner.peek(3) == ' ' || scanner.peek(3) == ',') &&
                              isOneOf(scanner.rest.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"});
    constexpr std::size_t longestDate = 20;
    const std::size_t colon = opensWithDay ? scanner.rest.substr(0, longestDate).find(':') : std::string_view::npos;
    if (colon == std::string_view::npos) return false;
    Scanner ahead{scanner.rest.substr(colon - 2)};
    if (!takeTime(ahead)) return false;
    const bool yearIsLast = isLetter(scanner.peek(4));
    if (yearIsLast && ahead.sees(" 20") && allDigits(ahead.rest.substr(1, 4)))
        ahead.rest.remove_prefix(std::min<std::size_t>(5, ahead.rest.size()));
    if (!ahead.take(" ]")) ahead.take("]");
    scanner = ahead;
    return true;
}

/// Takes `NAME:`, `NAME -` or `NAME]`, unless a number follows, which makes it a field.
void takeLoggerName(Scanner& scanner, bool followsLevel) {
    Scanner ahead = scanner;
    const std::string_view name =
        ahead.takeWhile([](char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '.'; });
    if (name.empty() || isDigit(name.front()) || !(ahead.take(":") || ahead.take(" - ") || ahead.take("]"))) return;
    Scanner value = ahead;
    value.skipSpaces();
    // A dash sets only a measure or a counter apart from its number.
    const bool mayBeKey = scanner.peek(name.size()) != ' ' || namesMeasure(name) || counterKeyOf(name, true);
    const bool field =
        isDigit(value.peek()) || (value.sees("-") && !value.sees("--")) || value.sees("nan") || value.sees("inf");
    // `Validation:`, `Config:` and the `[eval]` of `INFO [eval]` begin the message.
    const std::optional<Mode> mode = modeAnnouncedBy(name);
    const bool isLabel = (name.front() != lowered(name.front()) && (mode || announcesSettings(name))) ||
                         (followsLevel && mode && isEvaluation(*mode));
    if (!(field && mayBeKey) && !isLabel && !isOneOf(name, {"step", "epoch"})) scanner = ahead;
}

/// Kaggle's `12.3s 45 `, which are seconds and a line's number.
bool takeNotebookClock(Scanner& scanner) {
    const auto takeBlank = [&] { return scanner.take(" ") || scanner.take("\t"); };
    return !scanner.takeDigits().empty() && scanner.take(".") && scanner.takeDigits().size() == 1 &&
           scanner.take("s") && takeBlank() && !scanner.takeDigits().empty() && (takeBlank() || scanner.rest.empty());
}

/// The system journal's `Mar 05 10:00:07 host python[4711]: `.
bool takeJournalEntry(Scanner& scanner) {
    if (scanner.peek(3) != ' ' || scanner.peek(9) != ':' || !isMonth(scanner.rest.substr(0, 3))) return false;
    scanner.rest.remove_prefix(7);
    const auto takeWord = [&] { return scanner.takeWhile([](char c) { return c != ' '; }); };
    return takeTime(scanner) && scanner.take(" ") && !takeWord().empty() && scanner.take(" ") &&
           takeWord().ends_with("]:") && scanner.take(" ");
}

/// Docker Compose's `trainer-1  | `, which pads its names with two spaces or more.
bool takeServiceName(Scanner& scanner) {
    const std::string_view name = scanner.takeWhile([](char c) { return isLetter(c) || c == '-' || c == '_'; });
    return name.size() > 1 && (name.ends_with('-') || name.ends_with('_')) && scanner.take("1  ") &&
           (scanner.skipSpaces(), scanner.take("| ")) && !counterKeyOf(name.substr(0, name.size() - 1), true) &&
           !namesMeasure(name) && !namesPartOfJob(name.substr(0, name.size() - 1));
}

/// `[10:00:07.123456] `, `10:00:07 ` or `[INFO] `, with no more of a logger's.
std::string_view afterTimeOrLevel(std::string_view line) {
    Scanner scanner{line};
    const bool isBracketed = scanner.take("[");
    const bool isTaken =
        scanner.peek(2) == ':' && scanner.peek(5) == ':' ? takeTime(scanner) : isBracketed && takeLevel(scanner);
    return isTaken && scanner.take(isBracketed ? "] " : " ") ? scanner.rest : line;
}

std::string_view withoutCollectorsPrefix(std::string_view line) {
    for (const auto take : {takeNotebookClock, takeJournalEntry, takeServiceName}) {
        if (Scanner scanner{line}; take(scanner)) return scanner.rest;
    }
    return line;
}

/// absl's `I0305 10:00:07.5 1397 train.py:88] `, and `[I 240305 10:00:07 train:88] ` of Tornado, logzero and Optuna.
std::optional<std::string_view> messageAfterLevelLetter(std::string_view line) {
    Scanner scanner{line};
    const bool isBracketed = scanner.take("[");
    if (scanner.rest.empty() || !contains("DIWEF", scanner.rest.substr(0, 1))) return std::nullopt;
    scanner.rest.remove_prefix(1);
    if (isBracketed) scanner.take(" ");
    constexpr std::size_t shortestDate = 4;
    const std::string_view date = scanner.takeWhile([](char c) { return isDigit(c) || c == '-'; });
    if (date.size() < shortestDate || !scanner.take(" ") || !takeTime(scanner)) return std::nullopt;
    const std::size_t end = scanner.rest.find("] ");
    return end == std::string_view::npos ? line : scanner.rest.substr(end + 2);
}

}  // namespace

std::string_view withoutLoggerPrefix(std::string_view line) {
    line = withoutCollectorsPrefix(line);
    if (const auto message = messageAfterLevelLetter(line)) return *message;
    Scanner scanner{line};
    if (takeLevel(scanner) && scanner.take(":")) {  // INFO:tensorflow:
        Scanner named = scanner;
        const bool hasName = !named.takeWhile([](char c) { return c != ':' && c != ' '; }).empty() && named.take(":");
        return hasName ? named.rest : scanner.rest;
    }
    scanner = {line};
    skipHost(scanner);
    const bool isBracketed = scanner.take("[");
    if (isBracketed) scanner.take(" ");
    if (!takeDateInWords(scanner) && !takeDate(scanner)) return afterTimeOrLevel(line);
    // `[DATE INFO misc.py line 119 4711]`
    if (const std::size_t close = isBracketed ? scanner.rest.find_first_of("[]") : 0;
        close != std::string_view::npos && contains(scanner.rest.substr(0, close), ".py") &&
        scanner.peek(close) == ']' && scanner.peek(close + 1) == ' ')
        scanner.rest.remove_prefix(close);

    // Detectron's `[DATE trainer]: `
    if (Scanner named = scanner; isBracketed && named.take(" ")) {
        const std::string_view name =
            named.takeWhile([](char c) { return isLetter(c) || isDigit(c) || c == '.' || c == '_'; });
        if (named.take("]: ") && !modeAnnouncedBy(name) && !isLogLevel(name)) return named.rest;
    }

    const Scanner afterTime = scanner;
    skipPunctuation(scanner);
    const bool levelFirst = takeLevel(scanner);
    const Scanner afterLevel = scanner;
    skipPunctuation(scanner);
    const std::size_t beforeName = scanner.rest.size();
    if (!takeSourcePlace(scanner)) takeLoggerName(scanner, levelFirst);
    if (levelFirst) {
        if (scanner.rest.size() != beforeName) return scanner.rest;
        scanner = afterLevel;
    } else {
        skipPunctuation(scanner);
        if (!takeLevel(scanner)) {
            scanner = afterTime;
            takeThroughLevel(scanner);
        }
    }
    scanner.take("]");
    if (!scanner.take(" - ") && !scanner.take(" | ")) scanner.take(":");
    return scanner.rest;
}

}  // namespace trialview
