#include "app/window/runs_panel.h"

#include <QFormLayout>
#include <QHeaderView>
#include <QMenu>

#include "app/look/icons.h"
#include "app/util/qt_text.h"
#include "app/views/common/run_actions.h"
#include "model/compare/run_table.h"
#include "readers/storage/input_file.h"

namespace trialview {
namespace {

double roundedSilence(double seconds) {
    constexpr double minute = 60;
    constexpr double day = 86400;
    if (seconds < 2 * minute) return std::round(seconds);
    const double unit = seconds < day ? minute : day;
    return std::round(seconds / unit) * unit;
}

Qt::CheckState checkStateOf(std::size_t checked, std::size_t all) {
    if (checked == all) return Qt::Checked;
    return checked == 0 ? Qt::Unchecked : Qt::PartiallyChecked;
}

QString runToolTip(const ChosenRun& run, const SelectionContext& context, const HealthMonitor::Findings& findings) {
    QStringList lines{oneLine(run.run->folder), QObject::tr("Read from: %1").arg(qt(joined(run.run->formats, ", ")))};
    const double silence = std::max(0.0, currentTime() - lastActivityOf(*run.run, context));
    const double rounded = roundedSilence(silence);
    lines.append(run.run->finished
                     ? QObject::tr("Finished")
                     : QObject::tr("Last wrote %1 ago, and has not marked its end").arg(qt(durationText(rounded))));
    if (run.endedInNan) lines.append(QObject::tr("Its loss ended in NaN or infinity, so it ranks last"));
    if (!run.note.tags.empty()) lines.append(QObject::tr("Tags: %1").arg(oneLine(joined(run.note.tags, ", "))));
    if (!run.note.note.empty()) lines.append(oneLine(run.note.note));
    const auto found = findings.find(run.id());
    for (const Finding& finding : found != findings.end() ? *found->second : std::vector<Finding>())
        lines.append(qt(fmt::format("{}: {}", severityName(finding.severity), factsOf(finding.rule).name)));
    return lines.join('\n');
}

void repaintRowInSight(DataTable& list, const RunId& run) {
    const DataTableModel& table = list.table();
    for (int row = std::max(0, list.rowAt(0)); row < table.rowCount(); ++row) {
        const int top = list.rowViewportPosition(row);
        if (top >= list.viewport()->height()) return;
        if (table.content().id(table.contentRow(row)) == run.text())
            return list.viewport()->update(0, top, list.viewport()->width(), list.rowHeight(row));
    }
}

}  // namespace

RunsPanel::RunsPanel(Session& session)
    : session_(session),
      filter_(new ExpressionEdit(session)),
      sortBy_(new ExpressionEdit(session)),
      showOptions_(new QToolButton) {
    filter_->setObjectName("runFilter");
    filter_->setPlaceholderText(tr("lr < 0.1 and best(acc) > 0.9"));
    problem_->setObjectName("runProblem");
    problem_->setContentsMargins(2, 0, 2, 0);
    filter_->addAction(themedIcon("filter"), QLineEdit::LeadingPosition);
    showOptions_->setText(tr("Top, colour"));
    showOptions_->setIcon(themedIcon("options"));
    showOptions_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    showOptions_->setAutoRaise(true);
    showOptions_->setToolTip(tr("Keep the top runs, colour or label them by a param, or find params in their names"));
    showOptions_->setObjectName("runOptions");
    showOptions_->setCheckable(true);

    list_->setObjectName("runs");
    list_->setFrameShape(QFrame::StyledPanel);
    list_->horizontalHeader()->hide();
    list_->setAlternatingRowColors(false);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setContextMenuPolicy(Qt::CustomContextMenu);
    QWidget* options = makeOptions();
    auto* row = new QHBoxLayout;
    row->addWidget(all_, 1);
    row->addWidget(showOptions_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(8, 0, 0, 0);
    column->setSpacing(6);
    auto* grouping = new QFormLayout;
    grouping->addRow(tr("Group by"), groupBy_);
    grouping->addRow(overSeeds_);
    overSeeds_->setObjectName("overSeeds");
    overSeeds_->setToolTip(tr("Group the runs that differ only in their seed"));
    column->addWidget(filter_);
    column->addLayout(grouping);
    column->addWidget(problem_);
    column->addLayout(row);
    column->addWidget(options);
    column->addWidget(list_, 1);

    typing_.setSingleShot(true);
    typing_.setInterval(250);
    connect(&typing_, &QTimer::timeout, this, &RunsPanel::applyChoices);
    for (QLineEdit* field : std::initializer_list<QLineEdit*>{filter_, sortBy_, folderPattern_, groupBy_->lineEdit()}) {
        connect(field, &QLineEdit::textEdited, &typing_, qOverload<>(&QTimer::start));
        connect(field, &QLineEdit::returnPressed, this, &RunsPanel::applyChoices);
    }
    for (QComboBox* box : {groupBy_, colorBy_, labelBy_})
        connect(box, &QComboBox::activated, this, &RunsPanel::applyChoices);
    connect(overSeeds_, &QCheckBox::clicked, this, [this](bool on) {
        if (on) groupBy_->setEditText({});
        applyChoices();
    });
    connect(top_, &QSpinBox::valueChanged, this, &RunsPanel::applyChoices);
    connect(showOptions_, &QToolButton::toggled, options, &QWidget::setVisible);
    connect(all_, &QCheckBox::clicked, this, [this] {
        const auto hidden = [](const ChosenRun& run) { return run.matches && run.note.hidden; };
        std::ranges::any_of(session_.selection()->runs, hidden) ? session_.showAll() : session_.showOnly({});
    });
    connect(&list_->table(), &DataTableModel::toggled, this, [this](std::size_t index, bool shown) {
        session_.changeNote(RunId(list_->table().content().id(index)), [&](RunNote& note) { note.hidden = !shown; });
    });
    connect(list_, &DataTable::rowsChosen, this, [this] {
        if (selectedRuns().size() <= 1) session_.focusRun(selectedRuns().empty() ? RunId() : selectedRuns().front());
    });
    connect(list_, &DataTable::doubleClicked, this, [this] { openRunDialog(this, session_, selectedRuns()); });
    connect(list_, &QWidget::customContextMenuRequested, this, [this] {
        QMenu menu;
        addRunActions(menu, this, session_, selectedRuns());
        menu.exec(QCursor::pos());
    });
    connect(&session, &Session::focusChanged, this, [this] { list_->selectId(session_.focusedRun().text()); });
    for (const auto signal : {&Session::opened, &Session::restored})
        connect(&session, signal, this, &RunsPanel::showChoices);
    connect(&session, &Session::selectionChanged, this, &RunsPanel::followSelection);
    connect(&session.health(), &HealthMonitor::changed, list_->viewport(), qOverload<>(&QWidget::update));
}

void RunsPanel::focusFilter() {
    filter_->setFocus();
    filter_->selectAll();
}

QWidget* RunsPanel::makeOptions() {
    top_->setObjectName("top");
    top_->setRange(0, 100'000);
    top_->setSpecialValueText(tr("all"));
    top_->setKeyboardTracking(false);
    top_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    top_->setToolTip(tr("How many runs to keep, or how many whole groups"));
    sortBy_->setObjectName("sortBy");
    sortBy_->setPlaceholderText(tr("by a metric"));
    groupBy_->setEditable(true);
    groupBy_->setInsertPolicy(QComboBox::NoInsert);
    groupBy_->lineEdit()->setPlaceholderText(tr("params, or /regex/"));
    folderPattern_->setPlaceholderText("lr(?P<lr>[0-9.]+)");
    folderPattern_->setToolTip(
        plainToolTip(tr("Named groups find params in run names. Names such as lr0.01_s3 need no pattern.")));
    auto* options = new QWidget;
    auto* form = new QFormLayout(options);
    form->setContentsMargins(0, 0, 0, 2);
    form->setSpacing(5);
    auto* topRow = new QHBoxLayout;
    topRow->addWidget(top_);
    topRow->addWidget(sortBy_, 1);
    form->addRow(tr("Top"), topRow);

    form->addRow(tr("Colour by"), colorBy_);
    form->addRow(tr("Label by"), labelBy_);
    form->addRow(tr("In names"), folderPattern_);
    options->hide();
    return options;
}

void RunsPanel::applyChoices() {
    typing_.stop();
    // The top of what? The likeliest metric, until the user names another.
    const std::vector<std::string> likely = top_->value() > 0 && sortBy_->expression().empty() && !sortBy_->hasFocus()
                                                ? defaultMetricsOf(*session_.selection())
                                                : std::vector<std::string>();
    if (!likely.empty()) sortBy_->setText(qt(likely.front()));
    if (!groupBy_->currentText().trimmed().isEmpty()) overSeeds_->setChecked(false);
    session_.change([&](Workspace& workspace) {
        RunChoices& choices = workspace.choices;
        choices.filter = filter_->expression();
        choices.sortBy = sortBy_->expression();
        choices.top = static_cast<std::size_t>(top_->value());
        choices.groupBy = groupBy_->currentText().trimmed().toStdString();
        choices.overSeeds = overSeeds_->isChecked();
        choices.colorBy = choiceOf(*colorBy_);
        choices.labelBy = choiceOf(*labelBy_);
        choices.folderPattern = folderPattern_->text().toStdString();
    });
}

void RunsPanel::showChoices() {
    const RunChoices& choices = session_.workspace().choices;
    const QSignalBlocker quiet(top_);
    typing_.stop();
    filter_->setText(qt(choices.filter));
    sortBy_->setText(qt(choices.sortBy));
    top_->setValue(static_cast<int>(choices.top));
    groupBy_->setEditText(qt(choices.groupBy));
    overSeeds_->setChecked(choices.overSeeds);
    folderPattern_->setText(qt(choices.folderPattern));
    showParams({});
    showOptions_->setChecked(choices.top > 0 || !(choices.colorBy + choices.labelBy + choices.folderPattern).empty());
}

std::vector<RunId> RunsPanel::selectedRuns() const {
    std::vector<RunId> ids;
    for (const std::size_t row : list_->selectedContentRows()) ids.emplace_back(list_->table().content().id(row));
    return ids;
}

void RunsPanel::followSelection() {
    const std::shared_ptr<const Selection> before = std::exchange(shown_, session_.selection());
    if (!shown_->follows(*before)) return showRuns();
    // The rows are the same, and read their cells from `shown_`.
    for (const std::size_t i : shown_->runs.replacedSince(before->runs)) {
        const ChosenRun& run = shown_->runs[i];
        if (run.status != before->runs[i].status || run.endedInNan != before->runs[i].endedInNan)
            repaintRowInSight(*list_, run.id());
    }
}

void RunsPanel::showRuns() {
    std::vector<std::size_t> listed;
    for (std::size_t i = 0; i < shown_->runs.size(); ++i) {
        if (shown_->runs[i].matches) listed.push_back(i);
    }
    const auto cell = [this, listed, first = shown_](std::size_t row, std::size_t column) {
        const Selection* selection = shown_->follows(*first) ? shown_.get() : first.get();
        const ChosenRun& run = selection->runs[listed[row]];
        const HealthMonitor::Findings& findings = session_.health().findings();
        const bool baseline = selection->baseline && &selection->runs[*selection->baseline] == &run;
        TableCell result;
        if (column == 1) {
            const auto found = findings.find(run.id());
            const bool isTroubled =
                found != findings.end() && std::ranges::any_of(*found->second, [](const Finding& finding) {
                    return finding.severity != Severity::Note;
                });
            result.text = (isTroubled ? "\u26a0 " : "") + (hasRoomForStatus_ ? qt(statusName(run.status)) : "");
            result.muted = true;
            if (isTroubled) result.ink = Theme::current().alarm;
            return result;
        }
        result.text = oneLine(run.label) + (baseline ? tr(" (baseline)") : "") + (run.endedInNan ? tr(" (NaN)") : "") +
                      (run.note.tags.empty() ? "" : oneLine(" #" + joined(run.note.tags, " #")));
        result.checked = !run.note.hidden;
        if (selection->runs.size() > 1) result.swatch = Theme::current().colorOf(run.color, run.shade);
        return result;
    };
    const auto id = [selection = shown_, listed](std::size_t row) { return selection->runs[listed[row]].id().text(); };
    const auto label = [selection = shown_, listed](std::size_t row, std::size_t /*column*/) {
        return Rank{{.text = selection->runs[listed[row]].label}};
    };
    const auto toolTip = [this, id](std::size_t row) {
        const ChosenRun* run = shown_->find(RunId(id(row)));
        return run != nullptr ? runToolTip(*run, session_.context(), session_.health().findings()) : QString();
    };
    list_->setContent({.headings = {tr("run"), tr("status")},
                       .rows = listed.size(),
                       .cell = cell,
                       .id = id,
                       .rank = label,
                       .toolTip = toolTip});
    list_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    const auto longest =
        std::ranges::max_element(listed, {}, [this](std::size_t i) { return shown_->runs[i].label.size(); });
    longestLabel_ =
        longest != listed.end() ? fontMetrics().horizontalAdvance(oneLine(shown_->runs[*longest].label)) : 0;
    fitColumns();
    const std::size_t shown = shown_->order.size();
    const std::size_t all = shown_->runs.size();
    all_->setText(shown == all ? qt(counted(shown, "run"))
                               : tr("%1 of %2").arg(qt(withCommas(shown)), qt(withCommas(all))));
    all_->setCheckState(checkStateOf(shown, listed.size()));
    showProblems();
    const auto findParams = [selection = shown_](const std::stop_token& /*stop*/) {
        std::vector<const ChosenRun*> runs;
        for (const ChosenRun& run : selection->runs) runs.push_back(&run);
        return Selection::paramKeys(runs, true);
    };
    findingParams_.run(
        findParams, [this](const std::vector<std::string>& keys) { showParams(keys); }, LatestJob::Earlier::Finish);
}

/// The status gives way before a name is cut.
void RunsPanel::fitColumns() {
    constexpr int besideName = 80;
    const int whole = fontMetrics().horizontalAdvance("\u26a0 finished") + 14;
    hasRoomForStatus_ = width() - besideName - longestLabel_ >= whole;
    list_->horizontalHeader()->setMinimumSectionSize(0);
    list_->setColumnWidth(1, hasRoomForStatus_ ? whole : fontMetrics().horizontalAdvance("\u26a0 ") + 14);
}

void RunsPanel::resizeEvent(QResizeEvent* /*event*/) { fitColumns(); }

void RunsPanel::showParams(const std::vector<std::string>& keys) {
    const RunChoices& choices = session_.workspace().choices;
    Choices params{{"", ""}};
    for (const std::string& key : keys) params.emplace_back(oneLine(key), key);
    const QString typed = groupBy_->currentText();
    setChoices(*groupBy_, params);
    if (groupBy_->currentText() != typed) groupBy_->setEditText(typed);
    params.front().first = tr("run");
    for (const auto& [box, key] : {std::pair(colorBy_, choices.colorBy), {labelBy_, choices.labelBy}}) {
        Choices own = params;
        if (std::ranges::find(own, key, &Choices::value_type::second) == own.end()) own.emplace_back(oneLine(key), key);
        setChoices(*box, own);
        choose(*box, key);
    }
}

void RunsPanel::showProblems() {
    using In = SelectionProblem::In;
    const std::map<In, QString> places{{In::Filter, tr("Filter")},
                                       {In::Sort, tr("Top")},
                                       {In::Group, tr("Group")},
                                       {In::FolderPattern, tr("Pattern")},
                                       {In::Derived, tr("Derived metric")},
                                       {In::Baseline, tr("Baseline")},
                                       {In::Param, tr("Colour or label")},
                                       {In::Seeds, tr("Average")}};
    QStringList lines;
    std::map<In, std::optional<std::size_t>> positions;
    for (const SelectionProblem& problem : session_.selection()->problems) {
        lines.append(tr("%1 not applied: %2").arg(places.at(problem.in), oneLine(problem.error.message)));
        positions[problem.in] = problem.error.position;
    }
    for (const auto& [field, in] : {std::pair(filter_, In::Filter), {sortBy_, In::Sort}}) {
        if (!field->hasSelectedText()) field->pointAt(positions[in]);
    }
    QPalette colors = palette();
    colors.setColor(QPalette::WindowText, Theme::current().alarm);
    problem_->setPalette(colors);
    problem_->setText(lines.join('\n'));
    problem_->setVisible(!lines.empty());
}

}  // namespace trialview
