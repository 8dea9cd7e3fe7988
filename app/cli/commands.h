#pragma once

#include "app/cli/options.h"
#include "app/export/table_writer.h"
#include "readers/loader/trial_loader.h"

namespace re2 {
class RE2;
}

namespace trialview {

/// One run of a command: its options, its input, and its way to report.
class Invocation {
public:
    explicit Invocation(Options options) : options_(std::move(options)) {}

    const Options& options() const { return options_; }
    ExitStatus status() const { return status_; }

    /// Prints the message, and makes `status` the exit status unless an earlier failure has set one.
    void fail(std::string_view message, ExitStatus status = ExitStatus::Failed);
    static void warn(std::string_view message);

    /// Reads the paths and reports what is wrong with them. False if there is nothing to go on with.
    bool load(const std::vector<std::string>& paths, const std::vector<std::string>& patterns, bool checkpoints);
    bool load() { return load(options_.paths, options_.patterns, options_.checkpoints); }

    /// Empty if `load` was stopped by a wrong call.
    FileSurvey files() { return loader_ ? loader_->files() : FileSurvey{}; }
    /// False, and a failure, if `--output` is one of those files.
    bool mayWriteOutput();
    /// Those that `--run` lets through.
    const std::vector<RunPtr>& runs() const { return runs_; }
    /// Also those that it does not.
    std::vector<RunPtr> allRuns() { return loader_ ? loader_->trial().runs : std::vector<RunPtr>(); }
    std::vector<Diagnostic> problems() { return loader_ ? loader_->trial().diagnostics : std::vector<Diagnostic>(); }
    /// Whether `--name` and `--mode` let the series through.
    bool wants(const SeriesId& id) const;

    /// A line above a table that is for reading.
    static void say(std::string_view sentence);
    /// On standard error, for what a script does not expect among the rows.
    static void remark(std::string_view sentence);
    void print(std::string_view text);
    void print(const std::vector<std::string>& columns, const std::function<void(TableWriter&)>& rows);

private:
    Options options_;
    ExitStatus status_ = ExitStatus::Done;
    std::optional<TrialLoader> loader_;
    std::vector<RunPtr> runs_;
    std::shared_ptr<const re2::RE2> namePattern_;
};

ExitStatus run(Invocation& invocation);

void printRuns(Invocation& invocation);
void printSummary(Invocation& invocation);
void printScalars(Invocation& invocation);
void printTensors(Invocation& invocation);
void printHistograms(Invocation& invocation);
void printCollections(Invocation& invocation);
void printParams(Invocation& invocation);
void printEpochs(Invocation& invocation);
void printFiles(Invocation& invocation);
void printFindings(Invocation& invocation);
void printExplanations(Invocation& invocation);
void printDiff(Invocation& invocation);
void printChanges(Invocation& invocation);
void printComparison(Invocation& invocation);
void writeValue(Invocation& invocation);
void writeExport(Invocation& invocation);
void writeReport(Invocation& invocation);
void openWindow(Invocation& invocation);

/// Only the window and the export of a figure pay for this.
void startApplication();
void startWithoutDisplay();

}  // namespace trialview
