// What another core can find in lines before their turn, and how that is taken over.
#include "readers/formats/console/console_parser.h"

namespace trialview {
namespace {

/// The lines that had the shape of a record, with their numbers.
struct ShapesAhead : LinesAhead {
    struct Line {
        const LineShape* shape = nullptr;
        std::size_t numbersEnd = 0;
        std::string worker;
    };
    std::vector<Line> lines;
    std::vector<LineNumber> numbers;
};

/// For any other log: the lines without their bars and ranks, if none had to be copied for that.
struct CleanAhead : LinesAhead {
    std::vector<CleanLine> lines;
};

/// The cells of the lines that hold nothing but numbers.
struct CellsAhead : LinesAhead {
    std::vector<HeaderColumns::Cell> cells;
    std::vector<std::size_t> ends;
};

}  // namespace

std::unique_ptr<LinesAhead> ConsoleParser::readAhead(std::span<const TextLine> lines) const {
    if (lastWasRow_) {
        auto ahead = std::make_unique<CellsAhead>();
        constexpr std::size_t usualColumns = 8;
        ahead->cells.reserve(lines.size() * usualColumns);
        for (const TextLine& line : lines) {
            readBareCells(line.text, ahead->cells);
            ahead->ends.push_back(ahead->cells.size());
        }
        return ahead;
    }
    std::string scratch;
    // Handing short lines over would cost more than reading them.
    if (lastWasPlain_ && !lastWasRecord_) return nullptr;
    if (!lastWasRecord_ || options_.patterns) {
        auto ahead = std::make_unique<CleanAhead>();
        ahead->lines.reserve(lines.size());
        for (const TextLine& raw : lines) {
            ahead->lines.push_back(cleanLine(raw.text, scratch, context_.lessons.hasRankLabels));
            if (!scratch.empty()) return nullptr;
        }
        return ahead;
    }
    auto ahead = std::make_unique<ShapesAhead>();
    ahead->lines.reserve(lines.size());
    ahead->numbers.reserve(lines.size() * numbers_.size());
    ShapeGuesser guesser = guesser_;
    for (const TextLine& raw : lines) {
        const CleanLine line = cleanLine(raw.text, scratch, context_.lessons.hasRankLabels);
        const LineShape* shape = line.bar ? nullptr : shapes_->find(line.text, ahead->numbers, guesser);
        const bool isUsable = shape != nullptr && isRecord(shape->meaning());
        ahead->lines.push_back({isUsable ? shape : nullptr, ahead->numbers.size(), std::string(line.worker)});
    }
    return ahead;
}

bool ConsoleParser::take(LinesAhead& ahead, std::span<const TextLine> lines) {
    if (const auto* rows = dynamic_cast<const CellsAhead*>(&ahead)) {
        for (std::size_t i = 0, begin = 0; i < lines.size() && !context_.mustRestart; begin = rows->ends[i++]) {
            builder().atLine(lines[i].number);
            if (!lastWasRow_ || !readBareRow(std::span(rows->cells).subspan(begin, rows->ends[i] - begin)))
                feed(lines[i]);
        }
        return true;
    }
    if (const auto* clean = dynamic_cast<const CleanAhead*>(&ahead)) {
        for (std::size_t i = 0; i < lines.size() && !context_.mustRestart; ++i) {
            builder().atLine(lines[i].number);
            lastWasRow_ || lines[i].text.empty() ? feed(lines[i]) : readClean(lines[i], clean->lines[i]);
        }
        return true;
    }
    const auto& found = static_cast<const ShapesAhead&>(ahead);
    std::size_t numbersBegin = 0;
    for (std::size_t i = 0; i < lines.size() && !context_.mustRestart; ++i) {
        const ShapesAhead::Line& line = found.lines[i];
        const std::size_t begin = std::exchange(numbersBegin, line.numbersEnd);
        builder().atLine(lines[i].number);
        Worker* worker = line.shape != nullptr ? &workerNamed(line.worker) : nullptr;
        // A shape's first line is kept as its example, and needs its clean text.
        if (worker == nullptr || !isPlainlyRead(*worker) || !worker->records.hasSeen(*line.shape)) {
            feed(lines[i]);
            continue;
        }
        lastWasRow_ = false;
        const std::span numbers = std::span(found.numbers).subspan(begin, line.numbersEnd - begin);
        readShaped({*line.shape, numbers, {}, lines[i].number}, *worker, sinkFor(line.worker));
    }
    return true;
}

}  // namespace trialview
