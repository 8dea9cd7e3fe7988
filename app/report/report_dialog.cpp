#include "app/report/report_dialog.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QPushButton>

#include "app/export/output_guard.h"
#include "app/export/progress_bar.h"
#include "app/report/report.h"
#include "app/session/session.h"
#include "app/session/trial_source.h"
#include "app/util/atomic_file.h"
#include "app/util/qt_text.h"
#include "app/views/common/form_dialog.h"
#include "app/views/common/page.h"

namespace trialview {
namespace {

class ReportDialog : public QDialog {
public:
    ReportDialog(QWidget* parent, Session& session, const QString& file) : QDialog(parent) {
        setWindowTitle(tr("Share Report"));
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(420);
        message_->setObjectName("reportMessage");
        message_->setWordWrap(true);
        message_->setText(tr("Writing %1\u2026").arg(file));
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* column = new QVBoxLayout(this);
        for (QWidget* widget : std::initializer_list<QWidget*>{message_, progress_, buttons_})
            column->addWidget(widget);

        const ReportInputs inputs{session.workspace(), session.selection(), session.statistics(),
                                  session.source().trial->diagnostics};
        const auto write = [inputs, path = nativePath(file), listFiles = session.askForFiles(),
                            report = progress_->start()](const std::stop_token& stop) {
            const std::string html = reportOf(inputs, [&](double share) { return report(share, stop); });
            return checkNotAnInput(path, listFiles, stop)
                .and_then([&] { return stop.stop_requested() ? Result<void>() : writeAtomically(path, html); })
                .map([&] { return html.size(); });
        };
        job_.onFailure([this](const std::string& cause) { finish(qt(cause)); });
        job_.run(write, [this, file](const Result<std::size_t>& size) {
            if (!size) return finish(qt(size.error()));
            finish(
                tr("Saved %1 (%2). It opens in any browser, and needs no other file.")
                    .arg(file, locale().formattedDataSize(static_cast<qint64>(*size), 1, QLocale::DataSizeSIFormat)));
            connect(buttons_->addButton(tr("&Open"), QDialogButtonBox::ActionRole), &QPushButton::clicked, this,
                    [file] { QDesktopServices::openUrl(QUrl::fromLocalFile(file)); });
        });
    }

private:
    void finish(const QString& text) {
        progress_->finish();
        message_->setText(text);
        buttons_->setStandardButtons(QDialogButtonBox::Close);
    }

    QLabel* message_ = makePlainLabel();
    JobProgressBar* progress_ = new JobProgressBar;
    QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Cancel);
    LatestJob job_;
};

}  // namespace

void shareReport(QWidget* parent, Session& session) {
    const QString title = QObject::tr("Share Report");
    if (session.selection()->order.empty()) return showMessage(parent, title, QObject::tr("No run is shown."));
    auto* chooser = new QFileDialog(parent, title, "report.html", "*.html");
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix("html");
    QObject::connect(chooser, &QFileDialog::fileSelected, parent,
                     [parent, &session](const QString& file) { (new ReportDialog(parent, session, file))->open(); });
    chooser->open();
}

}  // namespace trialview
