#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/series/column.h"

namespace trialview {

enum class TableStyle : std::uint8_t {
    Aligned,
    Csv,
    Json,
    /// CSV and TSV for a spreadsheet: text that would run as a formula gets an apostrophe in front.
    SpreadsheetCsv,
    SpreadsheetTsv,
    Markdown,
    Latex,
};

using ByteSink = std::function<void(std::string_view)>;

/// Takes a table cell by cell. A row ends when it has a cell for each column.
class TableWriter {
public:
    TableWriter& text(std::string_view text);
    TableWriter& number(Number value);
    TableWriter& number(double value) { return number(Number(value)); }
    TableWriter& integer(std::int64_t value);
    TableWriter& count(std::uint64_t value) { return number(Number(value)); }
    /// For an aligned table: text that lines up like a number.
    TableWriter& numberAsWritten(std::string_view text) { return cell(text, Kind::Number); }
    /// NaN stands for unknown here.
    TableWriter& numberIfKnown(double value) { return std::isnan(value) ? unknown() : number(value); }
    TableWriter& unknown() { return cell({}, Kind::Unknown); }

    /// Calls `rowsOf` for 0 to `count - 1` on all cores, and keeps that order. `sizeOf` tells how many rows each gives.
    void inParallel(std::size_t count, const std::function<void(TableWriter&, std::size_t)>& rowsOf,
                    const std::function<std::size_t(std::size_t)>& sizeOf = {});

    /// `rows` is called twice for an aligned table, so that its widths are known without keeping it in memory.
    static void write(TableStyle style, const std::vector<std::string>& columns,
                      const std::function<void(TableWriter&)>& rows, const ByteSink& sink);

private:
    enum class Kind : std::uint8_t { Text, Number, Unknown };

    TableWriter(TableStyle style, const std::vector<std::string>& columns, const ByteSink& sink)
        : style_(style), columns_(columns), sink_(sink), widths_(columns.size()), numeric_(columns.size()) {}
    TableWriter& cell(std::string_view text, Kind kind);
    void addAligned(std::string_view text, Kind kind);
    void addJson(std::string_view text, Kind kind);
    void addDelimited(std::string_view text, Kind kind);
    void addLatex(std::string_view text, Kind kind);

    TableStyle style_;
    const std::vector<std::string>& columns_;
    const ByteSink& sink_;
    std::vector<std::size_t> widths_;
    std::vector<bool> numeric_;
    bool measuring_ = false;
    std::size_t column_ = 0, rows_ = 0;
    std::string buffer_;
};

}  // namespace trialview
