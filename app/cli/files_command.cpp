#include "app/cli/commands.h"
#include "readers/loader/file_reports.h"

namespace trialview {

void printFiles(Invocation& invocation) {
    // With nothing readable, the rows are wanted most.
    const bool hasRuns = invocation.load();
    const FileSurvey survey = invocation.files();
    if (survey.files.empty()) return;
    const std::vector<FileReport> reports = fileReportsOf(survey);
    invocation.print(
        {"run", "path", "format", "state", "series", "points", "unread_lines", "detail"}, [&](TableWriter& out) {
            const auto textIfKnown = [&](std::string_view text) { text.empty() ? out.unknown() : out.text(text); };
            for (const FileReport& report : reports) {
                textIfKnown(report.run);
                out.text(report.file.shownPath);
                textIfKnown(report.format);
                out.text(stateName(report.state)).count(report.series).count(report.points).count(report.unreadLines);
                textIfKnown(report.detail());
            }
        });
    if (hasRuns && invocation.options().format == TableStyle::Aligned && !survey.unopened.empty())
        fmt::print("\n{}\n", describeUnopened(survey.unopened));
}

}  // namespace trialview
