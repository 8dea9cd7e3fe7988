#pragma once

#include "readers/formats/console/worker_records.h"

namespace trialview {

/// Holds back results whose counter is printed after them, which would otherwise land on the record before: a block
/// of fields with its `step` in the middle, or `Epoch 3 finished` or `Epoch 3 val acc: 0.5` under that epoch's losses.
class LateCounters {
public:
    /// Where the lines go.
    struct Reader {
        WorkerRecords& records;
        const LogSink& sink;
        LogContext& context;
    };

    /// Before `read`, for every line that is no record by itself. `logged` still has its indentation.
    void noteLine(std::string_view logged, std::size_t number, const Reader& reader);
    void read(const ShapedLine& line, const Reader& reader);
    void finish(const Reader& reader);
    /// Otherwise `noteLine` has nothing to do for a line that is not indented.
    bool isInBlock() const { return blockLine_ != 0 || isRuled_; }

private:
    struct HeldLine {
        const LineShape* shape = nullptr;
        std::size_t numbersEnd = 0;
        std::string text;  ///< Only of a new shape, whose example it is.
        std::size_t number = 0;
    };

    void learnFrom(const ShapedLine& line, bool isInBlock, const Reader& reader);
    void watchSummaries(const ShapedLine& line, LogContext& context);
    void readAboveSummary(const ShapedLine& line, const Reader& reader);
    bool hold(const ShapedLine& line, const WorkerRecords& records);
    void release(const Reader& reader);
    void endBlock(const Reader& reader);

    std::vector<HeldLine> held_;
    std::vector<LineNumber> heldNumbers_;
    std::set<std::size_t> blockShapes_;
    std::size_t blockLine_ = 0;  ///< The latest line of the open block, or 0.
    std::size_t blockIndent_ = 0;
    bool isAtBlockIndent_ = false, blockHasResults_ = false, isRuled_ = false;
    bool hasCounted_ = false, hasLosses_ = false;

    /// The latest kind of loss before the first counter, and the line with that counter if it may sum them up.
    const LineShape *above_ = nullptr, *summary_ = nullptr;
    std::size_t linesAbove_ = 0;
    double lastPlace_ = notANumber, stride_ = 1;  ///< Of the summaries' counter.
};

}  // namespace trialview
