#include "readers/formats/console/console_parser.h"

#include "readers/formats/console/coco_summary.h"
#include "readers/formats/console/console_format.h"
#include "readers/formats/console/logger_prefix.h"
#include "readers/formats/console/short_text.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

bool mayBeOfClassTable(std::string_view message) {
    return message.starts_with("all ") || message.starts_with("Class ") || message.starts_with("classes ");
}

bool hasNoFields(const ShapeMeaning& meaning) { return meaning.values.empty() && !meaning.hasCounter(); }

/// Whether a line begins as no row or title of a layout does, whatever came before it.
bool isOfNoLayout(std::string_view message) {
    return message.find_first_not_of("-=*") == std::string_view::npos ||
           (isLetter(message.front()) && !mayBeOfClassTable(message) && !LoggedInputs::mayOpen(message));
}

}  // namespace

ConsoleParser::ConsoleParser(Options options, LogLessons lessons)
    : LineParser(consoleFormat), options_(std::move(options)), context_{std::move(lessons)} {}

std::unique_ptr<LineParser> ConsoleParser::restart() const {
    return context_.mustRestart ? std::make_unique<ConsoleParser>(options_, context_.lessons) : nullptr;
}

bool ConsoleParser::givesUpAfter(std::uint64_t bytes) const {
    return options_.mayBeProse && !points_.hasAnyProven() && bytes > limits::barrenTextBytes;
}

ConsoleParser::Worker& ConsoleParser::workerNamed(std::string_view name) {
    if (name.empty() && !workers_.empty() && workers_.begin()->first.empty()) return workers_.begin()->second;
    const auto found = workers_.find(name);
    return found != workers_.end() ? found->second : workers_[std::string(name)];
}

bool ConsoleParser::isPlainlyRead(const Worker& worker) const {
    return !options_.patterns && !worker.inTraceback && !worker.box.isOpen() && !worker.results.isOpen() &&
           !inputs_.isOpen();
}

void ConsoleParser::feed(const TextLine& raw) {
    if (raw.text.empty() || context_.mustRestart) return;
    cells_.clear();
    if (lastWasRow_ && readBareCells(raw.text, cells_) && readBareRow(cells_)) return;
    lastWasRow_ = false;

    lastWasPlain_ = readPlain(raw);
    if (!lastWasPlain_) readClean(raw, cleanLine(raw.text, scratch_, context_.lessons.hasRankLabels));
}

// Headings and the results under them are short, and would cost most by being tried against every layout.
bool ConsoleParser::readPlain(const TextLine& raw) {
    const LineShape* guess = guesser_.guess();
    if (guess == nullptr || guess->id() >= plainShapes_.size()) return false;
    const std::optional<PlainShape>& plain = plainShapes_[guess->id()];
    Worker& worker = workerNamed("");
    numbers_.clear();
    if (!plain || !isPlainlyRead(worker) || !guess->match(raw.text, numbers_)) return false;
    std::string_view logged = raw.text.substr(plain->prefixNumbers == 0 ? 0 : numbers_[plain->prefixNumbers - 1].end);
    if (!isSameShortText(logged.substr(0, plain->prefixEnd.size()), plain->prefixEnd)) return false;
    logged.remove_prefix(plain->prefixEnd.size());

    guesser_.note(*guess);
    const LogSink sink = sinkFor("");
    if (worker.late.isInBlock() || logged.starts_with(' '))
        worker.late.noteLine(logged, raw.number, {worker.records, sink, context_});
    if (guess->meaning().opensEpoch) worker.keras.take(trimmed(logged), sink);
    readShaped({*guess, numbers_, raw.text, raw.number}, worker, sink);
    return true;
}

void ConsoleParser::notePlain(const LineShape& shape, std::string_view line, std::string_view logged) {
    const ShapeMeaning& meaning = shape.meaning();
    const bool mayBeHeader = hasNoFields(meaning) && !isNoHeader(shape);
    if (shape.key().empty() || mayBeHeader || meaning.special != ShapeMeaning::Special::None) return;
    const std::string_view prefix = line.substr(0, line.size() - logged.size());
    const auto after =
        std::ranges::find_if(numbers_, [&](const LineNumber& number) { return number.end > prefix.size(); });
    plainShapes_.resize(std::max(plainShapes_.size(), shape.id() + 1));
    plainShapes_[shape.id()] = {static_cast<std::size_t>(after - numbers_.begin()),
                                std::string(prefix.substr(after == numbers_.begin() ? 0 : std::prev(after)->end))};
    lastWasPlain_ = true;
}

void ConsoleParser::readClean(const TextLine& raw, CleanLine line) {
    lastWasPlain_ = false;
    const bool matched = options_.patterns && options_.patterns->match(line.text, fields_, line.worker);
    Worker& worker = workerNamed(line.worker);
    const LogSink sink = sinkFor(line.worker);
    if (matched) {
        if (!fields_.hasCounter()) fields_.step = worker.matches++;
        worker.records.add(fields_, sink, context_);
    }
    if (line.bar) {
        noteBar(line, raw.number, worker, sink);
        hasLossesInBars_ = hasLossesInBars_ || (!points_.hasAnyProven() && contains(raw.text, "loss="));
    }
    if (matched) return;
    if (line.isErased || trimmed(line.text).empty()) {
        // An inner bar that closes moves the cursor as well.
        if (line.text.size() > 8 && !contains(raw.text, "\x1b")) worker.dicts.noteErasedBar();
        return;
    }

    // Most lines of a long log have the shape that followed last time.
    numbers_.clear();
    const LineShape* guess = lastWasRecord_ ? guesser_.guess() : nullptr;
    if (guess != nullptr && isRecord(guess->meaning()) && isPlainlyRead(worker) && guess->match(line.text, numbers_)) {
        guesser_.note(*guess);
        return readShaped({*guess, numbers_, line.text, raw.number}, worker, sink);
    }
    lastWasRecord_ = false;

    // A traceback runs through its first line that is not indented.
    if (trimmed(line.text).ends_with("Traceback (most recent call last):")) {
        worker.inTraceback = true;
        return;
    }
    if (std::exchange(worker.inTraceback, worker.inTraceback && isBlank(line.text.front()))) return;

    const std::string_view logged = withoutLoggerPrefix(line.text);
    if (inputs_.take(line.text, logged, builder())) return;
    const std::string_view message = trimmed(logged);
    worker.late.noteLine(logged, raw.number, {worker.records, sink, context_});
    if (message.empty() || readByLayout(message, worker, sink)) return;
    const std::vector<std::string_view> records = recordsRunTogether(message);
    if (records.empty()) {
        const LineShape* shape = readByShape({line.text, raw.number, raw.unterminated}, message, worker, sink);
        if (shape != nullptr && line.text.data() == raw.text.data() && isOfNoLayout(message))
            notePlain(*shape, line.text, logged);
    }
    for (const std::string_view record : records)
        readByShape({record, raw.number, raw.unterminated && record.data() == records.back().data()}, record, worker,
                    sink);
}

// A row with no prefix that follows another row needs no cleaning, and no other layout can want it.
bool ConsoleParser::readBareRow(std::span<const HeaderColumns::Cell> cells) {
    if (!columns_.readRow(cells, fields_)) return false;
    workerNamed("").records.add(fields_, sinkFor(""), context_, columns_.total());
    return true;
}

bool ConsoleParser::readByLayout(std::string_view message, Worker& worker, const LogSink& sink) {
    if (worker.results.isOpen()) {
        if (worker.results.takeRow(message, builder().line())) return true;
        worker.results.close(worker.records, sink);
    }
    // Keras's `Epoch 2/8` is a heading like any other too.
    if (worker.keras.take(message, sink)) return !message.starts_with("Epoch");
    if (worker.table.take(message, sink)) return true;
    if (columns_.readRow(message, fields_)) {
        lastWasRow_ = sink.worker.empty() && isPlainlyRead(worker);
        worker.records.add(fields_, sink, context_, columns_.total());
        return true;
    }
    if (worker.box.endsBefore(message)) closeBox(worker, sink);
    if (worker.box.takeRow(message)) {
        // A header of two columns looks like a box's row without a number.
        if (!worker.box.isOpen()) worker.results.noteHeader(message);
        return true;
    }
    closeBox(worker, sink);
    if (mayBeOfClassTable(message)) {
        closeBar(worker, sink);
        columns_.noteClassHeader(message);
        if (!columns_.readClassRow(message, fields_)) return false;
        worker.records.addAtLatest(fields_.values, sink);
        return true;
    }
    if (!message.starts_with("Average ") || !contains(message, "@[")) return false;
    if (const auto result = cocoResultIn(message))
        worker.records.addAtLatest({{result->name, result->value, Mode::Eval}}, sink);
    return true;
}

void ConsoleParser::closeBox(Worker& worker, const LogSink& sink) {
    if (!worker.box.isOpen()) return;
    if (worker.box.close(fields_, context_.lessons.hasPlainBoxes)) worker.records.add(fields_, sink, context_);
    if (worker.box.refusedRecord() && !std::exchange(context_.lessons.hasPlainBoxes, true)) context_.noteLesson();
}

const LineShape* ConsoleParser::shapeOf(const Line& line) {
    numbers_.clear();
    if (const LineShape* known = shapes_->find(line.text, numbers_, guesser_)) return known;
    return line.mayBeCut || isFinishing_ ? shapes_->addForNow(line.text, numbers_) : shapes_->add(line.text, numbers_);
}

void ConsoleParser::noteHeader(const Line& line, std::string_view message, const LineShape* shape, Worker& worker) {
    const bool lasts = shape != nullptr && !shape->key().empty();
    if (lasts && isNoHeader(*shape)) return;
    const bool hasNumbers = !numbers_.empty() && line.text.data() + numbers_.back().end > message.data();
    if (columns_.noteHeader(message, line.number) || (!hasNumbers && worker.results.noteHeader(message)) || !lasts)
        return;
    isNoHeader_.resize(std::max(isNoHeader_.size(), shape->id() + 1));
    isNoHeader_[shape->id()] = true;
}

const LineShape* ConsoleParser::readByShape(const Line& line, std::string_view message, Worker& worker,
                                            const LogSink& sink) {
    const LineShape* shape = shapeOf(line);
    if (shape == nullptr || hasNoFields(shape->meaning())) noteHeader(line, message, shape, worker);
    if (shape == nullptr) return nullptr;
    if (shape->meaning().special == ShapeMeaning::Special::TrainerDict) {
        worker.dicts.add(message.substr(message.find('{')), sink);
        if (worker.dicts.foundBarsStale() && !std::exchange(context_.lessons.hasStaleBars, true)) context_.noteLesson();
    } else {
        readShaped({*shape, numbers_, line.text, line.number}, worker, sink);
    }
    return shape;
}

void ConsoleParser::readShaped(const ShapedLine& line, Worker& worker, const LogSink& sink) {
    const ShapeMeaning& meaning = line.shape.meaning();
    lastWasRecord_ = isRecord(meaning);
    context_.isEstimators = context_.isEstimators || meaning.isTensorFlows;
    if (meaning.label && !context_.lessons.hasRankLabels) noteLabel(line);
    worker.late.read(line, {worker.records, sink, context_});
}

// A number at the start that stays while the line's own counter rises is a rank.
void ConsoleParser::noteLabel(const ShapedLine& line) {
    const ShapeMeaning& meaning = line.shape.meaning();
    const double label = line.numbers[meaning.label.value_or(0)].value;
    const double counter =
        line.numbers[meaning.counts.empty() ? meaning.epoch.value_or(0) : meaning.counts.front().number].value;
    constexpr std::size_t mostRanks = 16'384;
    if (counterByLabel_.size() >= mostRanks || !(label >= 0)) return;
    const auto [known, isNew] = counterByLabel_.try_emplace(label, counter);
    if (isNew || !(counter > known->second)) return;
    context_.lessons.hasRankLabels = true;
    context_.noteLesson();
}

std::vector<UnreadLines> ConsoleParser::unreadLines() const {
    struct Sum {
        UnreadLines lines;
        std::size_t changes = 0;
        bool gaveSomething = false;
    };
    std::map<std::size_t, Sum> byShape;
    for (const auto& [name, worker] : workers_) {
        worker.records.forEachTally([&](std::size_t shape, const WorkerRecords::Tally& tally) {
            Sum& sum = byShape[shape];
            if (sum.lines.count == 0) sum.lines = {0, tally.exampleLine, validUtf8(tally.example)};
            sum.lines.count += tally.lines;
            sum.changes += tally.changes;
            const auto isShown = [&](std::optional<LogPoints::TrackId> track) {
                return track && points_.isShown(*track);
            };
            sum.gaveSomething = sum.gaveSomething || tally.wasUsed || isShown(tally.uncountedTrack) ||
                                std::ranges::any_of(tally.tracks, isShown);
        });
    }
    std::vector<UnreadLines> unread;
    for (auto& [shape, sum] : byShape) {
        if (shape >= shapes_->size()) continue;
        // The table let the first line of a shape that says nothing pass.
        if (!(*shapes_)[shape].meaning().saysAnything()) ++sum.lines.count;
        constexpr std::size_t fewest = 3;
        if (!sum.gaveSomething && sum.changes > 0 && sum.lines.count >= fewest) unread.push_back(std::move(sum.lines));
    }
    std::ranges::stable_sort(unread, std::greater(), &UnreadLines::count);
    return unread;
}

std::vector<std::string> ConsoleParser::assumptions() {
    std::vector<std::string> made = points_.assumptions(builder());
    if (context_.lessons.lateCounters == LogLessons::Late::AtEpochEnds)
        made.emplace_back("results belong to the epoch that ends below them");
    if (context_.lessons.lateCounters == LogLessons::Late::InSummaries)
        made.emplace_back("losses belong to the counter that is printed below them");
    if (context_.lessons.epochsOutrunSteps)
        made.emplace_back("steps stand still, so an epoch's results are at its number");
    if (context_.tookLoopForEvaluation)
        made.emplace_back("a shorter loop at the end of an epoch is taken for evaluation");
    return made;
}

std::shared_ptr<SourceContent> ConsoleParser::finish() {
    isFinishing_ = true;
    for (auto& [name, worker] : workers_) {
        const LogSink sink = sinkFor(name);
        worker.late.finish({worker.records, sink, context_});
        worker.results.close(worker.records, sink);
        worker.keras.finish(sink);
        worker.dicts.flush(sink);
        if (worker.box.endsInRule()) closeBox(worker, sink);
        closeBar(worker, sink);
    }
    inputs_.flush(builder());
    builder().facts().assumptions = assumptions();
    points_.finish(builder(), context_.isEstimators);
    builder().facts().unreadLines = unreadLines();
    if (hasLossesInBars_ && !points_.hasAnyProven())
        builder().facts().whyPassedOver = "its losses are only in progress bars that never finished";
    return LineParser::finish();
}

}  // namespace trialview
