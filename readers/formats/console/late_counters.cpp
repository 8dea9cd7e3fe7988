#include "readers/formats/console/late_counters.h"

#include "readers/formats/console/line_parts.h"

namespace trialview {
namespace {

/// The `------  ----` above and below a table of names and values.
bool isRuleOfTwoColumns(std::string_view message) {
    const std::size_t gap = message.find("-  -");
    return gap != std::string_view::npos && isOnly(message.substr(0, gap), "-") && isOnly(message.substr(gap + 3), "-");
}

bool looksLikeField(std::string_view message) {
    for (std::size_t i = 0; i + 1 < message.size(); ++i) {
        if (message[i + 1] == ' ' && (message[i] == ':' || (message[i] == '=' && i > 0 && message[i - 1] == ' ')))
            return true;
    }
    return message.ends_with(':') || isOnly(message, "]},") || message.starts_with("- ");
}

bool hasTrainingLoss(const ShapeMeaning& meaning) {
    return !meaning.evaluates && std::ranges::any_of(meaning.values, &ShapeMeaning::Value::isLoss);
}

/// One loss before a summary with a loss of its own is as likely an evaluation before training.
bool maySumUp(const ShapeMeaning& summary, const ShapeMeaning& above, std::size_t linesAbove) {
    constexpr std::size_t fewestBatches = 3;
    const auto isRepeated = [&](const ShapeMeaning::Value& value) {
        return std::ranges::any_of(
            above.values, [&](const auto& other) { return other.name == value.name && other.mode == value.mode; });
    };
    return (summary.hasMeasure || summary.endsStep) && summary.counts.size() == (summary.epoch ? 0U : 1U) &&
           (linesAbove >= fewestBatches || !hasTrainingLoss(summary)) &&
           std::ranges::none_of(summary.values, isRepeated);
}

}  // namespace

void LateCounters::noteLine(std::string_view logged, std::size_t number, const Reader& reader) {
    const std::size_t indent = std::min(logged.find_first_not_of(' '), logged.size());
    const std::string_view message = trimmed(logged);
    const bool isRule = message.starts_with("--") && isRuleOfTwoColumns(message);
    isRuled_ = isRule || (isRuled_ && contains(message, "  "));
    const bool isInBlock = !isRule && (isRuled_ || (indent >= 2 && looksLikeField(message)));
    if (blockLine_ != 0 && (!isInBlock || number != blockLine_ + 1 || indent < blockIndent_)) endBlock(reader);
    if (!isInBlock) return;
    if (blockLine_ == 0) blockIndent_ = indent;
    blockLine_ = number;
    isAtBlockIndent_ = indent == blockIndent_;
}

void LateCounters::endBlock(const Reader& reader) {
    if (reader.context.lessons.lateCounters == LogLessons::Late::InBlocks) release(reader);
    blockShapes_.clear();
    blockLine_ = 0;
    blockHasResults_ = false;
}

// Losses, then the first counter among other results, and then both again.
void LateCounters::watchSummaries(const ShapedLine& line, LogContext& context) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (line.shape.key().empty()) return;
    if (!hasCounted_ && !meaning.hasCounter()) {
        if (hasTrainingLoss(meaning) && (above_ == nullptr || linesAbove_ == 0)) above_ = &line.shape;
        linesAbove_ = meaning.beginsJob ? 0 : linesAbove_ + (above_ == &line.shape ? 1 : 0);
    } else if (!hasCounted_) {
        if (linesAbove_ > 0 && maySumUp(meaning, above_->meaning(), linesAbove_)) summary_ = &line.shape;
        linesAbove_ = 0;
    } else if (&line.shape == above_) {
        ++linesAbove_;
    } else if (&line.shape == summary_) {
        if (linesAbove_ > 0) {
            context.lessons.lateCounters = LogLessons::Late::InSummaries;
            context.lessons.shapeAbove = above_->key();
            context.lessons.summaryShape = summary_->key();
            context.noteLesson();
        }
        summary_ = nullptr;
    }
}

void LateCounters::readAboveSummary(const ShapedLine& line, const Reader& reader) {
    const ShapeMeaning& meaning = line.shape.meaning();
    const LogLessons& lessons = reader.context.lessons;
    if (!meaning.hasCounter() && (!held_.empty() || line.shape.key() == lessons.shapeAbove) &&
        hold(line, reader.records))
        return;
    if (line.shape.key() == lessons.summaryShape) {
        summary_ = &line.shape;
        const double place = meaning.epoch ? epochIn(line) : static_cast<double>(countIn(line, meaning.counts.front()));
        if (const double before = std::exchange(lastPlace_, place); place > before) stride_ = place - before;
        if (!held_.empty()) reader.records.expect(place, meaning.epoch.has_value());
    }
    release(reader);
    reader.records.read(line, reader.sink, reader.context);
}

bool LateCounters::hold(const ShapedLine& line, const WorkerRecords& records) {
    constexpr std::size_t mostHeld = 100'000;
    // A shape without a key does not outlast its line.
    if (line.shape.key().empty() || held_.size() >= mostHeld) return false;
    heldNumbers_.insert(heldNumbers_.end(), line.numbers.begin(), line.numbers.end());
    held_.push_back(
        {&line.shape, heldNumbers_.size(), std::string(records.hasSeen(line.shape) ? "" : line.text), line.number});
    return true;
}

void LateCounters::finish(const Reader& reader) {
    // The epoch that is under way has no summary yet.
    if (reader.context.lessons.lateCounters == LogLessons::Late::InSummaries && !held_.empty() && summary_ != nullptr)
        reader.records.expect(lastPlace_ + stride_, summary_->meaning().epoch.has_value());
    release(reader);
}

void LateCounters::learnFrom(const ShapedLine& line, bool isInBlock, const Reader& reader) {
    const ShapeMeaning& meaning = line.shape.meaning();
    if (!meaning.hasCounter()) {
        blockHasResults_ = blockHasResults_ || (isInBlock && meaning.hasMeasure);
        hasLosses_ = hasLosses_ || (meaning.hasMeasure && !meaning.evaluates);
        return;
    }
    LogLessons::Late& late = reader.context.lessons.lateCounters;
    if (!std::exchange(hasCounted_, true) && hasLosses_ && meaning.endsEpoch) {
        late = LogLessons::Late::AtEpochEnds;
    } else if (isInBlock && isAtBlockIndent_ && blockHasResults_ && meaning.values.empty() &&
               !reader.records.hasSeen(line.shape)) {
        late = LogLessons::Late::InBlocks;
    }
    if (late != LogLessons::Late::Never) reader.context.noteLesson();
}

void LateCounters::read(const ShapedLine& line, const Reader& reader) {
    const ShapeMeaning& meaning = line.shape.meaning();
    const LogLessons::Late late = reader.context.lessons.lateCounters;
    const bool isInBlock = blockLine_ == line.number;
    if (late == LogLessons::Late::InSummaries) return readAboveSummary(line, reader);
    if (late == LogLessons::Late::Never) {
        if (!hasCounted_ || summary_ != nullptr) watchSummaries(line, reader.context);
        if (reader.context.lessons.lateCounters == late) learnFrom(line, isInBlock, reader);
        return reader.records.read(line, reader.sink, reader.context);
    }
    if (late == LogLessons::Late::InBlocks && isInBlock) {
        // Blocks may follow each other with nothing in between.
        if (isAtBlockIndent_ && meaning.saysAnything() && !blockShapes_.insert(line.shape.id()).second) {
            release(reader);
            blockShapes_ = {line.shape.id()};
        }
        if (meaning.hasCounter() && meaning.values.empty())
            return reader.records.readWithinPass(line, reader.sink, reader.context);
    }
    if (late == LogLessons::Late::AtEpochEnds && meaning.endsEpoch) {
        reader.records.read(line, reader.sink, reader.context);
        return release(reader);
    }
    if (!meaning.hasCounter() && (isInBlock || late == LogLessons::Late::AtEpochEnds) && hold(line, reader.records))
        return;
    release(reader);
    reader.records.read(line, reader.sink, reader.context);
}

void LateCounters::release(const Reader& reader) {
    const std::size_t current = reader.sink.builder.line();
    for (std::size_t begin = 0; const HeldLine& line : held_) {
        const std::span numbers = std::span(heldNumbers_).subspan(begin, line.numbersEnd - begin);
        begin = line.numbersEnd;
        reader.sink.builder.atLine(line.number);
        reader.records.read({*line.shape, numbers, line.text, line.number}, reader.sink, reader.context);
    }
    held_.clear();
    heldNumbers_.clear();
    reader.sink.builder.atLine(current);
}

}  // namespace trialview
