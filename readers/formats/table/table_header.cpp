#include "readers/formats/table/table_header.h"

#include "model/naming/roles.h"
#include "readers/kit/line_reader.h"
#include "readers/kit/scanner.h"
#include "readers/kit/text_encoding.h"

namespace trialview {
namespace {

constexpr std::array tableSeparators{'\t', ';', ',', '|'};

/// Cells point into the row or into `scratch`. None if a quote stays open.
std::vector<Cell> cellsOf(std::string_view row, char separator, std::string& scratch) {
    std::vector<std::string_view> texts;
    std::vector<Cell> cells;
    if (!splitCells(row, separator, texts, scratch)) return cells;
    cells.reserve(texts.size());
    for (const std::string_view text : texts) cells.push_back({text, numberInCell(text)});
    return cells;
}

RecordSample sampleOf(const std::vector<Cell>& header, std::span<const std::string_view> rows, char separator) {
    std::vector<std::string> names;
    names.reserve(header.size());
    for (const Cell& cell : header) names.push_back(headingOf(cell.text));
    RecordSample sample;
    std::string scratch;
    std::vector<JsonField> fields;
    for (const std::string_view row : rows) {
        const std::vector<Cell> cells = cellsOf(row, separator, scratch);
        fields.clear();
        for (std::size_t i = 0; i < std::min(cells.size(), names.size()); ++i)
            fields.push_back({names[i], cells[i].text, cells[i].number.value, static_cast<bool>(cells[i].number)});
        sample.add(fields);
    }
    return sample;
}

/// `lines` begin with the row that may be the header.
std::optional<RecordPlan> planUnder(std::span<const std::string_view> lines, char separator, bool nearTop) {
    std::string scratch;
    const std::vector<Cell> header = cellsOf(lines.front(), separator, scratch);
    const auto isPlainCounter = [](const Cell& cell) { return isOneOf(headingOf(cell.text), {"epoch", "step"}); };
    const bool counted = isHeader(header, {});
    if (counted && std::ranges::any_of(header, isPlainCounter)) return RecordPlan{};
    const auto isNumber = [](const Cell& cell) { return static_cast<bool>(cell.number); };
    if (!nearTop || header.size() < 2 || std::ranges::any_of(header, isNumber)) return std::nullopt;
    const RecordSample sample = sampleOf(header, lines.subspan(1), separator);
    if (!counted) return sample.loosePlan();
    return sample.counted() > 0 && (sample.hasMeasure() || !sample.hasText()) ? std::optional(RecordPlan{})
                                                                              : std::nullopt;
}

/// A table without a counter, under a long title such as a list of settings. Nothing but its rows may follow.
std::optional<RecordPlan> planUnderSettings(std::span<const std::string_view> lines) {
    constexpr std::size_t fewestLines = 4;
    const auto header = std::ranges::find_if(lines, namesCurve);
    const std::span table(header, lines.end());
    if (table.size() < fewestLines || contains(*header, ":") || contains(*header, "=")) return std::nullopt;
    for (const char separator : tableSeparators) {
        const auto isRow = [&](std::string_view row) {
            return std::ranges::count(row, separator) == std::ranges::count(*header, separator);
        };
        // The head may end inside its last line.
        if (contains(*header, {&separator, 1}) && std::ranges::all_of(table.first(table.size() - 1), isRow))
            return planUnder(table, separator, true);
    }
    return std::nullopt;
}

/// One number a line, or a rising count and a number, in a file that is named for a curve: `val_loss.txt`.
std::optional<RecordPlan> planOfBareNumbers(std::span<const std::string_view> lines, std::string_view fileName) {
    constexpr std::size_t fewestRows = 3;
    if (lines.size() < fewestRows) return std::nullopt;
    // Outside a log, a column of scores is as often one of classes or folds.
    const bool headsLog = fileName.ends_with(".log") && namesMeasure(lines.front());
    const bool hasHeading = !numberInCell(trimmed(lines.front())) && (namesCurve(lines.front()) || headsLog) &&
                            trimmed(lines.front()).find_first_of("\t;,|:=") == std::string_view::npos;
    const std::string name =
        hasHeading ? headingOf(trimmed(lines.front())) : validUtf8(fileName.substr(0, fileName.rfind('.')));
    if (!(namesCurve(name) || hasHeading) || !namesMeasure(name)) return std::nullopt;
    // The head may end inside its last line.
    const auto rows = lines.first(lines.size() - 1).subspan(hasHeading ? 1 : 0);
    std::string scratch;
    for (const char separator : {',', '\t', ';', ' '}) {
        const std::size_t width = cellsOf(rows.front(), separator, scratch).size();
        std::vector<double> counts;
        const auto fits = [&](std::string_view row) {
            const std::vector<Cell> cells = cellsOf(row, separator, scratch);
            if (cells.size() != width || cells.empty() || !cells.back().number) return false;
            if (width == 1) return true;
            const double count = cells.front().number.value;
            const bool rises = cells.front().number && wholeNumber(count) && (counts.empty() || count > counts.back());
            counts.push_back(count);
            return rises && width == 2 && !hasHeading;
        };
        if (!std::ranges::all_of(rows, fits)) continue;
        if (width == 1) return RecordPlan{RecordPlan::Axis::RowNumber, name, {name}, separator};
        const bool countsByOne = counts.back() - counts.front() + 1 == static_cast<double>(counts.size());
        return RecordPlan{RecordPlan::Axis::Counters, "", {countsByOne ? "epoch" : "step", name}, separator};
    }
    return std::nullopt;
}

}  // namespace

std::string headingOf(std::string_view cell) {
    const std::string_view name = cell.starts_with('#') ? trimmed(cell.substr(1)) : cell;
    const bool isAscii = std::ranges::all_of(name, [](char c) { return static_cast<signed char>(c) > 0; });
    return isAscii ? std::string(name) : decodedText(name);
}

bool isHeader(std::span<const Cell> cells, const RecordPlan& plan) {
    const auto filled = std::ranges::count_if(cells, [](const Cell& cell) { return !cell.text.empty(); });
    if (plan.axis == RecordPlan::Axis::Counters) {
        return filled > 1 && std::ranges::any_of(cells, [](const Cell& cell) {
                   return !cell.number && counterNamed(headingOf(cell.text)) != Counter::None;
               });
    }
    return cells.size() > 1 && filled + 1 >= std::ssize(cells) &&
           std::ranges::none_of(cells, [](const Cell& cell) { return static_cast<bool>(cell.number); }) &&
           std::ranges::any_of(cells, [&](const Cell& cell) { return headingOf(cell.text) == plan.key; });
}

std::optional<char> headerSeparator(std::string_view row, const RecordPlan& plan) {
    std::string scratch;
    for (const char separator : tableSeparators) {
        if (isHeader(cellsOf(row, separator, scratch), plan)) return separator;
    }
    return std::nullopt;
}

bool isOwnTable(const Probe& probe) {
    const std::vector<std::string_view> lines = firstLines(probe.textHead(), 1);
    std::string scratch;
    return !lines.empty() && std::ranges::any_of(tableSeparators, [&](char separator) {
        std::string names;
        for (const Cell& cell : cellsOf(lines.front(), separator, scratch)) names += lowered(cell.text) + ",";
        return names.starts_with("run,mode,name,metric,worker,") || names.starts_with("run,mode,name,worker,step,") ||
               names == "run,mode,name,step,count,min,max,";
    });
}

std::optional<RecordPlan> planOfTable(const Probe& probe) {
    const bool namedAsTable = isOneOf(probe.extension(), {".csv", ".tsv"});
    if (!namedAsTable && !probe.openedByName && !isOneOf(probe.extension(), {".log", ".txt", ".out"}))
        return std::nullopt;
    // A console log may print a header somewhere: under another ending, the table must be what the file begins with.
    constexpr std::size_t topLines = 5;
    constexpr std::size_t titleLines = 100;
    const std::vector<std::string_view> lines = firstLines(probe.textHead(), titleLines);
    for (std::size_t i = 0; i < std::min(lines.size(), namedAsTable ? titleLines : topLines); ++i) {
        if (i >= topLines && !mentionsAny(lines[i], {"epoch", "step"})) continue;
        for (const char separator : tableSeparators) {
            if (lines[i].find(separator) == std::string_view::npos) continue;
            auto plan = planUnder(std::span(lines).subspan(i), separator, i < topLines);
            if (!plan) continue;
            const auto sameWidth = [&](std::string_view row) {
                return std::ranges::count(row, separator) >= std::ranges::count(lines[i], separator) &&
                       !contains(row, "=") && !contains(row, ": ");
            };
            // Each start of a job writes its header again.
            const auto row = std::ranges::find_if(lines.begin() + static_cast<std::ptrdiff_t>(i), lines.end(),
                                                  [&](std::string_view line) { return line != lines[i]; });
            // In `step,20,loss,0.5` every line has the names.
            const std::string_view firstName = lines[i].substr(0, lines[i].find(separator) + 1);
            if (row != lines.end() && firstName.size() > 1 && row->starts_with(firstName) &&
                isDigit(Scanner{row->substr(firstName.size())}.peek()))
                return std::nullopt;
            const bool table = namedAsTable || (sameWidth(lines[i]) && (row == lines.end() || sameWidth(*row)));
            return table ? plan : std::nullopt;
        }
    }
    const auto plan = planUnderSettings(lines);
    return plan && plan->axis == RecordPlan::Axis::RowNumber ? plan : planOfBareNumbers(lines, probe.name);
}

}  // namespace trialview
