#include "app/window/files_panel.h"

#include <QElapsedTimer>
#include <QHeaderView>
#include <QMenu>

#include "app/look/theme.h"
#include "app/util/qt_text.h"
#include "app/views/common/page.h"
#include "app/views/source/pattern_dialog.h"
#include "app/views/source/source_dialog.h"
#include "readers/loader/file_reports.h"

namespace trialview {
namespace {

enum class FileColumn : std::uint8_t { Path, Run, Format, State, Series, Points, Unread, Detail };

TableCell cellOfFile(const FileReport& report, FileColumn column) {
    const auto text = [&](std::string_view value) {
        return TableCell{.text = oneLine(value),
                         .value = {std::nullopt, std::string(value)},
                         .muted = report.state == FileState::PassedOver && report.unreadLines == 0};
    };
    const auto count = [](std::size_t value) {
        return TableCell{value > 0 ? qt(withCommas(value)) : "", {static_cast<double>(value)}};
    };
    const Theme& theme = Theme::current();
    const std::array stateColors{theme.good, theme.accent, theme.alarm, theme.muted};
    switch (column) {
        case FileColumn::Path: return text(report.file.shownPath);
        case FileColumn::Run: return text(report.run);
        case FileColumn::Format: return text(report.format);
        case FileColumn::Series: return count(report.series);
        case FileColumn::Points: return count(report.points);
        case FileColumn::Unread: return count(report.unreadLines);
        case FileColumn::Detail: {
            TableCell cell = text(report.detail());
            cell.toolTip = cell.text;
            if (report.unreadLines > 0 && report.state != FileState::Damaged &&
                report.file.content->assumptions.empty())
                cell.text = oneLine(report.file.content->unreadLines.front().example).simplified();
            return cell;
        }
        case FileColumn::State: break;
    }
    TableCell cell = text(stateName(report.state));
    cell.swatch = stateColors[static_cast<std::size_t>(report.state)];
    return cell;
}

std::string summaryOfFiles(const std::vector<FileReport>& reports, const EndingCounts& unopened) {
    std::string text = counted(reports.size(), "file") + " looked at";
    std::size_t unread = 0;
    for (const FileReport& report : reports) unread += report.unreadLines;
    if (unread > 0) text += " \u00b7 " + counted(unread, "unread line");
    return unopened.empty() ? text : text + " \u00b7 " + describeUnopened(unopened);
}

}  // namespace

FilesPanel::FilesPanel(Session& session) : session_(session), summary_(makePlainLabel()) {
    table_->setObjectName("files");
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->horizontalHeader()->setStretchLastSection(true);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    summary_->setObjectName("filesSummary");
    open_->setObjectName("filesOpen");
    makePattern_->setObjectName("filesPattern");
    makePattern_->setToolTip(tr("Click the numbers of such a line, and name them"));
    auto* row = new QHBoxLayout;
    row->setContentsMargins(6, 4, 4, 4);
    row->setSpacing(6);
    row->addWidget(summary_, 1);
    row->addWidget(open_);
    row->addWidget(makePattern_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(table_);
    column->addLayout(row);

    connect(&session, &Session::sourceChanged, this, [this] {
        isStale_ = true;
        refresh();
    });
    connect(table_, &DataTable::rowsChosen, this, &FilesPanel::showChosen);
    connect(table_, &DataTable::activated, this, &FilesPanel::openChosen);
    connect(open_, &QPushButton::clicked, this, &FilesPanel::openChosen);
    connect(makePattern_, &QPushButton::clicked, this, [this] {
        const SurveyedFile file = chosen()->file;
        const std::vector<UnreadLines>& kinds = file.content->unreadLines;
        if (kinds.size() == 1) return void(openPatternDialog(window(), session_, file, kinds.front().exampleLine));
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const UnreadLines& kind : kinds) {
            const QString example = fontMetrics().elidedText(menuText(kind.example), Qt::ElideRight, 600);
            menu->addAction(
                example + '\t' + qt(counted(kind.count, "line")), this,
                [this, file, line = kind.exampleLine] { openPatternDialog(window(), session_, file, line); });
        }
        menu->popup(makePattern_->mapToGlobal(makePattern_->rect().bottomLeft()));
    });
    gathering_.onFailure([this](const std::string& /*cause*/) { isResting_ = false; });
    showChosen();
}

void FilesPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

void FilesPanel::refresh() {
    if (!isStale_ || isResting_ || !isVisible()) return;
    isStale_ = false;
    isResting_ = true;
    struct Gathered {
        std::vector<FileReport> reports;
        std::string summary;
    };
    QElapsedTimer timer;
    timer.start();
    const auto gather = [files = session_.askForFiles()](const std::stop_token& stop) {
        const FileSurvey survey = files(stop);
        Gathered gathered{fileReportsOf(survey, stop)};
        gathered.summary = summaryOfFiles(gathered.reports, survey.unopened);
        return gathered;
    };
    gathering_.run(gather, [this, timer](Gathered gathered) {
        reports_ = std::make_shared<const std::vector<FileReport>>(std::move(gathered.reports));
        summary_->setText(oneLine(gathered.summary));
        showReports();
        // This costs by all files, so it gets no more than a tenth of the time.
        QTimer::singleShot(std::chrono::milliseconds(std::clamp<qint64>(10 * timer.elapsed(), 200, 10'000)), this,
                           [this] {
                               isResting_ = false;
                               refresh();
                           });
    });
}

void FilesPanel::showReports() {
    const auto cell = [reports = reports_](std::size_t row, std::size_t column) {
        return cellOfFile((*reports)[row], static_cast<FileColumn>(column));
    };
    table_->setContent({{tr("File"), tr("Run"), tr("Format"), tr("State"), tr("Series"), tr("Points"),
                         tr("Unread lines"), tr("Detail")},
                        reports_->size(),
                        cell,
                        [reports = reports_](std::size_t row) { return (*reports)[row].file.path; }});
    // It takes the room that is left, so that a long line does not run off the panel.
    table_->setColumnWidth(static_cast<int>(FileColumn::Detail), 24 * fontMetrics().averageCharWidth());
    const auto unread =
        std::ranges::find_if(*reports_, [](const FileReport& report) { return report.unreadLines > 0; });
    if (chosen() == nullptr && unread != reports_->end()) table_->selectId(unread->file.path);
    showChosen();
}

const FileReport* FilesPanel::chosen() const {
    const std::vector<std::size_t> rows = table_->selectedContentRows();
    return rows.empty() ? nullptr : &(*reports_)[rows.front()];
}

void FilesPanel::showChosen() {
    const FileReport* report = chosen();
    open_->setEnabled(report != nullptr && report->file.look == FileLook::Unremarkable);
    makePattern_->setEnabled(report != nullptr && report->unreadLines > 0 && takesPatterns(report->file));
}

void FilesPanel::openChosen() {
    const FileReport* report = chosen();
    if (report == nullptr) return;
    showSourceFile(window(), session_, report->file,
                   report->unreadLines > 0 ? report->file.content->unreadLines.front().exampleLine : 0);
}

}  // namespace trialview
