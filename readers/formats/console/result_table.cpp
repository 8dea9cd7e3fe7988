#include "readers/formats/console/result_table.h"

#include "model/naming/roles.h"
#include "model/util/text.h"
#include "readers/formats/console/key_text.h"
#include "readers/formats/console/log_words.h"
#include "readers/kit/text_encoding.h"

namespace trialview {
namespace {

/// Split at bars, or else at tabs and at two spaces.
std::vector<std::string> cellsOf(std::string_view message) {
    std::string text = withPlainMarks(message);
    if (!contains(text, "|")) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (text[at] == '\t' || text.compare(at, 2, "  ") == 0) text[at] = '|';
        }
    }
    std::vector<std::string> cells;
    for (const std::string_view cell : split(text, '|')) {
        if (!trimmed(cell).empty()) cells.push_back(decodedText(trimmed(cell)));
    }
    return cells;
}

std::optional<double> numberOfCell(std::string_view cell) {
    return parseDouble(trimmed(cell.substr(0, cell.size() - (cell.ends_with('%') ? 1 : 0))));
}

bool isRule(std::string_view message) {
    return std::ranges::none_of(message, [](char c) { return isLetter(c) || isDigit(c); });
}

bool headsMode(std::string_view cell) { return modeAnnouncedBy(cell).has_value(); }
bool headsScores(std::string_view cell) { return namesMeasure(cell) || isOneOf(cell, {"ap", "ap50"}); }

}  // namespace

bool ResultTable::noteHeader(std::string_view message) {
    constexpr std::size_t longest = 400;
    const bool hasCells = contains(message, "|") || contains(message, "  ") || contains(message, "\t") ||
                          contains(message, "│") || contains(message, "┃");
    if (!hasCells || message.size() > longest || contains(message, ":") || contains(message, "=") || isRule(message))
        return false;
    std::vector<std::string> cells = cellsOf(message);
    const auto isCounter = [](const std::string& cell) { return counterKeyOf(cell, false).has_value(); };
    if (cells.size() < 2 || std::ranges::any_of(cells, isCounter)) return false;
    const bool hasModes = std::ranges::count_if(cells, headsMode) >= 2;
    if (!hasModes && std::ranges::none_of(cells, headsScores)) return false;
    headings_ = std::move(cells);
    hasModesAbove_ = hasModes;
    return true;
}

bool ResultTable::takeRow(std::string_view message, std::size_t line) {
    if (isRule(message)) return true;
    const std::vector<std::string> cells = cellsOf(message);
    const bool hasLabel = !cells.empty() && !numberOfCell(cells.front());
    // The corner above the labels may be empty.
    const bool lacksCorner = hasLabel && cells.size() == headings_.size() + 1;
    const auto rowMode = hasLabel ? modeAnnouncedBy(cells.front()) : std::nullopt;
    if ((cells.size() != headings_.size() && !lacksCorner) || !(hasModesAbove_ ? hasLabel : !hasLabel || rowMode))
        return false;
    bool hasNumber = false;
    for (std::size_t i = hasLabel ? 1 : 0; i < cells.size(); ++i) {
        const std::string& heading = headings_[lacksCorner ? i - 1 : i];
        const auto value = numberOfCell(cells[i]);
        const auto mode = hasModesAbove_ ? modeAnnouncedBy(heading) : rowMode.value_or(Mode::Global);
        if (value && mode && bareRows_ == 0)
            results_.push_back({hasModesAbove_ ? cells.front() : heading, *value, *mode, line});
        hasNumber = hasNumber || value;
    }
    // Several rows without labels are of classes or thresholds, and are left to be counted as unread.
    bareRows_ += hasLabel ? 0 : 1;
    if (bareRows_ > 1) results_.clear();
    return hasNumber && bareRows_ <= 1;
}

void ResultTable::close(const WorkerRecords& records, const LogSink& sink) {
    const std::size_t current = sink.builder.line();
    for (const Result& result : results_) {
        sink.builder.atLine(result.line);
        records.addAtLatest({{result.name, result.value, result.mode}}, sink);
    }
    sink.builder.atLine(current);
    *this = {};
}

}  // namespace trialview
