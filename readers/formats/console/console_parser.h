#pragma once

#include "readers/formats/console/box_table.h"
#include "readers/formats/console/epoch_summary_table.h"
#include "readers/formats/console/header_columns.h"
#include "readers/formats/console/keras_progress.h"
#include "readers/formats/console/late_counters.h"
#include "readers/formats/console/log_patterns.h"
#include "readers/formats/console/logged_inputs.h"
#include "readers/formats/console/result_table.h"
#include "readers/formats/console/trainer_dicts.h"
#include "readers/formats/console/worker_records.h"
#include "readers/kit/line_reader.h"

namespace trialview {

/// Hands each line of a log to the user's patterns, to a layout of several lines, or to the reading by shapes.
class ConsoleParser : public LineParser {
public:
    struct Options {
        std::shared_ptr<const LogPatterns> patterns;
        bool mayBeProse = false;
        std::string worker;  ///< Where the file's name tells.
    };

    explicit ConsoleParser(Options options, LogLessons lessons = {});

    std::unique_ptr<LineParser> clone() const override { return std::make_unique<ConsoleParser>(*this); }
    std::unique_ptr<LineParser> restart() const override;
    bool givesUpAfter(std::uint64_t bytes) const override;
    void feed(const TextLine& raw) override;
    std::unique_ptr<LinesAhead> readAhead(std::span<const TextLine> lines) const override;
    bool take(LinesAhead& ahead, std::span<const TextLine> lines) override;
    std::shared_ptr<SourceContent> finish() override;

private:
    /// tqdm draws a finished bar more than once, and only the last time counts.
    struct FinishedBar {
        std::string label, postfix;
        std::int64_t total = 0;
        std::size_t line = 0;
    };
    struct Worker {
        WorkerRecords records;
        std::int64_t matches = 0;
        bool inTraceback = false;
        KerasProgress keras;
        EpochSummaryTable table;
        TrainerDicts dicts;
        BoxTable box;
        ResultTable results;
        LateCounters late;
        std::optional<FinishedBar> bar;
    };
    struct Line {
        std::string_view text;
        std::size_t number = 0;
        bool mayBeCut = false;
    };

    /// Where the message begins in the lines of a shape that need no cleaning and are of no layout.
    struct PlainShape {
        std::size_t prefixNumbers = 0;
        std::string prefixEnd;  ///< What follows the last of them.
    };

    /// Only a line with fields and a counter is surely no layout's.
    static bool isRecord(const ShapeMeaning& meaning) {
        return !meaning.values.empty() && meaning.hasCounter() && meaning.special != ShapeMeaning::Special::TrainerDict;
    }
    static bool readBareCells(std::string_view line, std::vector<HeaderColumns::Cell>& cells) {
        line = trimmed(line);
        return !line.empty() && isDigit(line.front()) && HeaderColumns::readCells(line, cells);
    }

    Worker& workerNamed(std::string_view name);
    LogSink sinkFor(std::string_view worker) { return {builder(), points_, worker.empty() ? options_.worker : worker}; }
    /// Whether nothing but its shape can claim the next line.
    bool isPlainlyRead(const Worker& worker) const;
    void noteBar(const CleanLine& line, std::size_t number, Worker& worker, const LogSink& sink);
    void closeBar(Worker& worker, const LogSink& sink);
    void closeBox(Worker& worker, const LogSink& sink);
    /// False unless the line has the shape that was to come, and that is a plain one.
    bool readPlain(const TextLine& raw);
    void notePlain(const LineShape& shape, std::string_view line, std::string_view logged);
    void readClean(const TextLine& raw, CleanLine line);
    bool readBareRow(std::span<const HeaderColumns::Cell> cells);
    bool readByLayout(std::string_view message, Worker& worker, const LogSink& sink);
    bool isNoHeader(const LineShape& shape) const { return shape.id() < isNoHeader_.size() && isNoHeader_[shape.id()]; }
    void noteHeader(const Line& line, std::string_view message, const LineShape* shape, Worker& worker);
    const LineShape* readByShape(const Line& line, std::string_view message, Worker& worker, const LogSink& sink);
    const LineShape* shapeOf(const Line& line);
    void readShaped(const ShapedLine& line, Worker& worker, const LogSink& sink);
    void noteLabel(const ShapedLine& line);
    std::vector<UnreadLines> unreadLines() const;
    std::vector<std::string> assumptions();

    Options options_;
    LogContext context_;
    /// A clone only reads the file's last line, and adds no shape.
    std::shared_ptr<ShapeTable> shapes_ = std::make_shared<ShapeTable>(context_.lessons);
    ShapeGuesser guesser_;
    std::map<std::string, Worker, std::less<>> workers_;
    HeaderColumns columns_;
    std::vector<bool> isNoHeader_;  ///< By shape, to save trying again.
    std::vector<std::optional<PlainShape>> plainShapes_;
    LoggedInputs inputs_;
    LogPoints points_;
    std::map<double, double> counterByLabel_;
    bool isFinishing_ = false, hasLossesInBars_ = false;
    bool lastWasRecord_ = false, lastWasPlain_ = false, lastWasRow_ = false;
    std::vector<HeaderColumns::Cell> cells_;

    LineFields fields_;
    std::vector<LineNumber> numbers_;
    std::string scratch_;
};

}  // namespace trialview
