// Progress bars: which drawing is the last, and what its label and postfix give.
#include "model/naming/roles.h"
#include "readers/formats/console/console_parser.h"

namespace trialview {
namespace {

/// A bar's label up to its values, which may change when it is drawn again.
std::string_view placeIn(std::string_view label) {
    label = trimmed(label);
    const std::size_t digit = label.find_first_of("0123456789");
    const bool opensWithValue = digit == std::string_view::npos || namesMeasure(label.substr(0, digit));
    return label.substr(0, label.find_first_of("/,:|", opensWithValue ? 0 : digit));
}

}  // namespace

void ConsoleParser::noteBar(const CleanLine& line, std::size_t number, Worker& worker, const LogSink& sink) {
    const ProgressBar bar = line.bar.value_or(ProgressBar{});
    if (!context_.lessons.hasStaleBars) worker.dicts.noteBar(bar, sink);
    if (!line.barLabel.empty() && !points_.hasProven() && mentionsAny(line.barLabel, {"ep"})) {
        if (const LineShape* shape = shapeOf({line.barLabel, number}))
            worker.records.noteBarLabel({*shape, numbers_, line.barLabel, number}, context_);
    }
    const bool finished = bar.count == bar.total && (!line.barLabel.empty() || !line.barPostfix.empty());
    if (worker.bar) {
        const bool isRedrawn =
            finished && bar.total == worker.bar->total && placeIn(line.barLabel) == placeIn(worker.bar->label);
        // Lightning draws its bar for validation, and then the finished one again with the results.
        const bool isInnerBar =
            line.barPostfix.empty() && !worker.bar->postfix.empty() && bar.total != worker.bar->total;
        if (isInnerBar) return;
        if (!isRedrawn) closeBar(worker, sink);
    }
    if (finished) worker.bar = {std::string(line.barLabel), std::string(line.barPostfix), bar.total, number};
}

void ConsoleParser::closeBar(Worker& worker, const LogSink& sink) {
    const std::optional<FinishedBar> bar = std::exchange(worker.bar, std::nullopt);
    if (!bar) return;
    const std::size_t currentLine = builder().line();
    builder().atLine(bar->line);
    columns_.noteClassHeader(bar->label);
    const std::string text = bar->label + " | " + bar->postfix;
    if (!bar->label.empty() && columns_.readRow(bar->label, fields_)) {
        worker.records.add(fields_, sink, context_, columns_.total());
    } else if (const LineShape* shape = points_.hasProven() ? nullptr : shapeOf({text, bar->line})) {
        worker.records.readBar({*shape, numbers_, text, bar->line}, sink);
    }
    builder().atLine(currentLine);
}

}  // namespace trialview
