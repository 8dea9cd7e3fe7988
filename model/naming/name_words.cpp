#include "model/naming/name_words.h"

#include <numeric>

#include "model/util/text.h"

namespace trialview {
namespace {

constexpr std::string_view nameSeparators = "_-,; +.";

/// Where the number that begins at `at` ends: `3`, `0.001`, `1e-3`, `10k`.
std::size_t endOfNumberInName(std::string_view text, std::size_t at) {
    const auto has = [&](std::size_t i, auto test) { return i < text.size() && test(text[i]); };
    const auto afterDigits = [&](std::size_t i) {
        while (has(i, isDigit)) ++i;
        return i;
    };
    at = afterDigits(at);
    if (text.substr(at).starts_with('.') && has(at + 1, isDigit)) at = afterDigits(at + 1);
    if (text.substr(at).starts_with("e-") && has(at + 2, isDigit)) return afterDigits(at + 2);
    if (text.substr(at).starts_with('e') && has(at + 1, isDigit) && !has(at + 2, isDigit)) return at + 2;
    const bool hasUnit = has(at, [](char c) { return contains("kmb", std::string(1, lowered(c))); });
    return hasUnit && !has(at + 1, isLetter) && !has(at + 1, isDigit) ? at + 1 : at;
}

/// Runs of letters and numbers, without what sets them apart.
std::vector<std::string_view> piecesOfName(std::string_view name) {
    std::vector<std::string_view> pieces;
    for (std::size_t at = 0; (at = name.find_first_not_of(nameSeparators, at)) != std::string_view::npos;) {
        const std::string_view chunk = name.substr(at, name.find_first_of(nameSeparators, at) - at);
        const auto changes = std::inner_product(chunk.begin() + 1, chunk.end(), chunk.begin(), 0, std::plus(),
                                                [](char a, char b) { return isDigit(a) != isDigit(b) ? 1 : 0; });
        const bool isHash =
            chunk.size() >= 7 && changes >= 2 && chunk.find_first_not_of("0123456789abcdef") == std::string_view::npos;
        std::size_t end = at + chunk.size();
        if (!isHash) {
            end = isDigit(name[at]) ? endOfNumberInName(name, at) : std::min(end, name.find_first_of("0123456789", at));
            pieces.push_back(name.substr(at, end - at));
        }
        at = end;
    }
    return pieces;
}

bool isMonth(std::string_view word) {
    return isOneOf(word, {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});
}

/// The year of `2024-01-05`, or all of `20240105`, which `rest` follows.
bool beginsDate(std::string_view number, std::string_view rest) {
    if (!allDigits(number) || !number.starts_with("20")) return false;
    return number.size() >= 8 || (number.size() == 4 && rest.size() >= 3 && allDigits(rest.substr(1, 2)));
}

bool formOneKey(std::string_view first, std::string_view second) {
    return isOneOf(first, {"num", "n", "max", "min", "top", "d"}) ||
           isOneOf(second, {"size", "dim", "rate", "decay", "len", "length", "ratio", "factor", "coef"});
}

bool takesWordAsValue(std::string_view key) {
    return isOneOf(key, {"opt", "optim", "optimizer", "model", "arch", "backbone", "act", "activation", "sched",
                         "scheduler", "dataset", "env", "algo", "method"});
}

std::string_view spanOfName(std::string_view first, std::string_view last) {
    return {first.data(), last.data() + last.size()};
}

}  // namespace

std::vector<NameWord> wordsInFolderName(std::string_view name) {
    const std::vector<std::string_view> pieces = piecesOfName(name);
    const auto isNumber = [&](std::size_t i) { return i < pieces.size() && isDigit(pieces[i].front()); };
    const auto isGlued = [&](std::size_t i) {
        return i + 1 < pieces.size() && pieces[i].data() + pieces[i].size() == pieces[i + 1].data();
    };
    const auto isValue = [&](std::size_t i) {
        return isNumber(i) && !beginsDate(pieces[i], {pieces[i].data() + pieces[i].size(), name.data() + name.size()});
    };
    std::vector<NameWord> words;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const std::string_view word = pieces[i];
        if (isNumber(i)) {
            // `4layers`
            if (!isGlued(i) || isGlued(i + 1) || !isValue(i)) continue;
            ++i;
            words.push_back({spanOfName(word, pieces[i]), pieces[i], word});
        } else if (isMonth(word) && isNumber(i + 1)) {
            ++i;
        } else if (isValue(i + 1) && (isGlued(i) || !isGlued(i + 1))) {
            ++i;
            words.push_back({spanOfName(word, pieces[i]), word, pieces[i]});
        } else if (isValue(i + 2) && !isNumber(i + 1) && formOneKey(word, pieces[i + 1])) {
            words.push_back({spanOfName(word, pieces[i + 2]), spanOfName(word, pieces[i + 1]), pieces[i + 2]});
            i += 2;
        } else if (takesWordAsValue(word) && i + 1 < pieces.size() && !isNumber(i + 1)) {
            const std::size_t last = isGlued(i + 1) ? i + 2 : i + 1;  // `model_resnet18`
            words.push_back({spanOfName(word, pieces[last]), word, spanOfName(pieces[i + 1], pieces[last])});
            i = last;
        } else {
            words.push_back({word});
        }
    }
    return words;
}

bool numbersRuns(std::string_view key) {
    return isOneOf(key, {"run", "version", "v", "trial", "rep", "repeat", "try", "exp", "experiment", "job", "id",
                         "sweep", "slurm", "train", "checkpoint"});
}

}  // namespace trialview
