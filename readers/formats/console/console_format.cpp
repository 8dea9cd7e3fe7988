#include "readers/formats/console/console_format.h"

#include "model/naming/roles.h"
#include "readers/formats/console/console_parser.h"
#include "readers/formats/records/sibling_files.h"

namespace trialview {
namespace {

constexpr std::string_view paddlePrefix = "workerlog.";

/// The 2 of `train.log.2`, which is older than `train.log.1`; 0 for a log that was not rotated.
std::int64_t rotationOf(std::string_view name) {
    if (name.ends_with(".gz")) name.remove_suffix(3);
    const std::size_t dot = name.rfind('.');
    const bool isRotated = dot != std::string_view::npos && lowered(name.substr(0, dot)).ends_with(".log");
    return isRotated ? parseInteger(name.substr(dot + 1)).value_or(0) : 0;
}

bool hasNoNumberAtItsEnd(std::string_view name) {
    if (name.ends_with(".gz")) name.remove_suffix(3);
    return !allDigits(name.substr(name.find_last_not_of("0123456789") + 1));
}

/// `slurm-1.out` has an ending, but `train.o1234` from PBS and SGE has its job's number there.
bool isBatchOutput(const Probe& probe) {
    const std::string ending = probe.extension();
    return ending.size() > 4 && (ending[1] == 'o' || ending[1] == 'e') && allDigits(std::string_view(ending).substr(2));
}

/// `epoch: 1, loss: 0.5` and columns between spaces are saved as `.csv` too. A true table was taken before.
bool isPrintedTable(const Probe& probe) {
    if (!isOneOf(probe.extension(), {".csv", ".tsv"})) return false;
    const std::vector<std::string_view> lines = firstLines(probe.textHead(), 1);
    return !lines.empty() &&
           mentionsAny(lines.front().substr(0, lines.front().find_first_of(" ,;:=\t")), {"epoch", "step", "iter"}) &&
           namesMeasure(lines.front());
}

ReaderPtr openConsoleLog(const Probe& probe) {
    const bool plainText = !probe.openedByName && probe.extension() == ".txt";
    const std::string_view rank =
        probe.name.starts_with(paddlePrefix) ? std::string_view(probe.name).substr(paddlePrefix.size()) : "";
    const bool namedAsLog = isOneOf(probe.extension(), {".log", ".out", ".err"}) || rotationOf(probe.name) > 0 ||
                            allDigits(rank) || isBatchOutput(probe) || isOneOf(probe.name, {"log", "stdout", "stderr"});
    if (!probe.openedByName && !plainText && !namedAsLog && !isPrintedTable(probe)) return nullptr;
    if (plainText && mentionsAny(probe.name, {"readme", "licen", "requirements", "cmakelists", "vocab", "changelog",
                                              "merges", "notes"})) {
        return nullptr;
    }
    if (probe.textHead().empty()) return nullptr;
    // A .txt file is as often a corpus, which may be huge, as a log.
    const bool mayBeProse = plainText && !mentionsAny(probe.name, {"log", "out", "err"});
    return lineReader(std::make_unique<ConsoleParser>(
        ConsoleParser::Options{probe.patterns, mayBeProse, allDigits(rank) ? std::string(rank) : ""}));
}

void placeLogs(const FolderView& folder, std::vector<Placement>& parts) {
    std::ranges::stable_sort(parts, std::greater(), [](const Placement& part) { return rotationOf(part.fileName()); });
    placeSiblingFiles(consoleFormat, folder, parts);
}

}  // namespace

const Format consoleFormat{
    .id = "console",
    .description = "console logs (.log, .out, .err, .txt)",
    .files = {{"*.{log,out,err}", Weight::Log, true},
              {"{*.log.*,workerlog.*}", Weight::Log, false, hasNoNumberAtItsEnd},
              {"*.{o,e}{1,2,3,4,5,6,7,8,9}*", Weight::Log, false, hasNoNumberAtItsEnd},
              {"{log,stdout,stderr}"},
              {"*.txt", Weight::MaybeData, true}},
    .refusal = {"no line with a counter and values", "*"},
    .open = openConsoleLog,
    .place = placeLogs,
    .faults = Format::Faults::IfItHasValues,
};

}  // namespace trialview
