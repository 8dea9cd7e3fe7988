#include "app/window/file_actions.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QMessageBox>

#include "app/report/report_dialog.h"
#include "app/util/qt_text.h"
#include "app/views/common/form_dialog.h"
#include "app/window/figures_menu.h"
#include "app/window/main_window.h"

namespace trialview {
namespace {

/// By its spelling alone, since this is asked at every key. Opening it tells a local path with a colon apart.
bool looksRemote(std::string_view location) {
    return location.find(':') < location.find('/') && !location.starts_with('-');
}

}  // namespace

FileActions::FileActions(MainWindow& window, QMenu& menu, const std::function<ExportRequest()>& exportRequest)
    : QObject(&window), window_(window) {
    const auto opening = [this](const QString& title, QFileDialog::FileMode mode, bool added) {
        return [=, this] {
            choose(title, mode, {}, [this, added](const std::string& path) {
                window_.openSources({path}, added);
            })->open();
        };
    };
    waysToOpen_.append(menu.addAction(tr("&Open Folder\u2026"), QKeySequence::Open, this,
                                      opening(tr("Open Folder"), QFileDialog::Directory, false)));
    menu.addAction(tr("&Add Folder\u2026"), tr("Ctrl+Shift+O"), this,
                   opening(tr("Add Folder"), QFileDialog::Directory, true));
    waysToOpen_.append(menu.addAction(tr("Open &File or Archive\u2026"), this,
                                      opening(tr("Open File or Archive"), QFileDialog::ExistingFile, false)));
    waysToOpen_.append(menu.addAction(tr("Open Re&mote\u2026"), this, &FileActions::askForRemote));
    waysToOpen_.append(menu.addAction(tr("Open the &Demo"), this, [this] { window_.keeper().openDemo(); }));
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    QMenu* close = menu.addMenu(tr("&Close"));
    connect(&menu, &QMenu::aboutToShow, this, [this, recent, close] {
        recent->clear();
        close->clear();
        for (const std::string& source : window_.preferences().recent())
            recent->addAction(menuText(source), this, [this, source] { window_.openSources({source}); });
        for (const std::string& source : window_.session().workspace().sources) {
            close->addAction(menuText(source), this, [this, source] {
                window_.session().change([&](Workspace& workspace) { std::erase(workspace.sources, source); });
            });
        }
        for (QMenu* list : {recent, close}) list->setEnabled(!list->isEmpty());
    });
    menu.addSeparator();
    menu.addAction(tr("Open &Workspace\u2026"), this, [this] {
        choose(tr("Open Workspace"), QFileDialog::ExistingFile, tr("Workspaces (*.trialview)"),
               [this](const std::string& file) { window_.keeper().openFile(file); })
            ->open();
    });
    menu.addAction(tr("&Save Workspace"), QKeySequence::Save, this, [this] {
        window_.keeper().file().empty() ? saveWorkspaceAs() : window_.keeper().saveAs(window_.keeper().file());
    });
    menu.addAction(tr("Save Wor&kspace As\u2026"), tr("Ctrl+Shift+S"), this, &FileActions::saveWorkspaceAs);
    menu.addSeparator();
    menu.addAction(tr("&Export\u2026"), tr("Ctrl+E"), this, [this, exportRequest] {
        ExportRequest request = exportRequest();
        request.tiles.empty()
            ? showMessage(&window_, tr("Export"),
                          tr("This tab has no charts to export. Its Copy button takes a table to the clipboard."))
            : openExportDialog(&window_, window_.session(), std::move(request));
    });
    menu.addMenu(new FiguresMenu(&window, window.session()));
    menu.addAction(tr("Share Re&port\u2026"), this, [this] { shareReport(&window_, window_.session()); });
    menu.addSeparator();
    menu.addAction(tr("&Quit"), tr("Ctrl+Q"), &window, &QWidget::close);
}

QFileDialog* FileActions::choose(const QString& title, QFileDialog::FileMode mode, const QString& filter,
                                 const std::function<void(const std::string&)>& use) {
    auto* chooser = new QFileDialog(&window_, title, {}, filter);
    chooser->setAttribute(Qt::WA_DeleteOnClose);
    chooser->setFileMode(mode);
    connect(chooser, &QFileDialog::fileSelected, this, [use](const QString& path) { use(nativePath(path)); });
    return chooser;
}

void FileActions::askForRemote() {
    auto* dialog =
        new FormDialog(&window_, tr("Open Remote"),
                       tr("The logs are copied into a local cache and kept up to date. A host is reached by "
                          "your ssh; S3 and other storage by rclone, with its configuration or the AWS environment."));
    auto* location = new QLineEdit;
    auto* added = new QCheckBox(tr("&Add to what is open"));
    location->setPlaceholderText(tr("s3://bucket/prefix, host:path or remote:path"));
    added->setEnabled(!window_.session().workspace().sources.empty());
    dialog->form().addRow(tr("&Location"), location);
    dialog->form().addRow("", added);
    connect(location, &QLineEdit::textChanged, dialog, &FormDialog::recheck);
    const auto text = [location] { return location->text().trimmed().toStdString(); };
    dialog->show([text] { return looksRemote(text()) ? "" : " "; },
                 [this, text, added] { window_.openSources({text()}, added->isChecked()); });
}

void FileActions::saveWorkspaceAs() {
    QFileDialog* chooser = choose(tr("Save Workspace"), QFileDialog::AnyFile, tr("Workspaces (*.trialview)"),
                                  [this](const std::string& file) { window_.keeper().saveAs(file); });
    chooser->setAcceptMode(QFileDialog::AcceptSave);
    chooser->setDefaultSuffix("trialview");
    const std::string& file = window_.keeper().file();
    chooser->selectFile(file.empty() ? "runs.trialview" : QFile::decodeName(file.c_str()));
    chooser->open();
}

bool FileActions::mayClose() {
    WorkspaceKeeper& keeper = window_.keeper();
    if (!keeper.hasUnsavedEdits()) return true;
    auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Save the Workspace?"),
                                tr("%1 has changes that are not saved in it.").arg(oneLine(keeper.file())),
                                QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    connect(box, &QDialog::finished, this, [this, &keeper](int answer) {
        if (answer == QMessageBox::Save) keeper.saveAs(keeper.file(), [this] { window_.close(); });
        if (answer != QMessageBox::Discard) return;
        keeper.discardEdits();
        window_.close();
    });
    box->open();
    return false;
}

}  // namespace trialview
