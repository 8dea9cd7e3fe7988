#include "readers/formats/console/line_cleaning.h"

#include <array>

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/key_text.h"
#include "readers/formats/console/log_words.h"

namespace trialview {
namespace {

constexpr char escapeCharacter = '\x1b';

/// The first byte of a no-break space, which a log has once it was copied from a web page.
constexpr char noBreakLead = '\xC2';

constexpr auto mayNeedCleaning = [](char c) {
    return c == escapeCharacter || c == '\b' || c == '\0' || c == noBreakLead;
};

/// Without an early exit, the loop is vectorised.
bool isClean(std::string_view line) {
    constexpr std::size_t block = 16;
    if (line.size() < block) return std::ranges::none_of(line, mayNeedCleaning);
    std::array<unsigned char, block> found{};
    for (std::size_t at = 0; at < line.size(); at += block) {
        const char* const bytes = line.data() + std::min(at, line.size() - block);
        for (std::size_t i = 0; i < block; ++i) {
            const auto is = [&](char c) { return static_cast<unsigned char>(bytes[i] == c); };
            found[i] |= is(escapeCharacter) | is('\b') | is('\0') | is(noBreakLead);
        }
    }
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(found);
    return (words[0] | words[1]) == 0;
}

std::string_view withoutControls(std::string_view line, std::string& scratch) {
    if (isClean(line)) return line;
    scratch.clear();
    for (Scanner scanner{line}; !scanner.rest.empty();) {
        scratch += scanner.takeWhile([](char c) { return !mayNeedCleaning(c); });
        if (scanner.take("\x1b[")) {
            scanner.takeWhile([](char c) { return isDigit(c) || c == ';' || c == '?'; });
            if (isLetter(scanner.peek())) scanner.rest.remove_prefix(1);
        } else if (scanner.take("\xC2")) {
            scratch += scanner.take("\xA0") ? ' ' : noBreakLead;
        } else if (!scanner.rest.empty()) {
            scanner.rest.remove_prefix(1);
            scanner.takeWhile([](char c) { return c == '\b'; });
        }
    }
    return scratch;
}

std::string_view labelBefore(std::string_view text, std::size_t percentSign) {
    text = text.substr(0, percentSign);
    text = trimmed(text.substr(0, text.find_last_not_of("0123456789 ") + 1));
    return text.substr(0, text.size() - (text.ends_with(':') ? 1 : 0));
}

/// Takes tqdm's `LABEL  40%|####  | 8/20 [00:00<00:00, 701.53it/s, loss=0.373]` off the front.
bool takeBar(CleanLine& line) {
    const std::string_view text = line.text;
    for (std::size_t open = text.find('[', 1); open != std::string_view::npos; open = text.find('[', open + 1)) {
        Scanner clock{text.substr(open + 1)};
        if (text[open - 1] != ' ' || clock.takeDigits().empty() || !clock.take(":")) continue;
        clock.takeWhile([](char c) { return isDigit(c) || c == ':'; });
        const std::string_view front = text.substr(0, open - 1);
        if (!clock.take("<") && !(clock.take(", ") && front.ends_with("it"))) continue;

        std::size_t close = std::min(text.find(']', open), text.size());
        close = std::min(close, text.find('[', open + 1));
        for (int depth = 1; close < text.size() && depth > 0; ++close)
            depth += text[close] == '[' ? 1 : text[close] == ']' ? -1 : 0;
        line.text = text.substr(close);
        Scanner counts{front.substr(front.rfind(' ') + 1)};
        const auto count = parseInteger(counts.takeDigits());
        const auto total = counts.take("/") ? parseInteger(counts.takeDigits()) : std::nullopt;
        if (count && total) line.bar = {*count, *total, !allDigits(trimmed(front.substr(0, front.find('%'))))};
        line.barLabel = line.barPostfix = {};
        if (count != total && count != 0) return true;
        const std::size_t percent = front.rfind("%|");
        if (percent != std::string_view::npos) line.barLabel = labelBefore(front, percent);
        if (count != total) return true;
        const std::string_view inside = text.substr(open, close - open - 1);
        const std::size_t postfix = inside.find(", ", inside.find(", ") + 1);
        line.barPostfix = postfix == std::string_view::npos ? "" : inside.substr(postfix + 2);
        return true;
    }
    return false;
}

/// Takes Ultralytics's `LABEL: 100% ━━━━━━━━━━━━ 409/409 1.5it/s 4:25`, which fills its line.
void takeRuledBar(CleanLine& line) {
    const std::size_t percent = line.text.find("% \xE2");
    if (percent == std::string_view::npos) return;
    Scanner scanner{line.text.substr(percent + 2)};
    std::size_t strokes = 0;
    while (scanner.take("━") || scanner.take("╸") || scanner.take("─")) ++strokes;
    const auto count = strokes > 4 && scanner.take(" ") ? parseInteger(scanner.takeDigits()) : std::nullopt;
    const auto total = scanner.take("/") ? parseInteger(scanner.takeDigits()) : std::nullopt;
    if (!count || !total) return;
    line.bar = {*count, *total, true};
    line.barLabel = labelBefore(line.text, percent);
    line.text = {};
}

/// horovodrun's `--timestamp-output` puts `Mon Mar  4 12:00:00 2024` straight before the rank.
void skipLauncherTime(Scanner& scanner) {
    constexpr std::size_t length = 24;
    if (scanner.peek(length) == '[' && scanner.peek(13) == ':' && scanner.peek(16) == ':' && scanner.peek(19) == ' ')
        scanner.rest.remove_prefix(length);
}

/// Ray's `(Trainer pid=1234, ip=10.0.0.1) ` names a process, and no rank.
void takeRayPrefix(CleanLine& line) {
    if (!line.text.starts_with('(')) return;
    constexpr std::size_t longest = 120;
    const std::size_t end = line.text.substr(0, longest).find(") ");
    if (end != std::string_view::npos && contains(line.text.substr(0, end), "pid=")) line.text.remove_prefix(end + 2);
}

void takeRank(CleanLine& line) {
    Scanner scanner{line.text};
    skipLauncherTime(scanner);
    std::string_view rank;
    if (scanner.take("[rank") || scanner.take("[default")) {
        rank = scanner.takeDigits();
        if (!scanner.take("]:")) return;
    } else if (scanner.take("[")) {
        // Gloo prints [RANK], and MPI [JOB,RANK].
        rank = scanner.takeDigits();
        if (scanner.take(",")) {
            scanner.take("mpirank:");
            rank = scanner.takeDigits();
            scanner.takeWhile([](char c) { return c != ']'; });
        }
        if (!scanner.take("]<stdout>:") && !scanner.take("]<stderr>:")) return;
    } else {
        scanner.skipSpaces();
        if (scanner.take("Rank =")) scanner.skipSpaces();
        rank = scanner.takeDigits();
        const bool beforeDate = scanner.sees(" | 20") && scanner.peek(7) == '-';  // AllenNLP's `1 | 2021-`.
        if (!scanner.take(" ::") && !(beforeDate && scanner.take(" |"))) return;
    }
    if (rank.empty()) return;
    scanner.take(" ");
    line.worker = rank;
    line.text = scanner.rest;
}

/// `srun --label` pads its ranks to one width.
void takeRankLabel(CleanLine& line) {
    Scanner scanner{line.text};
    scanner.skipSpaces();
    const std::string_view rank = scanner.takeDigits();
    if (rank.empty() || !scanner.take(": ")) return;
    line.worker = rank;
    line.text = scanner.rest;
}

}  // namespace

[[gnu::flatten]] CleanLine cleanLine(std::string_view line, std::string& scratch, bool hasRankLabels) {
    // A bar is erased with a line of spaces.
    constexpr std::string_view spaces = "                ";
    if (line.starts_with(spaces) && line.substr(spaces.size()) == line.substr(0, line.size() - spaces.size()))
        return {.text = line, .isErased = true};
    CleanLine result{withoutControls(line, scratch)};
    if (hasRankLabels) takeRankLabel(result);
    takeRayPrefix(result);
    takeRank(result);
    while (takeBar(result) && !result.text.empty()) takeRank(result);
    if (!result.bar) takeRuledBar(result);
    return result;
}

std::vector<std::string_view> recordsRunTogether(std::string_view message) {
    constexpr std::size_t longestOpening = 20;
    const auto front = message.substr(0, longestOpening);
    const std::string_view opening(front.begin(), std::ranges::find_if(front, isDigit));
    const bool isBracket = opening == "[";
    if ((opening.size() < 3 && !isBracket) || opening.size() == front.size()) return {};
    std::size_t next = message.find(opening, opening.size());
    if (next == std::string_view::npos) return {};
    const std::string key = keyTextOf(opening, false).key;
    if (!isBracket && !counterKeyOf(key, true) && !modeOfWord(key)) return {};

    std::vector<std::string_view> records;
    for (; next != std::string_view::npos; next = message.find(opening, opening.size())) {
        records.push_back(message.substr(0, next));
        message.remove_prefix(next);
    }
    records.push_back(message);
    // `Epoch 3: loss 2.5, best at Epoch 2` is one record. An `e` may be an exponent's.
    const auto lettersOf = [](std::string_view record) {
        std::string letters;
        std::ranges::copy_if(record, std::back_inserter(letters), [](char c) { return isLetter(c) && c != 'e'; });
        return letters;
    };
    const std::string letters = lettersOf(records.front());
    const auto isLikeFirst = [&](std::string_view record) { return lettersOf(record) == letters; };
    if (!namesMeasure(records.front()) || std::ranges::none_of(std::span(records).subspan(1), isLikeFirst))
        records.clear();
    return records;
}

}  // namespace trialview
