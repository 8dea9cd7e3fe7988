#include "readers/formats/table/csv_format.h"

#include "readers/formats/records/record_points.h"
#include "readers/formats/records/sibling_files.h"
#include "readers/formats/table/downloads.h"
#include "readers/formats/table/table_header.h"
#include "readers/kit/line_reader.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

struct RowsAhead : LinesAhead {
    std::vector<Cell> cells;
    std::vector<std::size_t> counts;  ///< Of each row's cells; 0 for a row that is left to `feed`.
};

/// The 3 of `3/20`, and of `Epoch 3` in the column of that name.
std::optional<double> countInWords(std::string_view text, std::string_view heading) {
    if (equalsIgnoringCase(text.substr(0, heading.size()), heading)) text.remove_prefix(heading.size());
    return parseDouble(trimmed(text.substr(0, text.find('/'))));
}

class CsvParser : public LineParser {
public:
    /// What the file's numbers have shown of its decimal mark.
    struct Marks {
        bool point = false, comma = false;
    };

    CsvParser(std::string fileName, RecordPoints::Setup setup, Marks known)
        : LineParser(csvFormat),
          fileName_(std::move(fileName)),
          points_(std::move(setup)),
          known_(known),
          seen_(known) {}
    std::unique_ptr<LineParser> clone() const override { return std::make_unique<CsvParser>(*this); }

    std::unique_ptr<LineParser> restart() const override {
        const bool stepsHadThousands = tookStepPoint_ && !seen_.point && (seen_.comma || tookComma_);
        const Marks marks{seen_.point, seen_.comma || stepsHadThousands};
        const bool misread = (tookComma_ && marks.point && !known_.point) ||
                             ((tookPoint_ || stepsHadThousands) && marks.comma && !known_.comma);
        // What was learned from misread numbers does not hold.
        if (misread) return std::make_unique<CsvParser>(fileName_, setupFor(points_.setup().plan), marks);
        return points_.mustRestart() ? std::make_unique<CsvParser>(fileName_, points_.setup(), known_) : nullptr;
    }

    static RecordPoints::Setup setupFor(const RecordPlan& plan) { return {RecordPoints::Source::Table, plan}; }

    void feed(const TextLine& line) override {
        if (openRow_.empty()) {
            if (!feedRow(line)) openRow_.push_back({std::string(line.text), line.number});
            return;
        }
        // A quoted cell goes on over several lines.
        openRow_.push_back({std::string(line.text), line.number});
        if (splitCells(fmt::format("\"{}", line.text), separator_, texts_, scratch_)) {
            std::string row;
            for (const HeldLine& held : openRow_) row += (row.empty() ? "" : "\n") + held.text;
            if (feedRow({row, openRow_.front().number, line.unterminated})) openRow_.clear();
        }
        if (openRow_.size() > limits::quotedCellLines) abandonOpenRow();
    }

    std::unique_ptr<LinesAhead> readAhead(std::span<const TextLine> lines) const override {
        if (columns_.empty()) return nullptr;
        auto ahead = std::make_unique<RowsAhead>();
        constexpr std::size_t usualColumns = 32;
        ahead->cells.reserve(lines.size() * std::min(columns_.size(), usualColumns));
        ahead->counts.reserve(lines.size());
        for (const TextLine& line : lines) {
            const std::size_t before = ahead->cells.size();
            if (!readPlainCells(line.text, separator_, ahead->cells)) ahead->cells.resize(before);
            ahead->counts.push_back(ahead->cells.size() - before);
        }
        return ahead;
    }

    bool take(LinesAhead& ahead, std::span<const TextLine> lines) override {
        const auto& rows = static_cast<const RowsAhead&>(ahead);
        std::span<const Cell> rest = rows.cells;
        for (std::size_t i = 0; i < lines.size(); ++i) {
            builder().atLine(lines[i].number);
            rows.counts[i] > 0 && openRow_.empty() ? readRow(rest.first(rows.counts[i]), lines[i]) : feed(lines[i]);
            rest = rest.subspan(rows.counts[i]);
        }
        return true;
    }

    std::shared_ptr<SourceContent> finish() override {
        while (openRow_.size() > 1) abandonOpenRow();
        if (!openRow_.empty()) builder().warnOfCutLine(openRow_.front().number);
        points_.finish(builder());
        auto content = LineParser::finish();
        // Steps with only text beside them are a data set, whose faults are nobody's concern.
        const auto holdsText = [](const TableColumn& column) { return column.firstText.has_value(); };
        if (content->scalars.empty() && std::ranges::any_of(columns_, holdsText) &&
            std::ranges::none_of(columns_, &TableColumn::hadNumber))
            content->diagnostics.clear();
        reviseDownload(headings_, fileName_, *content);
        return content;
    }

private:
    struct HeldLine {
        std::string text;
        std::size_t number;
    };
    struct TableColumn {
        Counter counter = Counter::None;
        bool hadNumber = false;
        std::optional<HeldLine> firstText;
    };

    void abandonOpenRow() {
        const std::vector<HeldLine> lines = std::exchange(openRow_, {});
        builder().warnAtLine(lines.front().number, "a quote is never closed; skipped the row");
        for (std::size_t i = 1; i < lines.size(); ++i) feed({lines[i].text, lines[i].number});
    }

    /// False if the row ends inside a quote.
    bool feedRow(const TextLine& row) {
        if (const RecordPlan& plan = points_.setup().plan; columns_.empty() && !plan.headings.empty()) {
            separator_ = plan.separator;
            cells_.clear();
            for (const std::string& heading : plan.headings) cells_.push_back({heading});
            readHeader(cells_, row.number);
            if (plan.headings.size() == 1 && headingOf(trimmed(row.text)) == plan.key) return true;
        }
        if (columns_.empty()) {
            const auto separator = headerSeparator(row.text, points_.setup().plan);
            if (!separator) return true;
            separator_ = *separator;
        }
        cells_.clear();
        if (!readPlainCells(row.text, separator_, cells_)) {
            if (!splitCells(row.text, separator_, texts_, scratch_)) return false;
            cells_.clear();
            for (const std::string_view text : texts_) cells_.push_back({text, numberInCell(text)});
        }
        readRow(cells_, row);
        return true;
    }

    void readRow(std::span<const Cell> cells, const TextLine& row) {
        const bool counted = counterColumn_ < cells.size() && cells[counterColumn_].number;
        if (columns_.empty() || (!counted && !hasCounter(cells) && isHeader(cells, points_.setup().plan)))
            return readHeader(cells, row.number);
        if ((counted || !std::ranges::all_of(cells, isMissingCell, &Cell::text)) && !row.text.starts_with('#'))
            readValues(cells.size() > columns_.size() ? withCallsJoined(cells) : cells, row);
    }

    bool hasCounter(std::span<const Cell> cells) const {
        for (std::size_t i = 0; i < std::min(cells.size(), columns_.size()); ++i) {
            if (columns_[i].counter != Counter::None && cells[i].number) return true;
        }
        return false;
    }

    /// A script that prints `tensor(0.5, device='cuda:0')` into a table rarely quotes it.
    std::span<const Cell> withCallsJoined(std::span<const Cell> cells) {
        joined_.clear();
        for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
            joined_.push_back(*cell);
            if (!contains(cell->text, "(") || contains(cell->text, ")")) continue;
            const auto last = std::find_if(cell, cells.end(), [](const Cell& c) { return c.text.ends_with(')'); });
            if (last == cells.end()) return cells;
            const CellNumber number = numberInCell(std::string(cell->text) + ")");
            if (!number) return cells;
            joined_.back().number = number;
            cell = last;
        }
        return joined_;
    }

    void readHeader(std::span<const Cell> cells, std::size_t line) {
        columns_.clear();
        headings_.clear();
        TextMap<int> uses;
        counterColumn_ = cells.size();
        for (std::size_t i = 0; i < cells.size(); ++i) {
            std::string name =
                i > 0 && cells[i].text.starts_with('#') ? validUtf8(cells[i].text) : headingOf(cells[i].text);
            const int use = ++uses[name];
            const Counter counter = use > 1 && name.empty() ? Counter::None : points_.counterOf(name);
            if (use > 1 && name.empty()) {
                name = fmt::format("Unnamed: {}", i);
            } else if (use > 1 && counter == Counter::None) {
                builder().warnAtLine(
                    line, fmt::format("two columns are named '{0}'; the later is read as '{0} ({1})'", name, use));
                name += fmt::format(" ({})", use);
            }
            if (counter != Counter::None) counterColumn_ = i;
            columns_.push_back({counter});
            headings_.push_back(std::move(name));
        }
        fields_.clear();
        for (const std::string& heading : headings_) fields_.push_back({heading});
        points_.useKeys(fields_);
    }

    /// Where the file mixes decimal marks, 1,234 may be one or a thousand: that is said, not guessed.
    bool isCertain(const Cell& cell, std::size_t column, std::size_t line) {
        switch (cell.number.spelling) {
            case Spelling::NoNumber: return false;
            case Spelling::Neutral: return true;
            case Spelling::DecimalPoint: return seen_.point = true;
            case Spelling::DecimalComma: return seen_.comma = true;
            default: return takesMarkAsDecimal(cell, column, line);
        }
    }

    bool takesMarkAsDecimal(const Cell& cell, std::size_t column, std::size_t line) {
        const bool comma = cell.number.spelling == Spelling::EitherComma;
        if (comma ? !seen_.point : !seen_.comma) {
            (comma ? tookComma_ : tookPoint_) = true;
            seen_.point = seen_.point || (!comma && tookComma_) || (comma && tookPoint_);
            return true;
        }
        builder().warnAtLine(line,
                             fmt::format("'{}' in column '{}' is ambiguous: the file uses both ',' and '.' in numbers. "
                                         "Save it without thousands separators",
                                         cell.text, headings_[column]));
        return false;
    }

    /// A step is whole, so a mark before three digits can only set off thousands, unless it is the file's decimal one.
    std::optional<double> stepIn(const Cell& cell, std::size_t column, std::size_t line) {
        const Spelling spelling = cell.number.spelling;
        const bool hasThousands = (spelling == Spelling::EitherComma && !seen_.comma) ||
                                  (spelling == Spelling::EitherPoint && known_.comma && !known_.point);
        if (hasThousands) return std::round(cell.number.value * 1000);
        if (spelling == Spelling::EitherPoint) {
            tookStepPoint_ = true;
            return cell.number.value;
        }
        return isCertain(cell, column, line) ? std::optional(cell.number.value) : std::nullopt;
    }

    /// False if the row must be skipped.
    bool readCounter(const Cell& cell, std::size_t column, std::size_t line) {
        std::optional<double> count;
        if (!cell.number) {
            count = countInWords(cell.text, headings_[column]);
        } else if (countsSteps(columns_[column].counter)) {
            count = stepIn(cell, column, line);
        } else if (isCertain(cell, column, line)) {
            count = cell.number.value;
        }
        fields_[column].number = count.value_or(notANumber);
        fields_[column].isNumber = count.has_value();
        if (!count) fields_[column].text = {};
        if (wholeNumber(fields_[column].number) || !equalsIgnoringCase(headings_[column], "step") ||
            isMissingCell(cell.text))
            return true;
        builder().warnAtLine(line, fmt::format("the step '{}' is not a whole number; skipped the row", cell.text));
        return false;
    }

    /// Whether the row is to be read.
    bool checkWidth(std::size_t cells, const TextLine& row) {
        if (cells < columns_.size() && row.unterminated) {
            builder().warnOfCutLine(row.number);
            return false;
        }
        const bool isLong = cells > columns_.size();
        if (isLong || !(headings_[cells].empty() || headings_[cells].starts_with("Unnamed: "))) {
            builder().warnAtLine(row.number,
                                 fmt::format("the row has {}, but the header has {}{}", counted(cells, "cell"),
                                             columns_.size(), isLong ? "; skipped the row" : ""));
        }
        return !isLong;
    }

    void readValues(std::span<const Cell> cells, const TextLine& row) {
        while (cells.size() > columns_.size() && cells.back().text.empty()) cells = cells.first(cells.size() - 1);
        if (cells.size() != columns_.size() && !checkWidth(cells.size(), row)) return;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const Cell& cell = cells[i];
            JsonField& field = fields_[i];
            field.key = headings_[i];
            field.text = cell.text;
            field.number = cell.number.value;
            if (columns_[i].counter != Counter::None) {
                if (!readCounter(cell, i, row.number)) return;
                continue;
            }
            if (!cell.number || !columns_[i].hadNumber || columns_[i].firstText) checkKind(cell, i, row.number);
            field.isNumber = isCertain(cell, i, row.number);
        }
        if (!points_.add(std::span(fields_).first(cells.size()), builder()))
            builder().warnAtLine(row.number, "the row has no step or epoch; skipped it");
    }

    /// A column of text is no series. Text in a column of numbers is a fault, wherever it stands.
    void checkKind(const Cell& cell, std::size_t index, std::size_t line) {
        TableColumn& column = columns_[index];
        if (!cell.number && (column.firstText || isMissingCell(cell.text))) return;
        if (headings_[index].empty() || headings_[index].starts_with("Unnamed: ")) return;
        if (!cell.number) column.firstText = HeldLine{std::string(cell.text.substr(0, 60)), line};
        column.hadNumber = column.hadNumber || cell.number;
        if (column.hadNumber && column.firstText) {
            builder().warnAtLine(column.firstText->number, fmt::format("'{}' in column '{}' is not a number",
                                                                       column.firstText->text, headings_[index]));
            column.firstText.reset();
        }
    }

    std::string fileName_;
    RecordPoints points_;
    Marks known_, seen_;
    bool tookComma_ = false, tookPoint_ = false, tookStepPoint_ = false;
    char separator_ = ',';
    std::vector<std::string> headings_;
    std::vector<TableColumn> columns_;
    std::size_t counterColumn_ = 0;  ///< Any one of them.
    std::vector<HeldLine> openRow_;

    // These point into the row that is being read.
    std::vector<Cell> cells_, joined_;
    std::vector<JsonField> fields_;
    std::vector<std::string_view> texts_;
    std::string scratch_;
};

ReaderPtr openCsv(const Probe& probe) {
    const std::optional<RecordPlan> plan = planOfTable(probe);
    if (!plan) return nullptr;
    // Saved beside the logs that it came from, an export would add false series to their run.
    if (!probe.openedByName && isOwnTable(probe)) {
        return wholeFileReader([](const ReadRequest& /*request*/) {
            return std::make_shared<SourceContent>(SourceContent{
                .format = &csvFormat, .whyPassedOver = "written by trialview; read only if opened by name"});
        });
    }
    return lineReader(std::make_unique<CsvParser>(probe.name, CsvParser::setupFor(*plan), CsvParser::Marks{}));
}

void placeTables(const FolderView& folder, std::vector<Placement>& parts) {
    placeSiblingFiles(csvFormat, folder, parts);
}

}  // namespace

const Format csvFormat{
    .id = "csv",
    .description = "CSV tables with a step or epoch",
    .files = {{"*.{csv,tsv}", Weight::Log, true}},
    .refusal = {"no step or epoch column with numbers beside it"},
    .open = openCsv,
    .place = placeTables,
};

}  // namespace trialview
