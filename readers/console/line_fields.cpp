#include "readers/console/line_fields.h"

#include <fast_float/fast_float.h>

#include "readers/console/line_cleaning.h"
#include "readers/conventions.h"
#include "readers/json/json_value.h"

namespace trialview {
namespace {

constexpr auto keyCharacters = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) {
        const auto character = static_cast<char>(c);
        table[c] = isLetter(character) || isDigit(character) ||
                   std::string_view("_./@-").find(character) != std::string_view::npos;
    }
    return table;
}();

constexpr auto isKeyCharacter = [](char c) { return keyCharacters[static_cast<unsigned char>(c)]; };

bool endsNumber(char c) {
    return c == '\0' || c == ' ' || c == '\t' || c == ',' || c == ';' || c == '|' || c == ')' || c == ']' || c == '}';
}

/// `122.0K tks/s` is a rate. Without such a unit, `422M` could as well be bytes or minutes, and is no number.
double takeRateSuffix(Scanner& scanner) {
    const char suffix = scanner.peek();
    const double factor = suffix == 'K' || suffix == 'k' ? 1e3 : suffix == 'M' ? 1e6 : suffix == 'G' ? 1e9 : 1;
    if (factor == 1 || scanner.peek(1) != ' ') return 1;
    Scanner unit{scanner.rest.substr(2)};
    const std::string_view word = unit.takeWhile(isKeyCharacter);
    if (!word.ends_with("/s") && !word.ends_with("/sec")) return 1;
    scanner = unit;
    return factor;
}

std::optional<double> takeNumber(Scanner& scanner, bool isCounter) {
    Scanner ahead = scanner;
    ahead.take("+");
    double value = 0;
    const auto [end, error] = fast_float::from_chars(ahead.rest.data(), ahead.rest.data() + ahead.rest.size(), value);
    if (error != std::errc()) return std::nullopt;
    ahead.rest.remove_prefix(static_cast<std::size_t>(end - ahead.rest.data()));
    if (isCounter) {
        // `step 1,000`, but not `step=1,loss=2`.
        while (ahead.peek() == ',' && allDigits(ahead.rest.substr(1, 3)) && ahead.rest.size() >= 4 &&
               !isKeyCharacter(ahead.peek(4))) {
            value = value * 1000 + *parseDouble(ahead.rest.substr(1, 3));
            ahead.rest.remove_prefix(4);
        }
        if (ahead.take("/")) {
            ahead.skipSpaces();
            if (ahead.takeDigits().empty()) return std::nullopt;
        }
        ahead.take(":");
        if (!std::isfinite(value)) return std::nullopt;
    } else if (!endsNumber(ahead.peek())) {
        value *= takeRateSuffix(ahead);
    }
    if (!endsNumber(ahead.peek())) return std::nullopt;
    scanner = ahead;
    return value;
}

bool isCounterWord(std::string_view word) {
    const char first = lowered(word.front());
    return first == 'e' ? isEpochWord(word) : (first == 's' || first == 'g' || first == 'i') && isStepWord(word);
}

/// Not the minutes of a time, nor a place in a source file.
bool canBeKey(std::string_view word) {
    return std::ranges::any_of(word, isLetter) && !word.ends_with(".py") && !word.ends_with(".cc") &&
           !word.ends_with(".h") && !word.ends_with(".cpp") && !word.starts_with("//");
}

}  // namespace

void LineFields::add(std::string_view key, double value, Mode mode) {
    if (key.empty()) return;
    if (!isCounterWord(key)) {
        values.push_back({key, value, mode});
    } else if (isEpochWord(key)) {
        if (std::isnan(epoch) && wholeNumber(std::floor(value))) epoch = value;
    } else if (!step || equalsIgnoringCase(key, "global_step")) {
        step = wholeNumber(value);
    }
}

void scanFields(std::string_view message, LineFields& fields) {
    fields.clear();
    Scanner scanner{message};
    const char* phrase = nullptr;  // Where the words began that have stood alone since the last field.
    bool afterField = false;
    std::string_view previousWord;
    while (!scanner.rest.empty()) {
        const std::string_view gap = scanner.takeWhile([](char c) { return !isKeyCharacter(c); });
        std::string_view word = scanner.takeWhile(isKeyCharacter);
        if (word.empty()) break;
        const bool spacesOnly = gap.find_first_not_of(' ') == std::string_view::npos;
        if (afterField || !spacesOnly || !isLetter(word.front()))
            phrase = afterField && isLetter(word.front()) ? word.data() : nullptr;
        afterField = false;

        Scanner ahead = scanner;
        const bool spaceBefore = !ahead.skipSpaces().empty();
        const bool equals = ahead.take("=");
        const bool separated = equals || ahead.take(":");
        const bool spaceAfter = !ahead.skipSpaces().empty();
        const bool counter = isCounterWord(word);
        if (counter && ahead.take("[")) ahead.skipSpaces();
        const auto value = counter || (separated && canBeKey(word)) ? takeNumber(ahead, counter) : std::nullopt;
        if (!value) {
            previousWord = word;
            continue;
        }
        Mode mode = Mode::Global;
        if (!counter && equals && spaceBefore && spaceAfter && phrase != nullptr) {
            word = {phrase, static_cast<std::size_t>(word.data() + word.size() - phrase)};
            previousWord = word.substr(0, word.find(' ') == std::string_view::npos ? 0 : word.find(' '));
        }
        if (spacesOnly && !previousWord.empty()) mode = modeOfWord(previousWord).value_or(mode);
        fields.add(word, *value, mode);
        scanner = ahead;
        afterField = true;
        previousWord = {};
    }
}

void scanDict(std::string_view message, LineFields& fields) {
    fields.clear();
    Scanner scanner{message};
    while (true) {
        scanner.takeWhile([](char c) { return c != '\'' && c != '"'; });
        if (scanner.rest.empty()) return;
        const std::string_view quote = scanner.rest.substr(0, 1);
        scanner.take(quote);
        const std::string_view key = scanner.takeWhile([&](char c) { return c != quote.front(); });
        if (!scanner.take(quote) || !scanner.take(":")) continue;
        scanner.skipSpaces();
        Scanner ahead = scanner;
        const bool quoted = ahead.take(quote);
        const std::string_view text =
            ahead.takeWhile([&](char c) { return quoted ? c != quote.front() : !endsNumber(c); });
        if (const auto value = parseDouble(text); value && (!quoted || ahead.take(quote))) {
            fields.add(key, *value);
            scanner = ahead;
        }
    }
}

bool looksLikeSettings(std::string_view message, const LineFields& fields) {
    if (contains(message, "Namespace(") || contains(message, "Arguments(") || contains(message, "Config(")) return true;
    const auto anyKey = [&](auto test) {
        return std::ranges::any_of(fields.values, [&](const LogField& f) { return test(f.key); });
    };
    const bool announced = mentionsAny(message.substr(0, message.find_first_of("={0123456789")),
                                       {"args", "argument", "config", "setting", "param", "option", "python ", "--"});
    const bool settingKey = anyKey([](std::string_view key) {
        return key.starts_with("--") || isOneOf(key, {"seed", "batch_size", "batchsize", "epochs", "num_epochs",
                                                      "max_epochs", "num_workers", "weight_decay", "momentum",
                                                      "dropout", "hidden_size", "max_steps", "warmup_steps", "gamma"});
    });
    return (announced && settingKey) || ((announced || settingKey) && !anyKey(soundsMeasured));
}

}  // namespace trialview
