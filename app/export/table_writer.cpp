#include "app/export/table_writer.h"

#include <fmt/format.h>

#include "app/export/markup_text.h"
#include "model/util/parallel.h"
#include "model/util/text.h"

namespace trialview {
namespace {

std::size_t displayWidth(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

std::string_view rowEndIn(TableStyle style) {
    switch (style) {
        case TableStyle::Json: return "}";
        case TableStyle::Markdown: return "|\n";
        case TableStyle::Latex: return " \\\\\n";
        default: return "\n";
    }
}

}  // namespace

void TableWriter::write(TableStyle style, const std::vector<std::string>& columns,
                        const std::function<void(TableWriter&)>& rows, const ByteSink& sink) {
    TableWriter writer(style, columns, sink);
    const auto addHeader = [&] {
        for (const std::string& column : columns) writer.text(column);
    };
    if (style == TableStyle::Aligned || style == TableStyle::Latex) {
        writer.measuring_ = true;
        addHeader();
        rows(writer);
        writer.measuring_ = false;
    }
    if (style == TableStyle::Latex) {
        writer.buffer_ = "\\begin{tabular}{";
        for (const bool isNumeric : writer.numeric_) writer.buffer_ += isNumeric ? 'r' : 'l';
        writer.buffer_ += "}\n\\toprule\n";
    }
    if (style != TableStyle::Json) addHeader();
    if (style == TableStyle::Latex) writer.buffer_ += "\\midrule\n";
    if (style == TableStyle::Markdown) {
        for (std::size_t i = 0; i < columns.size(); ++i) writer.buffer_ += "| --- ";
        writer.buffer_ += "|\n";
    }
    rows(writer);
    if (style == TableStyle::Json) writer.buffer_ += writer.rows_ == 0 ? "[]\n" : "\n]\n";
    if (style == TableStyle::Latex) writer.buffer_ += "\\bottomrule\n\\end{tabular}\n";
    sink(writer.buffer_);
}

void TableWriter::inParallel(std::size_t count, const std::function<void(TableWriter&, std::size_t)>& rowsOf,
                             const std::function<std::size_t(std::size_t)>& sizeOf) {
    std::size_t next = 0;
    // JSON's first row opens the list.
    while (next < count && (measuring_ || rows_ == 0)) rowsOf(*this, next++);
    constexpr std::size_t rowsInPiece = 2048;
    std::vector<std::string> pieces(8 * coreCount());
    while (next < count) {
        std::vector<std::size_t> starts{next};
        while (next < count && starts.size() <= pieces.size()) {
            for (std::size_t rows = 0; next < count && rows < rowsInPiece; ++next) rows += sizeOf ? sizeOf(next) : 1;
            starts.push_back(next);
        }
        parallelFor(starts.size() - 1, [&](std::size_t piece) {
            const ByteSink keep = [&](std::string_view bytes) { pieces[piece] += bytes; };
            TableWriter part(style_, columns_, keep);
            std::tie(part.widths_, part.numeric_, part.rows_) = std::tie(widths_, numeric_, rows_);
            for (std::size_t i = starts[piece]; i < starts[piece + 1]; ++i) rowsOf(part, i);
            keep(part.buffer_);
        });
        sink_(std::exchange(buffer_, {}));
        for (std::string& piece : pieces) {
            sink_(piece);
            piece.clear();
        }
    }
}

TableWriter& TableWriter::text(std::string_view text) { return cell(text, Kind::Text); }

TableWriter& TableWriter::number(Number value) {
    if (!value.known()) return unknown();
    // JSON has no words for these.
    const bool quoted = style_ == TableStyle::Json && !std::isfinite(value.toDouble());
    return cell(value.text(), quoted ? Kind::Text : Kind::Number);
}

TableWriter& TableWriter::integer(std::int64_t value) {
    const fmt::format_int digits(value);
    return cell({digits.data(), digits.size()}, Kind::Number);
}

TableWriter& TableWriter::cell(std::string_view text, Kind kind) {
    switch (style_) {
        case TableStyle::Aligned: addAligned(text, kind); break;
        case TableStyle::Json: addJson(text, kind); break;
        case TableStyle::Markdown: buffer_.append("| ").append(markdownText(text)) += ' '; break;
        case TableStyle::Latex: addLatex(text, kind); break;
        default: addDelimited(text, kind);
    }
    if (++column_ < columns_.size()) return *this;
    column_ = 0;
    if (measuring_) return *this;
    if (style_ == TableStyle::Aligned) buffer_.resize(buffer_.find_last_not_of(' ') + 1);
    buffer_ += rowEndIn(style_);
    ++rows_;
    constexpr std::size_t flushAt = 64 << 10;
    if (buffer_.size() >= flushAt) {
        sink_(buffer_);
        buffer_.clear();
    }
    return *this;
}

void TableWriter::addAligned(std::string_view text, Kind kind) {
    const std::string shown = kind == Kind::Text ? printable(text) : std::string(text);
    if (measuring_) {
        widths_[column_] = std::max(widths_[column_], displayWidth(shown));
        if (kind == Kind::Number) numeric_[column_] = true;
        return;
    }
    const std::size_t padding = widths_[column_] - std::min(widths_[column_], displayWidth(shown));
    buffer_.append(numeric_[column_] ? padding : 0, ' ')
        .append(shown)
        .append((numeric_[column_] ? 0 : padding) + 2, ' ');
}

void TableWriter::addJson(std::string_view text, Kind kind) {
    const std::string_view rowStart = rows_ == 0 ? "[\n{" : ",\n{";
    buffer_ += column_ > 0 ? "," : rowStart;
    buffer_.append(jsonQuoted(columns_[column_])).append(":");
    switch (kind) {
        case Kind::Text: buffer_ += jsonQuoted(text); break;
        case Kind::Number: buffer_ += text; break;
        case Kind::Unknown: buffer_ += "null"; break;
    }
}

void TableWriter::addDelimited(std::string_view text, Kind kind) {
    const char separator = style_ == TableStyle::SpreadsheetTsv ? '\t' : ',';
    if (column_ > 0) buffer_ += separator;
    const bool formula = kind == Kind::Text && style_ != TableStyle::Csv && text.find_first_of("=+-@\t\r") == 0;
    const auto needsQuotes = [&](char c) { return c <= ',' && (c == separator || c == '"' || c == '\n' || c == '\r'); };
    if (kind != Kind::Text || std::ranges::none_of(text, needsQuotes)) {
        if (formula) buffer_ += '\'';
        buffer_ += text;
        return;
    }
    buffer_ += formula ? "\"'" : "\"";
    for (const char c : text) buffer_.append(c == '"' ? 2 : 1, c);
    buffer_ += '"';
}

void TableWriter::addLatex(std::string_view text, Kind kind) {
    if (measuring_) {
        if (kind == Kind::Number) numeric_[column_] = true;
        return;
    }
    buffer_.append(column_ > 0 ? " & " : "")
        .append(parseDouble(text) && kind == Kind::Number ? latexNumber(text) : latexText(text));
}

}  // namespace trialview
