#include "app/cli/commands.h"

#include <re2/re2.h>

#include "app/export/output_guard.h"
#include "app/util/ending_signals.h"
#include "app/util/scratch_files.h"
#include "model/runs/other_names.h"
#include "readers/formats/console/log_patterns.h"
#include "readers/storage/location.h"

namespace trialview {
namespace {

void report(std::string_view kind, std::string_view message) {
    std::string lines;
    for (const std::string_view line : split(message, '\n')) lines += printable(line) + "\n";
    std::fputs(fmt::format("trialview: {}{}", kind, lines).c_str(), stderr);
}

void showSyncProgress(SyncProgress progress) {
    if (::isatty(STDERR_FILENO) == 0) return;
    std::fputs(
        fmt::format("fetched {} of {} MB\x1b[K\r", progress.doneBytes / 1'000'000, progress.totalBytes / 1'000'000)
            .c_str(),
        stderr);
}

}  // namespace

void Invocation::fail(std::string_view message, ExitStatus status) {
    if (!message.empty()) report("", message);
    if (status_ == ExitStatus::Done) status_ = status;
}

void Invocation::warn(std::string_view message) { report("warning: ", printable(message)); }

void Invocation::say(std::string_view sentence) { std::fputs((printable(sentence) + "\n").c_str(), stdout); }

void Invocation::remark(std::string_view sentence) { report("note: ", printable(sentence)); }

bool Invocation::load(const std::vector<std::string>& paths, const std::vector<std::string>& patterns,
                      bool checkpoints) {
    // `value` takes a run's and a tensor's exact names.
    const auto compile = [&](const std::optional<std::string>& text,
                             std::string_view flag) -> std::shared_ptr<const RE2> {
        if (!text || options_.command == "value") return nullptr;
        auto pattern = std::make_shared<const RE2>(*text, RE2::Quiet);
        if (!pattern->ok()) fail(fmt::format("{}: {}", flag, pattern->error()), ExitStatus::WrongCall);
        return pattern;
    };
    const auto runPattern = compile(options_.run, "--run");
    namePattern_ = compile(options_.name, "--name");
    const auto logPatterns = LogPatterns::compile(patterns);
    if (!logPatterns) fail(logPatterns.error(), ExitStatus::WrongCall);
    if (status_ != ExitStatus::Done) return false;

    std::vector<StoragePtr> opened;
    std::vector<Diagnostic> diagnostics;
    for (const std::string& path : paths) {
        const StoragePtr storage = openStorage(path, builtInFormats().filter());
        const SyncScope scope = checkpoints ? SyncScope::WithCheckpoints : SyncScope::Logs;
        const Result<void> fetched = storage->fetch({scope, showSyncProgress}, diagnostics);
        if (fetched) {
            opened.push_back(storage);
        } else {
            fail(fmt::format("{}: {}", path, fetched.error()));
        }
    }
    loader_.emplace(opened, LoaderOptions{.patterns = patterns.empty() ? nullptr : *logPatterns}).advance({}, {});
    const Trial trial = loader_->trial();
    diagnostics.insert(diagnostics.end(), trial.diagnostics.begin(), trial.diagnostics.end());
    for (const Diagnostic& diagnostic : diagnostics) warn(diagnostic.text());
    for (const Diagnostic& failure : trial.failures) fail(printable(failure.file) + ": " + failure.cause);
    std::ranges::copy_if(trial.runs, std::back_inserter(runs_),
                         [&](const RunPtr& run) { return !runPattern || RE2::PartialMatch(run->name, *runPattern); });
    return !trial.runs.empty();
}

bool Invocation::mayWriteOutput() {
    Result<void> allowed =
        checkNotAnInput(options_.output, [this](const std::stop_token& /*stop*/) { return files(); });
    if (!allowed) fail(allowed.error());
    return allowed.has_value();
}

bool Invocation::wants(const SeriesId& id) const {
    if (options_.mode && id.mode != options_.mode) return false;
    if (!namePattern_ || RE2::PartialMatch(id.name, *namePattern_)) return true;
    const std::string otherName = otherNameOf(id);
    return !otherName.empty() && RE2::PartialMatch(otherName, *namePattern_);
}

void Invocation::print(const std::vector<std::string>& columns, const std::function<void(TableWriter&)>& rows) {
    TableWriter::write(options_.format, columns, rows,
                       [](std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stdout); });
    print("");
}

void Invocation::print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail("cannot write the output: " + systemError());
}

ExitStatus run(Invocation& invocation) {
    const std::map<std::string_view, void (*)(Invocation&)> commands{
        {"runs", printRuns},       {"summary", printSummary},       {"scalars", printScalars},
        {"tensors", printTensors}, {"histograms", printHistograms}, {"collections", printCollections},
        {"params", printParams},   {"epochs", printEpochs},         {"value", writeValue},
        {"check", printFindings},  {"explain", printExplanations},  {"diff", printDiff},
        {"changes", printChanges}, {"compare", printComparison},    {"export", writeExport},
        {"report", writeReport},   {"files", printFiles},           {"", openWindow},
    };
    handleEndingSignals(endBySignal);
    try {
        commands.at(invocation.options().command)(invocation);
    } catch (const std::bad_alloc&) {
        invocation.fail("there is not enough memory");
    } catch (const std::system_error& error) {
        invocation.fail(error.what());
    }
    return invocation.status();
}

}  // namespace trialview
