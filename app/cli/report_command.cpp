#include "app/cli/run_choices.h"
#include "app/report/report.h"
#include "app/util/atomic_file.h"

namespace trialview {

void writeReport(Invocation& invocation) {
    const Options& options = invocation.options();
    if (!isOneOf(fs::path(options.output).extension().native(), {".html", ".htm"}))
        return invocation.fail(fmt::format("-o: '{}' must end in .html", printable(options.output)),
                               ExitStatus::WrongCall);
    std::optional<ChosenInput> input = loadAndChoose(invocation);
    // A report that silently lacks the runs of a missing path would be worse than none.
    if (!input || invocation.status() != ExitStatus::Done || !invocation.mayWriteOutput()) return;
    if (input->selection->order.empty()) return invocation.fail("no run is chosen");
    for (const std::string& metric : options.metrics) {
        if (!checkMetric(invocation, *input->selection, "--metric", metric)) return;
    }
    if (!options.metrics.empty()) input->workspace.tableMetrics = options.metrics;
    startWithoutDisplay();
    const ReportInputs inputs{input->workspace, input->selection, std::make_shared<StatisticsCache>(),
                              invocation.problems(), options.title};
    if (const Result<void> written = writeAtomically(options.output, reportOf(inputs)); !written)
        invocation.fail(written.error());
}

}  // namespace trialview
