#include "readers/loader/file_reports.h"

#include "readers/loader/kept_points.h"

namespace trialview {
namespace {

/// What the runs have made of a file.
struct FileUse {
    std::size_t runs = 0, settings = 0;
    bool isKept = false;
};

void countSeries(const SourceContent& content, FileReport& report) {
    report.series += content.scalars.size() + content.tensors.size() + content.histograms.size() + content.media.size();
    for (const ScalarTrack& track : content.scalars) report.points += track.points.size();
    for (const auto& track : content.tensors) report.points += track.records->size();
    for (const auto& track : content.histograms) report.points += track.records->size();
    for (const auto& track : content.media) report.points += track.records->size();
}

std::string describeFaults(const std::vector<Diagnostic>& faults) {
    const Diagnostic& first = faults.front();
    return (first.place.empty() ? "" : first.place + ": ") + first.cause +
           (faults.size() > 1 ? fmt::format(" (and {})", counted(faults.size() - 1, "more problem")) : "");
}

bool isDamaged(const SourceContent& content, const FileUse& use) {
    if (content.diagnostics.empty()) return false;
    if (content.format == nullptr || content.makesRun) return true;
    const Format::Faults faults = content.format->faults;
    return faults == Format::Faults::Always || (faults == Format::Faults::IfInARun && use.runs > 0);
}

std::pair<FileState, std::string> verdictOn(const FileReport& report, const FileUse& use, const FormatList& formats) {
    static const SourceContent nothing;
    const SourceContent& content = report.file.content ? *report.file.content : nothing;
    if (isDamaged(content, use)) return {FileState::Damaged, describeFaults(content.diagnostics)};
    if (!content.whyPassedOver.empty()) return {FileState::PassedOver, std::string(content.whyPassedOver)};
    if (use.runs > 1) return {FileState::Read, "holds " + counted(use.runs, "run")};
    if (use.runs == 1) {
        if (report.points > 0 && !use.isKept) return {FileState::Copy, "other files of the run have its points"};
        std::vector<std::string> remarks = content.assumptions;
        if (use.settings > 0) remarks.insert(remarks.begin(), counted(use.settings, "setting"));
        if (use.settings > 0 || report.points > 0) return {FileState::Read, joined(remarks, "; ")};
        if (content.marksEnd) return {FileState::Read, "marks the end of the job"};
        if (content.makesRun || content.details.has_value()) return {FileState::Read, "no values of its own"};
    }
    if (!content.params.empty()) return {FileState::PassedOver, "settings outside a run"};
    if (report.points > 0) return {FileState::PassedOver, "values outside a run"};
    if (report.file.look == FileLook::Empty) return {FileState::PassedOver, "empty"};
    if (report.file.look == FileLook::Binary && !report.file.content) return {FileState::PassedOver, "binary"};
    if (!content.diagnostics.empty()) return {FileState::PassedOver, describeFaults(content.diagnostics)};
    return {FileState::PassedOver,
            std::string(formats.whatWasLacking(fs::path(report.file.shownPath).filename().native()))};
}

std::string_view folderOfReport(const FileReport& report) {
    return std::string_view(report.file.path).substr(0, report.file.path.rfind('/') + 1);
}

/// A file that no run uses is listed with the run of its folder.
void nameRunsOfNeighbours(std::vector<FileReport>& reports, const std::vector<FileUse>& uses) {
    std::unordered_map<std::string_view, std::string> runOfFolder;
    for (std::size_t i = 0; i < reports.size(); ++i) {
        if (uses[i].runs == 0) continue;
        std::string& run = runOfFolder.try_emplace(folderOfReport(reports[i]), reports[i].run).first->second;
        if (run != reports[i].run) run.clear();
    }
    for (std::size_t i = 0; i < reports.size(); ++i) {
        if (uses[i].runs == 0) reports[i].run = runOfFolder[folderOfReport(reports[i])];
    }
}

}  // namespace

std::string_view stateName(FileState state) {
    constexpr std::array<std::string_view, 4> names{"read", "copy", "damaged", "passed-over"};
    return names[static_cast<std::size_t>(state)];
}

std::string FileReport::detail() const {
    if (unreadLines == 0) return cause;
    const UnreadLines& lines = file.content->unreadLines.front();
    const std::string where = lines.exampleLine > 0 ? fmt::format(" line {}", lines.exampleLine) : "";
    return fmt::format("{}{}unread, as{}: {}", cause, cause.empty() ? "" : "; ", where, lines.example);
}

std::vector<FileReport> fileReportsOf(const FileSurvey& survey, const std::stop_token& stop) {
    std::vector<FileReport> reports(survey.files.size());
    std::vector<FileUse> uses(reports.size());
    for (const SurveyedRun& run : survey.runs) {
        if (stop.stop_requested()) return {};
        const std::vector<SurveyedRun::Part> parts = survey.mostExactFirst(run);
        const std::vector<bool> kept = partsWithKeptPoints(*run.run, parts);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            FileReport& report = reports[parts[i].file];
            FileUse& use = uses[parts[i].file];
            if (use.runs == 0 || report.run != run.run->name) report.run = ++use.runs == 1 ? run.run->name : "";
            use.isKept = use.isKept || kept[i];
            use.settings += parts[i].content->params.size();
            countSeries(*parts[i].content, report);
        }
    }
    for (std::size_t i = 0; i < reports.size(); ++i) {
        FileReport& report = reports[i];
        report.file = survey.files[i];
        if (const ContentPtr& content = report.file.content) {
            if (content->format != nullptr) report.format = content->format->id;
            if (uses[i].runs == 0) countSeries(*content, report);
            for (const UnreadLines& lines : content->unreadLines) report.unreadLines += lines.count;
        }
        std::tie(report.state, report.cause) = verdictOn(report, uses[i], *survey.formats);
    }
    nameRunsOfNeighbours(reports, uses);
    return reports;
}

std::string describeUnopened(const EndingCounts& unopened) {
    constexpr std::size_t mostListed = 6;
    std::vector<std::pair<std::string, std::size_t>> endings(unopened.begin(), unopened.end());
    std::ranges::stable_sort(endings, std::greater(), [](const auto& entry) { return entry.second; });
    std::vector<std::string> parts;
    std::size_t total = 0;
    std::size_t unlisted = 0;
    for (const auto& [ending, count] : endings) {
        total += count;
        if (parts.size() < mostListed) {
            parts.push_back(withCommas(count) + " " + (ending.empty() ? "without an ending" : printable(ending)));
        } else {
            unlisted += count;
        }
    }
    if (total == 0) return {};
    if (unlisted > 0) parts.push_back(counted(unlisted, "other"));
    return fmt::format("{} not opened because of {}: {}", counted(total, "file"),
                       total == 1 ? "its name" : "their names", joined(parts, ", "));
}

std::string whyNothingIsReadable(const FileSurvey& survey) {
    struct Kind {
        std::string example;
        std::size_t files = 0, unreadLines = 0;
    };
    constexpr std::size_t mostKinds = 8;
    std::map<std::string, Kind> byCause;
    for (const FileReport& report : fileReportsOf(survey)) {
        const std::string cause = report.state == FileState::Damaged ? "damaged" : report.cause;
        const bool hasRoom = byCause.size() < mostKinds || byCause.contains(cause);
        Kind& kind = byCause.try_emplace(hasRoom ? cause : "other causes", Kind{report.file.shownPath}).first->second;
        ++kind.files;
        kind.unreadLines += report.unreadLines;
    }
    std::string text = "holds nothing readable; looked for " + survey.formats->description();
    for (const auto& [cause, kind] : byCause) {
        text += "\n  " + printable(kind.example);
        if (kind.files > 1) text += " and " + counted(kind.files - 1, "more file");
        text += ": " + printable(cause);
        if (kind.unreadLines > 0)
            text += fmt::format("; {} with numbers that a pattern could read", counted(kind.unreadLines, "line"));
    }
    if (!survey.unopened.empty()) text += "\n  " + describeUnopened(survey.unopened);
    return text;
}

}  // namespace trialview
