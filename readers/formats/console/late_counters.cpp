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
    return contains(message, ": ") || contains(message, " = ") || message.ends_with(':') || isOnly(message, "]},") ||
           message.starts_with("- ");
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
    if (late == LogLessons::Late::Never) {
        learnFrom(line, isInBlock, reader);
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
    constexpr std::size_t mostHeld = 100'000;
    const bool waits = !meaning.hasCounter() && (isInBlock || late == LogLessons::Late::AtEpochEnds);
    // A shape without a key does not outlast its line.
    if (waits && !line.shape.key().empty() && held_.size() < mostHeld) {
        held_.push_back({&line.shape, {line.numbers.begin(), line.numbers.end()}, std::string(line.text), line.number});
        return;
    }
    release(reader);
    reader.records.read(line, reader.sink, reader.context);
}

void LateCounters::release(const Reader& reader) {
    const std::size_t current = reader.sink.builder.line();
    for (const HeldLine& line : held_) {
        reader.sink.builder.atLine(line.number);
        reader.records.read({*line.shape, line.numbers, line.text, line.number}, reader.sink, reader.context);
    }
    held_.clear();
    reader.sink.builder.atLine(current);
}

}  // namespace trialview
