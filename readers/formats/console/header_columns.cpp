#include "readers/formats/console/header_columns.h"

#include <fmt/format.h>

#include <utility>

#include "model/util/text.h"
#include "readers/formats/console/key_text.h"
#include "readers/formats/console/line_numbers.h"
#include "readers/formats/console/line_parts.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/json_value.h"
#include "readers/kit/scanner.h"
#include "readers/kit/text_encoding.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

std::vector<std::string> splitAtSpaces(std::string_view text, std::size_t leastSpaces) {
    std::vector<std::string> names;
    Scanner scanner{text};
    for (std::size_t spaces = leastSpaces; !scanner.rest.empty();) {
        const std::string_view word = scanner.takeWhile([](char c) { return c != ' ' && c != '\t'; });
        if (spaces >= leastSpaces) {
            names.emplace_back(word);
        } else {
            names.back().append(" ").append(word);
        }
        const std::string_view gap = scanner.skipSpaces();
        spaces = contains(gap, "\t") ? leastSpaces : gap.size();
    }
    return names;
}

constexpr bool separatesCells(char c) { return c == ' ' || c == '\t' || c == '|'; }

/// `tensor(0.5, device='cuda:0')`. The number ends where the call does.
bool takeWrappedNumber(std::string_view row, std::size_t at, LineNumber& number) {
    const std::size_t open = row.find('(', at), close = row.find(')', at);
    if (close == std::string_view::npos || open > close || !isNumberWrapper(row.substr(at, open - at)) ||
        !takeNumberAt(row, open + 1, number))
        return false;
    number.end = static_cast<std::uint32_t>(close + 1);
    return true;
}

Counter counterOfHeading(std::string_view name) {
    if (isOneOf(name, {"epochs", "ep"})) return Counter::Epoch;
    return isOneOf(name, {"steps", "iters", "it", "itr", "batch", "episode"}) ? Counter::Iteration : counterNamed(name);
}

/// The first name is one word, as a counter is.
std::vector<std::vector<std::string>> waysToSplit(std::string_view header) {
    if (contains(header, "|")) {
        // Bars may set apart groups of columns.
        std::vector<std::string> names, grouped;
        for (const std::string_view cell : split(header, '|')) {
            if (!trimmed(cell).empty()) names.emplace_back(trimmed(cell));
            std::ranges::move(splitAtSpaces(trimmed(cell), 2), std::back_inserter(grouped));
        }
        return {names, grouped};
    }
    Scanner scanner{header};
    const std::string_view counter = scanner.takeWhile([](char c) { return !separatesCells(c); });
    scanner.skipSpaces();
    std::vector ways{splitAtSpaces(scanner.rest, 2), splitAtSpaces(scanner.rest, 1)};
    // A sentence such as `Epoch ended with no new best` is not the name of one column.
    constexpr std::ptrdiff_t mostSpaces = 3;
    if (std::ranges::any_of(ways.front(),
                            [](const std::string& name) { return std::ranges::count(name, ' ') > mostSpaces; }))
        ways.erase(ways.begin());
    for (auto& names : ways) names.emplace(names.begin(), counter);
    return ways;
}

/// The mode of each stretch between bars. None unless two have one.
std::vector<Mode> groupsIn(std::string_view message) {
    if (!contains(message, "|")) return {};
    std::vector<Mode> groups;
    for (const std::string_view cell : split(message, '|')) {
        const std::vector<std::string_view> words = looseWordsOf(cell);
        if (words.size() > 1 || (words.size() == 1 && counterOfHeading(words.front()) != Counter::None)) return {};
        groups.push_back(words.empty() ? Mode::Global : modeAnnouncedBy(words.front()).value_or(Mode::Global));
    }
    if (std::ranges::count(groups, Mode::Global) + 2 > std::ssize(groups)) groups.clear();
    return groups;
}

std::vector<Mode> modesOfNames(std::string_view header, std::span<const Mode> groups) {
    const std::vector<std::string_view> cells = split(header, '|');
    std::vector<Mode> modes;
    for (std::size_t i = 0; i < cells.size() && cells.size() == groups.size(); ++i)
        modes.insert(modes.end(), splitAtSpaces(trimmed(cells[i]), 2).size(), groups[i]);
    return modes;
}

/// The `s` of `3.5 s` is no cell. `1 hr 06 min` is one, and no number. The last cell is the word's.
bool dropUnitOfTime(std::string_view word, std::vector<HeaderColumns::Cell>& cells, std::size_t first) {
    const bool isOfTime = isLargeTimeUnit(word) || isOneOf(word, {"s", "sec", "ms"});
    if (!isOfTime || cells.size() < first + 2 || !cells[cells.size() - 2].isNumber) return false;
    cells.pop_back();
    if (cells.size() >= first + 2 && cells[cells.size() - 2].mayHaveSmallerUnit) {
        cells.pop_back();
        cells.back().isNumber = false;
    }
    cells.back().mayHaveSmallerUnit = isLargeTimeUnit(word);
    return true;
}

}  // namespace

std::vector<HeaderColumns::Heading> HeaderColumns::headingsOf(const std::vector<std::string>& names,
                                                              std::vector<Mode> modes) {
    if (modes.size() != names.size()) modes.assign(names.size(), Mode::Global);
    std::vector<Heading> headings;
    for (std::size_t i = 0; i < names.size(); ++i) {
        // `batch` further on may as well be its size.
        const bool isEarly = i == 0 || (i == 1 && headings.front().counter == Counter::Epoch);
        // The columns of validation and of training may have the same names.
        int use = 1;
        for (std::size_t k = 0; k < i; ++k) use += names[k] == names[i] && modes[k] == modes[i] ? 1 : 0;
        const std::string name = decodedText(names[i]);
        headings.push_back({use > 1 ? fmt::format("{} ({})", name, use) : name,
                            isEarly ? counterOfHeading(name) : counterNamed(name), modes[i]});
    }
    return headings;
}

bool HeaderColumns::noteHeader(std::string_view message, std::size_t line) {
    if (std::vector<Mode> groups = groupsIn(message); !groups.empty()) {
        groups_ = std::move(groups);
        groupsLine_ = line;
        // Without a rule, it may as well head a table of one evaluation.
        return contains(message, "--") || contains(message, "==");
    }
    if (message.starts_with("# ")) message = trimmed(message.substr(1));
    Scanner scanner{message};
    scanner.takeWhile([](char c) { return !isLetter(c) && !isDigit(c); });
    // spaCy's short names for the epoch and the step.
    const bool isAbridged = message.starts_with("E  ") && trimmed(message.substr(1)).starts_with("#  ");
    const bool opensWithCounter =
        isAbridged || counterOfHeading(scanner.takeWhile([](char c) { return !separatesCells(c); })) != Counter::None;
    if (!opensWithCounter && !(mentionsAny(message, {"loss"}) && mentionsAny(message, {"epoch", "iter", "step"})))
        return false;
    const std::string header =
        isAbridged ? "epoch  step" + std::string(message.substr(message.find('#') + 1)) : withPlainMarks(message);
    if (contains(header, "=") || contains(header, ": ") || header.ends_with(':')) return false;
    const auto ways = waysToSplit(trimmed(header));
    const auto isNumber = [](const std::string& word) { return isDigit(word.front()); };
    const bool isSentence = !opensWithCounter && std::ranges::any_of(ways.back(), isFunctionWord);
    if (isSentence || ways.back().size() > limits::numbersInLine) return false;
    const auto counts = [&](const std::string& name) {
        return (&name == ways.back().data() ? counterOfHeading(name) : counterNamed(name)) != Counter::None;
    };
    if (ways.back().size() < 2 || std::ranges::any_of(ways.back(), isNumber) ||
        std::ranges::none_of(ways.back(), counts))
        return false;
    candidate_.clear();
    const std::vector<Mode> modes = line == groupsLine_ + 1 ? modesOfNames(header, groups_) : std::vector<Mode>{};
    for (const std::vector<std::string>& names : ways) candidate_.push_back(headingsOf(names, modes));
    return true;
}

bool HeaderColumns::readCells(std::string_view row, std::vector<Cell>& cells) {
    const std::size_t had = cells.size();
    const auto endsCell = [&](std::size_t at) { return at == row.size() || separatesCells(row[at]); };
    for (std::size_t at = 0;;) {
        while (at < row.size() && separatesCells(row[at])) ++at;
        if (at == row.size()) return cells.size() > had;
        LineNumber number;
        const bool isNumber = takeNumberAt(row, at, number) || takeWrappedNumber(row, at, number);
        Cell& cell = cells.emplace_back();
        cell.value = number.value;
        cell.isNumber = isNumber && number.form != LineNumber::Form::Clock;
        if (isNumber) at = number.end;
        if (endsCell(at)) continue;
        if (isNumber && row[at] == '/' && takeNumberAt(row, at + 1, number)) {
            cell.total = number.value;
            at = number.end;
        }
        const std::string_view rest = Scanner{row.substr(at)}.takeWhile([](char c) { return !separatesCells(c); });
        at += rest.size();
        if (!isNumber && dropUnitOfTime(rest, cells, had)) continue;
        cell.isFlag = !isNumber && isOneOf(rest, {"+", "*", "√", "✓", "✔"});
        if (isNumber ? !isOneOf(rest, {"", "%", "s", "ms", "G", "M", "GB", "MB", "*"})
                     : !cell.isFlag && !isOneOf(rest, {"-", "--", "N/A", "None"})) {
            cells.resize(had);
            return false;
        }
    }
}

bool HeaderColumns::readRow(std::string_view message, LineFields& fields) {
    if (candidate_.empty() && proven_.empty()) return false;
    if (message.starts_with("│")) return readRow(trimmed(withPlainMarks(message)), fields);
    cells_.clear();
    return (isDigit(message.front()) || message.front() == '|') && readCells(message, cells_) &&
           readRow(cells_, fields);
}

// A column of flags, such as the `+` of a checkpoint, is blank in other rows.
void HeaderColumns::noteFlagColumn(std::span<const Cell> cells) {
    const auto flag = std::ranges::find(cells, true, &Cell::isFlag);
    if (flag == cells.end()) return;
    const auto sizeOf = [](const std::vector<Heading>& headings) { return headings.size(); };
    const auto whole = std::ranges::find(proven_, cells.size(), sizeOf);
    if (whole == proven_.end() || std::ranges::find(proven_, cells.size() - 1, sizeOf) != proven_.end()) return;
    std::vector<Heading> others = *whole;
    others.erase(others.begin() + (flag - cells.begin()));
    proven_.push_back(std::move(others));
}

bool HeaderColumns::readRow(std::span<const Cell> cells, LineFields& fields) {
    if (cells.empty() || !cells.front().isNumber) return false;
    const auto fits = [&](const std::vector<Heading>& headings) { return headings.size() == cells.size(); };
    if (std::ranges::any_of(candidate_, fits)) proven_ = std::exchange(candidate_, {});
    noteFlagColumn(cells);
    const auto headings = std::ranges::find_if(proven_, fits);
    if (headings == proven_.end()) return false;
    fields.clear();
    total_.reset();
    hasClassRow_ = false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const Heading& heading = (*headings)[i];
        const Cell& cell = cells[i];
        if (!cell.isNumber) continue;
        if (heading.counter != Counter::None) {
            fields.add(heading.counter, {heading.name, cell.value});
            if (cell.total && countsSteps(heading.counter)) total_ = wholeNumber(*cell.total);
        } else if (!cell.total) {
            LogField& field = fields.values.emplace_back();
            field.key = heading.name;
            field.value = cell.value;
            field.mode = heading.mode;
        }
    }
    return fields.hasCounter();
}

void HeaderColumns::noteClassHeader(std::string_view message) {
    const bool isOfDetection = message.starts_with("Class ") && contains(message, " Images ");
    if (!isOfDetection && !(message.starts_with("classes ") && contains(message, "_acc"))) return;
    classHeadings_ = splitAtSpaces(message, 1);
    classHeadings_.erase(classHeadings_.begin());
    // `Box(P  R  mAP50  mAP50-95)  Mask(P ...)`
    std::string group;
    const bool hasGroups = std::ranges::count(message, '(') > 1;
    for (std::string& name : classHeadings_) {
        if (const std::size_t open = name.find('('); open != std::string::npos) {
            group = hasGroups ? name.substr(0, open) + "/" : "";
            name.erase(0, open + 1);
        }
        name = fmt::format("{}{}", group, decodedText(name.substr(0, name.find(')'))));
    }
}

bool HeaderColumns::readClassRow(std::string_view message, LineFields& fields) {
    constexpr std::string_view all = "all ";
    cells_.clear();
    if (!message.starts_with(all) || !readCells(message.substr(all.size()), cells_) ||
        cells_.size() != classHeadings_.size())
        return false;
    fields.clear();
    // A further one is of the best weights, once training is over, and not of the last epoch.
    if (std::exchange(hasClassRow_, !proven_.empty())) return true;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
        if (cells_[i].isNumber) fields.values.push_back({classHeadings_[i], cells_[i].value, Mode::Eval});
    }
    return true;
}

}  // namespace trialview
