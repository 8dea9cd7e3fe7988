#include "app/export/output_guard.h"

#include "readers/loader/file_reports.h"

namespace trialview {

Result<void> checkNotAnInput(const fs::path& output, const FileLister& listFiles, const std::stop_token& stop) {
    std::error_code error;
    if (!fs::is_regular_file(output, error)) return {};
    const FileSurvey survey = listFiles(stop);
    const auto isOutput = [&](const SurveyedFile& file) {
        return file.content && fs::equivalent(file.path, output, error);
    };
    const auto wasRead = [&](const FileReport& report) {
        return (report.state != FileState::PassedOver || report.points > 0) && isOutput(report.file);
    };
    if (std::ranges::any_of(survey.files, isOutput) && std::ranges::any_of(fileReportsOf(survey), wasRead))
        return failure("{}: it was read as training output, and is not replaced; choose another name", output.string());
    if (stop.stop_requested()) return failure("{}: writing it was cancelled", output.string());
    return {};
}

std::string remarkOnPlace(const fs::path& output, bool isWide, const std::vector<std::string>& sources) {
    if (!isWide && equalsIgnoringCase(output.extension().native(), ".csv")) return {};
    std::error_code error;
    const std::string file = fs::weakly_canonical(fs::absolute(output, error), error);
    const bool isInside = std::ranges::any_of(sources, [&](const std::string& source) {
        const fs::path folder = fs::canonical(source, error);
        return !error && file.starts_with((folder / "").native());
    });
    return isInside
               ? output.string() + ": it lies in an opened folder, and will be read there as a log; move it elsewhere"
               : "";
}

}  // namespace trialview
