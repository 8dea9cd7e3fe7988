#include "app/window/main_window.h"

#include <QApplication>
#include <QDropEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStatusBar>

#include "app/look/icons.h"
#include "app/session/trial_source.h"
#include "app/util/qt_text.h"
#include "app/views/charts/charts_page.h"
#include "app/views/common/chart_dialogs.h"
#include "app/views/common/form_dialog.h"
#include "app/views/common/read_progress.h"
#include "app/views/histograms/histograms_page.h"
#include "app/views/media/media_page.h"
#include "app/window/banner.h"
#include "app/window/command_palette.h"
#include "app/window/file_actions.h"
#include "app/window/files_panel.h"
#include "app/window/load_status.h"
#include "app/window/login_dialog.h"
#include "app/window/names_panel.h"
#include "app/window/notification.h"
#include "app/window/page_tabs.h"
#include "app/window/report_panels.h"
#include "app/window/runs_panel.h"
#include "app/window/settings_dialogs.h"
#include "app/window/shortcut_priority.h"
#include "app/window/welcome_page.h"
#include "readers/storage/remote_storage.h"

namespace trialview {
namespace {

/// Half a hint is worse than none.
class HintLabel : public QLabel {
protected:
    void paintEvent(QPaintEvent* event) override {
        if (width() >= sizeHint().width()) QLabel::paintEvent(event);
    }
};

QString linesOfProblem(const Diagnostic& problem) {
    const std::vector<std::string_view> causes = split(problem.cause, '\n');
    QStringList lines{oneLine(Diagnostic{problem.file, problem.place, ""}.text())};
    for (std::size_t i = 0; i < causes.size(); ++i) {
        if (i > 0) lines.append(i == 1 ? "\n" : "");
        lines.back() += oneLine(trimmed(causes[i]));
    }
    return lines.join('\n');
}

}  // namespace

MainWindow::MainWindow(const StoredSettings& settings) : preferences_(settings) {
    applyTheme(Theme::of(preferences_.dark()));
    setWindowIcon(QIcon(":/icon.svg"));
    setAcceptDrops(true);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    // The title bar needs room too, or the status bar lands below a small screen.
    resize(QSize(1280, 800).boundedTo(screen()->availableSize() - QSize(8, 40)));
    files_ = new FileActions(*this, *menuBar()->addMenu(tr("&File")),
                             [this] { return pages_->currentPage().exportRequest(); });
    welcome_ = new WelcomePage(files_->waysToOpen());
    connect(welcome_, &WelcomePage::recentChosen, this, [this](const std::string& source) { openSources({source}); });
    pages_ = new PageTabs(session_);
    center_->addWidget(welcome_);
    center_->addWidget(pages_);
    banner_ = new Banner(session_);
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(center_, 1);
    statusBar()->setSizeGripEnabled(false);
    new ShortcutPriority(*this);
    statusBar()->addWidget(new LoadStatus(session_));
    auto* checking = new ReadProgress(tr("%1 of tensors not checked"), tr("Check All"),
                                      [this] { return session_.health().budget(); });
    checking->setObjectName("tensorChecks");
    connect(checking, &ReadProgress::allAsked, &session_.health(), &HealthMonitor::checkTensorsAgain);
    statusBar()->addWidget(checking);
    checking->hide();
    addPages();
    addEditMenu();
    QMenu& viewMenu = *menuBar()->addMenu(tr("&View"));
    addMenus(viewMenu);
    addPanels(viewMenu);

    connect(&session_, &Session::sourceChanged, this, &MainWindow::showState);
    LoginDialog::answerFor(session_, this);
    connect(&session_, &Session::selectionChanged, this, &MainWindow::showState);
    connect(&session_.health(), &HealthMonitor::alarm, this, [this](const QString& title, const QString& text) {
        notifyDesktop(title, text);
        QApplication::alert(this);
    });
    connect(keeper_, &WorkspaceKeeper::fileChanged, this, &MainWindow::showTitle);
    connect(&session_, &Session::opened, this, &MainWindow::showTitle);
    showTitle();
    showState();
}

// The views refer to the session, so they go first.
MainWindow::~MainWindow() {
    session_.disconnect();
    delete centralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::addPages() {
    DashboardActions* dashboards = &findChild<ChartsPage*>()->dashboardActions();
    connect(dashboards, &DashboardActions::storedDashboardsWanted, this, [this, dashboards] {
        keeper_->listDashboards(
            [dashboards](const std::vector<StoredDashboard>& stored) { dashboards->offer(stored); });
    });
    connect(dashboards, &DashboardActions::chartAdded, pages_, [this] { pages_->setCurrentIndex(0); });
    auto* hint = new HintLabel;
    hint->setEnabled(false);
    hint->setMinimumWidth(1);
    hint->setContentsMargins(0, 0, 8, 0);
    statusBar()->addPermanentWidget(hint);
    const auto showHint = [this, hint] {
        hint->setText(center_->currentWidget() == pages_ ? pages_->hint() : QString());
    };
    connect(pages_, &QTabWidget::currentChanged, hint, showHint);
    connect(center_, &QStackedWidget::currentChanged, hint, showHint);
}

void MainWindow::addEditMenu() {
    QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
    QAction* undo = menu.addAction(tr("&Undo"), tr("Ctrl+Z"), &session_, &Session::undo);
    QAction* redo = menu.addAction(tr("&Redo"), &session_, &Session::redo);
    redo->setShortcuts({tr("Ctrl+Shift+Z"), tr("Ctrl+Y")});
    const auto showHistory = [this, undo, redo] {
        const History& history = session_.history();
        undo->setEnabled(!history.undoName().isEmpty());
        undo->setText(tr("&Undo %1").arg(history.undoName()).trimmed());
        redo->setEnabled(!history.redoName().isEmpty());
        redo->setText(tr("&Redo %1").arg(history.redoName()).trimmed());
    };
    connect(&session_, &Session::historyChanged, this, showHistory);
    showHistory();
    menu.addSeparator();
    QAction* commands = menu.addAction(themedIcon("search"), tr("&Find Anything\u2026"), tr("Ctrl+K"), this, [this] {
        auto* finder = new CommandPalette(*this, session_);
        connect(finder, &CommandPalette::namePicked, pages_, &PageTabs::showPageFor);
        finder->show();
    });
    commands->setIconText(tr("Ctrl+K"));
    commands->setToolTip(tr("Find an action, a run or a name"));
    auto* button = new QToolButton;
    button->setDefaultAction(commands);
    button->setAutoRaise(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    menuBar()->setCornerWidget(button);
}

QDockWidget* MainWindow::addDock(const QString& title, QWidget* content, Qt::DockWidgetArea area, QMenu& viewMenu) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(title + "Dock");
    dock->setWidget(content);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    addDockWidget(area, dock);
    viewMenu.addAction(dock->toggleViewAction());
    return dock;
}

/// A report stays closed, with its count on a button in the status bar.
template <class Panel>
QDockWidget* MainWindow::addReport(const QString& title, const QString& noun, QMenu& viewMenu) {
    auto* panel = new Panel(session_);
    QDockWidget* dock = addDock(title, panel, Qt::BottomDockWidgetArea, viewMenu);
    auto* button = new QToolButton;
    button->setObjectName(title + "Button");
    button->setAutoRaise(true);
    button->hide();
    statusBar()->addPermanentWidget(button);
    connect(button, &QToolButton::clicked, dock, [this, dock] {
        dock->setVisible(dock->visibleRegion().isEmpty());
        dock->raise();
        resizeDocks({dock}, {170}, Qt::Vertical);
    });
    connect(panel, &Panel::countChanged, button, [button, noun](std::size_t count) {
        button->setText("\u26a0 " + qt(counted(count, noun.toStdString())));
        button->setVisible(count > 0);
    });
    dock->hide();
    return dock;
}

QDockWidget* MainWindow::addFilesPanel(QMenu& viewMenu) {
    QDockWidget* dock = addDock(tr("Files"), new FilesPanel(session_), Qt::BottomDockWidgetArea, viewMenu);
    auto* button = new QToolButton;
    button->setObjectName("FilesButton");
    button->setAutoRaise(true);
    button->setText(tr("Files"));
    button->setToolTip(tr("What each file gave, or why it was passed over"));
    button->hide();
    statusBar()->addPermanentWidget(button);
    connect(button, &QToolButton::clicked, dock, [this, dock] {
        dock->setVisible(dock->visibleRegion().isEmpty());
        dock->raise();
        resizeDocks({dock}, {250}, Qt::Vertical);
    });
    connect(&session_, &Session::sourceChanged, button,
            [this, button] { button->setVisible(!session_.workspace().sources.empty()); });
    dock->hide();
    return dock;
}

void MainWindow::addPanels(QMenu& viewMenu) {
    auto* runs = new RunsPanel(session_);
    auto* names = new NamesPanel(session_);
    sidePanels_ = {addDock(tr("Runs"), runs, Qt::LeftDockWidgetArea, viewMenu),
                   addDock(tr("Names"), names, Qt::LeftDockWidgetArea, viewMenu)};
    QDockWidget* findings = addReport<FindingsPanel>(tr("Findings"), "finding", viewMenu);
    tabifyDockWidget(findings, addReport<ProblemsPanel>(tr("Problems"), "problem", viewMenu));
    tabifyDockWidget(findings, addFilesPanel(viewMenu));
    connect(names, &NamesPanel::picked, pages_, &PageTabs::showPageFor);
    viewMenu.addSeparator();
    viewMenu.addAction(tr("&Search Names"), QKeySequence::Find, this, [this, names] {
        sidePanels_[1]->show();
        names->focusSearch();
    });
    viewMenu.addAction(tr("&Filter Runs"), tr("Ctrl+Shift+F"), this, [this, runs] {
        sidePanels_[0]->show();
        runs->focusFilter();
    });
}

void MainWindow::addMenus(QMenu& viewMenu) {
    for (int i = 0; i < pages_->count(); ++i)
        viewMenu.addAction(pages_->tabText(i), tr("Ctrl+%1").arg(i + 1), this,
                           [this, i] { pages_->setCurrentIndex(i); });
    viewMenu.addSeparator();
    viewMenu.addAction(tr("Reset &Zoom"), tr("Ctrl+0"), this, [this] { pages_->currentPage().resetZoom(); });
    QAction* dark = viewMenu.addAction(tr("&Dark Theme"), tr("Ctrl+D"), this, [this](bool on) {
        preferences_.setDark(on);
        applyTheme(Theme::of(on));
    });
    dark->setCheckable(true);
    dark->setChecked(preferences_.dark());
    viewMenu.addSeparator();

    QMenu& dataMenu = *menuBar()->addMenu(tr("&Data"));
    dataMenu.addAction(tr("&Reload Now"), QKeySequence::Refresh, &session_, &Session::reloadNow);
    QAction* pause = dataMenu.addAction(tr("&Pause Watching"), tr("Ctrl+P"), &session_, &Session::setPaused);
    QAction* checkpoints = dataMenu.addAction(tr("Fetch Remote &Checkpoints"), this, [this](bool on) {
        session_.change([&](Workspace& w) { w.checkpoints = on; });
    });
    for (QAction* action : {pause, checkpoints}) action->setCheckable(true);
    connect(&session_, &Session::sourceChanged, this, [=, this] {
        pause->setChecked(session_.paused());
        checkpoints->setChecked(session_.workspace().checkpoints);
    });
    checkpoints->setEnabled(false);
    connect(&session_, &Session::workspaceChanged, this,
            [this, checkpoints, asked = std::vector<std::string>()]() mutable {
                if (asked == session_.workspace().sources) return;
                asked = session_.workspace().sources;
                fileJobs_.run([asked] { return std::ranges::any_of(asked, isRemoteLocation); },
                              [checkpoints](bool remote) { checkpoints->setEnabled(remote); });
            });
    dataMenu.addSeparator();
    dataMenu.addAction(tr("&Derived Metrics\u2026"), this, [this] { openDerivedDialog(this, session_); });
    dataMenu.addAction(tr("&Log Patterns\u2026"), this, [this] { openPatternsDialog(this, session_); });
    dataMenu.addAction(tr("&Health Rules\u2026"), this, [this] { openThresholdsDialog(this, session_); });

    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About trialview"), this, [this] {
        showMessage(this, tr("About trialview"),
                    tr("trialview %1\nA viewer for machine-learning training runs.\n\nFree software under the GNU GPL, "
                       "version 3 or later.")
                        .arg(TRIALVIEW_VERSION));
    });
}

void MainWindow::warn(const QString& text) { banner_->tell(text); }

void MainWindow::showTitle() {
    const std::string opened = keeper_->file().empty() ? joined(session_.workspace().sources, ", ") : keeper_->file();
    setWindowTitle(opened.empty()
                       ? "trialview"
                       : oneLine(opened) + (keeper_->hasUnsavedEdits() ? tr(" (edited)") : "") + " \u2014 trialview");
}

void MainWindow::showState() {
    const SourceState& source = session_.source();
    const std::vector<std::string>& sources = session_.workspace().sources;
    const bool loading = !source.progress.complete || source.fetching;
    const bool hasRuns = !source.trial->runs.empty() || (loading && !source.fetching && !session_.paused());
    // Panels that the user has closed stay closed; on the welcome page there is nothing for them to list.
    if (hasRuns != (center_->currentWidget() == pages_) || !isVisible()) {
        for (QDockWidget* panel : sidePanels_) {
            if (!hasRuns && center_->currentWidget() == pages_) panel->setProperty("closed", panel->isHidden());
            panel->setVisible(hasRuns && !panel->property("closed").toBool());
        }
        center_->setCurrentWidget(hasRuns ? static_cast<QWidget*>(pages_) : welcome_);
        if (hasRuns && session_.viewSetting("docks").empty()) resizeDocks({sidePanels_[0]}, {270}, Qt::Horizontal);
        if (!hasRuns) welcome_->setRecent(preferences_.recent());
    }
    QStringList causes;
    for (const auto* list : {&source.fetchProblems, &source.trial->failures, &source.trial->diagnostics}) {
        for (const Diagnostic& problem : *list) {
            if (causes.size() < 4 && (!source.fetchFailed || list == &source.fetchProblems))
                causes.append(linesOfProblem(problem));
        }
    }
    if (sources.empty()) {
        welcome_->setState({}, {});
    } else if (loading) {
        welcome_->setState(session_.paused() ? tr("Stopped") : tr("Fetching\u2026"), oneLine(joined(sources, ", ")));
    } else {
        welcome_->setState(tr("Nothing to show yet"),
                           causes.join("\n\n") + tr("\n\nRuns appear here as soon as they are written. For a log in a "
                                                    "format of your own, open it under Files and click its numbers."));
    }
    // A folder of checkpoints has no scalars: begin with what it has.
    const Catalog& catalog = *session_.catalog();
    if (!loading && !catalog.empty() && std::exchange(choosePage_, false) &&
        std::ranges::none_of(catalog, &CatalogEntry::scalar)) {
        pages_->setCurrentWidget(catalog.front().media ? static_cast<Page*>(findChild<MediaPage*>())
                                                       : findChild<HistogramsPage*>());
    }
}

Workspace MainWindow::workspace() {
    if (center_->currentWidget() == pages_) session_.setViewSetting("docks", saveState().toBase64().toStdString());
    session_.setViewSetting("geometry", saveGeometry().toBase64().toStdString());
    session_.setViewSetting("page", std::to_string(pages_->currentIndex()));
    return session_.workspace();
}

void MainWindow::open(Workspace workspace) {
    for (const std::string& source : workspace.sources) preferences_.addRecent(source);
    session_.open(std::move(workspace));
    const auto stored = [this](const std::string& key) {
        return QByteArray::fromBase64(QByteArray::fromStdString(session_.viewSetting(key)));
    };
    if (!isVisible()) restoreGeometry(stored("geometry"));
    if (center_->currentWidget() == pages_ && restoreState(stored("docks"))) {
        for (QDockWidget* panel : sidePanels_) panel->setProperty("closed", panel->isHidden());
    }
    pages_->setCurrentIndex(static_cast<int>(parseInteger(session_.viewSetting("page")).value_or(0) % pages_->count()));
    choosePage_ = session_.viewSetting("page").empty();
}

void MainWindow::customEvent(QEvent* event) {
    if (event->type() == ExportEvent::kind) openExportDialog(this, session_, static_cast<ExportEvent*>(event)->request);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    keeper_->keepNow();
    event->setAccepted(files_->mayClose());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile));
}

void MainWindow::dropEvent(QDropEvent* event) {
    std::vector<std::string> paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (url.isLocalFile())
            paths.push_back(QByteArray::fromPercentEncoding(url.path(QUrl::FullyEncoded).toUtf8()).toStdString());
    }
    openSources(paths, !session_.source().trial->runs.empty());
}

}  // namespace trialview
