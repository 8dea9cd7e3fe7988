#include "app/views/compare/compare_page.h"

#include <QHeaderView>
#include <QMenu>
#include <QSplitter>

#include <numeric>

#include "app/charts/pivot_plot.h"
#include "app/util/qt_text.h"
#include "app/views/common/chart_dialogs.h"
#include "app/views/common/direction_switch.h"
#include "app/views/common/run_actions.h"
#include "app/views/common/spread_menu.h"
#include "app/views/compare/table_dialog.h"

namespace trialview {
namespace {

using TableRole = RunTable::Role;

QString twoLineHeading(const RunTable::Heading& heading) {
    const QString subject = oneLine(heading.subject);
    switch (heading.role) {
        case TableRole::Best: return subject + QObject::tr("\nbest");
        case TableRole::BestStep: return subject + QObject::tr("\nbest step");
        case TableRole::Last: return subject + QObject::tr("\nlast");
        case TableRole::AtBest: return subject + QObject::tr("\nat first's best");
        default: return oneLine(heading.title);
    }
}

QString divergenceNote(const RunTable::Row& row, bool grouped) {
    if (!grouped) return QObject::tr("It ended in NaN or infinity, and so ranks last.");
    return QObject::tr("%1 of it ended in NaN or infinity, and so it ranks last.")
        .arg(qt(counted(row.endedInNan, "run")));
}

}  // namespace

ComparePage::ComparePage(Session& session) : Page(session) {
    QMenu* metrics = addMenuButton(tr("Metrics"));
    connect(metrics, &QMenu::aboutToShow, this, [this, metrics] { fillMetricsMenu(*metrics); });
    addControl({}, onlyDiffering_);
    addCopyActions(*addMenuButton(tr("Copy")));

    addControl(tr("Scatter"), up_);
    addControl(tr("against"), across_);

    table_->setObjectName("runTable");
    table_->setFillsWidth();
    scatter_->setObjectName("scatter");
    parallel_->setObjectName("parallel");
    auto* plots = new QSplitter;
    heat_->setObjectName("heatMap");
    heat_->hide();
    plots->addWidget(heat_);
    plots->addWidget(scatter_);
    plots->addWidget(parallel_);
    plots->setSizes({1200, 1000, 1400});
    plots->setContentsMargins(8, 0, 8, 8);
    plots->setHandleWidth(8);
    halves_ = new QSplitter(Qt::Vertical);
    halves_->setHandleWidth(8);
    connect(halves_, &QSplitter::splitterMoved, this, [this] { isSplitByUser_ = true; });
    body().addSpacing(6);
    remark_->setObjectName("noise");
    remark_->setWordWrap(true);
    remark_->setContentsMargins(10, 0, 10, 6);
    remark_->hide();
    body().addWidget(remark_);
    halves_->addWidget(table_);
    halves_->addWidget(plots);
    halves_->setSizes({1000, 1500});
    body().addWidget(halves_, 1);

    connect(onlyDiffering_, &QCheckBox::clicked, this,
            [this](bool on) { this->session().change([&](Workspace& w) { w.onlyDiffering = on; }); });
    connect(&session, &Session::workspaceChanged, this, [this] {
        const Workspace& workspace = this->session().workspace();
        if (builtWith_ != Comparison::Request{workspace.tableMetrics, workspace.onlyDiffering} ||
            printedWith_ != std::pair(workspace.table, workspace.chartOptions.spread))
            invalidate();
    });
    for (QComboBox* box : {across_, up_}) {
        connect(box, &QComboBox::currentIndexChanged, this, [this, box] {
            this->session().setViewSetting(box->objectName().toStdString(), choiceOf(*box));
            showPlots();
        });
    }
    connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int column) {
        const bool descending = table_->horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder;
        this->session().setViewSetting(
            "runTableSort", (descending ? "-" : "+") + table_->table().content().headings[column].toStdString());
    });
    connect(&table_->header(), &SwitchHeader::switched, this, [this](int place) {
        const RunTable::Heading heading = rows_->table.headings[columns_[static_cast<std::size_t>(place)]];
        setDirection(heading.subject, opposite(heading.better.direction));
    });
    for (ChartView* view : {scatter_, parallel_}) {
        connect(view, &ChartView::brushed, &session, &Session::showOnly);
        connect(view, &ChartView::doubleClicked, &session, &Session::showAll);
        connect(view, &ChartView::clicked, this,
                [this](const Readout& readout) { this->session().focusRun(readout.run); });
    }
    connect(&session, &Session::focusChanged, this, [this] {
        for (ChartView* view : {scatter_, parallel_}) view->frame().setFocusedRun(this->session().focusedRun());
        if (rows_ && !rows_->selection->grouped) table_->selectId(this->session().focusedRun().text());
    });
    connect(table_, &DataTable::rowsChosen, this, [this] {
        if (selectedRuns().size() <= 1)
            this->session().focusRun(selectedRuns().empty() ? RunId() : selectedRuns().front());
    });
    connect(&table_->table(), &DataTableModel::toggled, this, [this](std::size_t row, bool shown) {
        this->session().change([&](Workspace& workspace) {
            for (const std::size_t run : rows_->table.rows[row].runs)
                workspace.choices.notes[rows_->selection->runs[run].run->id].hidden = !shown;
        });
    });
    table_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(table_, &QWidget::customContextMenuRequested, this, [this] {
        QMenu menu;
        addRunActions(menu, this, this->session(), selectedRuns());
        menu.addSeparator();
        addCopyActions(menu);
        menu.exec(QCursor::pos());
    });
}

void ComparePage::addCopyActions(QMenu& menu) {
    menu.addAction(tr("Table for a &Paper\u2026"), this, [this] {
        if (shown_) openTableDialog(this, session(), *shown_);
    });
    menu.addSeparator();
    table_->addCopyActions(menu);
}

ExportRequest ComparePage::exportRequest() const {
    if (!scatter_->hasPlot()) return {};
    std::vector<Tile> tiles{scatter_->tile(), parallel_->tile()};
    if (!heat_->isHidden()) tiles.insert(tiles.begin(), heat_->tile());
    return {tiles, [](const std::string& /*key*/, const Plot& /*plot*/) { return Zoom{}; }, tr("params")};
}

std::vector<RunId> ComparePage::selectedRuns() const {
    std::vector<RunId> ids;
    for (const std::size_t row : table_->selectedContentRows()) {
        for (const std::size_t run : rows_->table.rows[row].runs) ids.push_back(rows_->selection->runs[run].run->id);
    }
    return ids;
}

std::vector<std::string> ComparePage::shownMetrics() const {
    return comparedMetricsOf(*session().selection(), session().workspace().tableMetrics);
}

void ComparePage::setDirection(const std::string& metric, Direction direction) {
    // A table that is sorted by this metric's best values goes on with the best in front.
    const std::string heading = twoLineHeading({TableRole::Best, metric}).toStdString();
    if (const std::string saved = session().viewSetting("runTableSort"); !saved.empty() && saved.substr(1) == heading)
        session().setViewSetting("runTableSort", (direction == Direction::HigherIsBetter ? "-" : "+") + heading);
    session().change([&](Workspace& workspace) { chooseDirection(metric, direction, workspace.choices.directions); });
}

void ComparePage::fillMetricsMenu(QMenu& menu) {
    constexpr std::size_t mostListed = 24;
    menu.clear();
    const std::vector<std::string> shown = shownMetrics();
    const auto toggle = [this, shown](const std::string& metric) {
        session().change([&](Workspace& workspace) {
            workspace.tableMetrics = shown;
            if (std::erase(workspace.tableMetrics, metric) == 0) workspace.tableMetrics.push_back(metric);
        });
    };
    std::vector<std::string> listed = shown;
    for (const std::string& metric : metricNamesOf(*session().selection())) {
        if (listed.size() < mostListed && std::ranges::find(shown, metric) == shown.end()) listed.push_back(metric);
    }
    for (std::size_t i = 0; i < listed.size(); ++i) {
        QAction* action = menu.addAction(menuText(listed[i]), this, [toggle, metric = listed[i]] { toggle(metric); });
        action->setCheckable(true);
        action->setChecked(i < shown.size());
        // What Top goes by is always shown.
        const SortKey* key = session().selection()->ranking.key();
        action->setEnabled(key == nullptr || key->metric() != listed[i]);
    }
    menu.addSeparator();
    menu.addAction(tr("&Another Metric or Expression\u2026"), this,
                   [this, toggle] { openMetricDialog(this, session(), tr("Add a Metric"), toggle); });
    addSpreadMenu(menu, session());
    QMenu* directions = menu.addMenu(tr("&Higher Is Better"));
    for (const std::string& metric : shown) {
        QAction* action = directions->addAction(menuText(metric), this, [this, metric](bool higher) {
            setDirection(metric, higher ? Direction::HigherIsBetter : Direction::LowerIsBetter);
        });
        action->setCheckable(true);
        action->setChecked(session().selection()->evaluator.directions().of(metric).isHigher());
    }
}

void ComparePage::refresh() {
    builtWith_ = {session().workspace().tableMetrics, session().workspace().onlyDiffering};
    printedWith_ = {session().workspace().table, session().workspace().chartOptions.spread};
    onlyDiffering_->setChecked(builtWith_.onlyDiffering);
    building_.run(
        [selection = session().selection(), request = builtWith_, previous = shown_](const std::stop_token& /*stop*/) {
            return std::make_shared<const Comparison>(comparisonOf(selection, request, previous.get()));
        },
        [this](std::shared_ptr<const Comparison> comparison) {
            shown_ = std::move(comparison);
            remark_->setText(oneLine(shown_->remark));
            remark_->setVisible(!shown_->remark.empty());
            showTable(shown_->rows);
            showPlots();
        },
        LatestJob::Earlier::Finish);
}

void ComparePage::showTable(const std::shared_ptr<const RunResults>& results) {
    rows_ = results;
    TableContent content{{}, results->table.rows.size()};
    // Which run is best and what differs come first; the rest of each result follows.
    std::vector<std::size_t> columns(results->table.headings.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns, {}, [&](std::size_t column) {
        const TableRole role = results->table.headings[column].role;
        return role == TableRole::Status || (results->table.headings[column].isResult() && role != TableRole::Best);
    });
    for (const std::size_t column : columns) {
        const RunTable::Heading& heading = results->table.headings[column];
        if (heading.role == TableRole::Best)
            content.switches[static_cast<int>(content.headings.size())] = directionSwitch(heading.better);
        content.headings.append(twoLineHeading(heading));
    }
    columns_ = columns;
    const auto firstRun = [results](std::size_t row) -> const ChosenRun& {
        return results->selection->runs[results->table.rows[row].runs.front()];
    };
    content.id = [firstRun](std::size_t row) { return firstRun(row).id().text(); };
    content.cell = [results, firstRun, columns, winners = shown_->winners, spread = printedWith_.second](
                       std::size_t row, std::size_t place) {
        const std::size_t column = columns[place];
        const RunTable::Cell& value = results->table.rows[row].cells[column];
        TableCell cell;
        if (value.text) {
            cell = {oneLine(*value.text), value};
        } else if (value.number) {
            cell = numberCell(*value.number);
        }
        if (value.spread) cell.text += qt(spreadText(*value.spread, spread));
        cell.strong = winners[column] == row;
        if (value.diverged) {
            if (results->table.headings[column].role == TableRole::Best) cell.text.prepend("\u26a0 ");
            cell.toolTip += '\n' + divergenceNote(results->table.rows[row], results->selection->grouped);
            cell.muted = true;
        }
        if (column == 0) {
            cell.swatch = Theme::current().colorOf(firstRun(row).color, firstRun(row).shade);
            cell.checked = std::ranges::any_of(results->table.rows[row].runs,
                                               [&](std::size_t run) { return results->selection->runs[run].shown(); });
        }
        return cell;
    };
    content.rank = [results, columns](std::size_t row, std::size_t place) {
        return results->table.rows[row].cells[columns[place]].rank();
    };
    table_->setContent(std::move(content));
    // As much as its rows need, while the plots keep enough.
    const int needed = table_->horizontalHeader()->sizeHint().height() + table_->verticalHeader()->length() + 12;
    const int share = std::min(needed, std::max(halves_->height() * 2 / 5, halves_->height() - 330));
    if (!isSplitByUser_) halves_->setSizes({share, halves_->height() - share});
    sortTable();
}

void ComparePage::sortTable() {
    const auto sortBy = [this](const QString& heading, bool descending) {
        const auto column = static_cast<int>(table_->table().content().headings.indexOf(heading));
        const Qt::SortOrder order = descending ? Qt::DescendingOrder : Qt::AscendingOrder;
        if (column >= 0 && (column != table_->table().sortColumn() || order != table_->header().sortIndicatorOrder()))
            table_->sortByColumn(column, order);
        return column >= 0;
    };
    const QString saved = qt(session().viewSetting("runTableSort"));
    if (sortBy(saved.mid(1), saved.startsWith('-'))) return;
    // Until the user sorts otherwise, the rows stand as Top ranks them, or else with the best in front.
    const std::vector<RunTable::Heading>& headings = rows_->table.headings;
    if (const SortKey* key = rows_->selection->ranking.key()) {
        const std::string title =
            key->metric().empty() ? key->expression.text : fmt::format("{}({})", key->expression.text, key->metric());
        const auto ranked = std::ranges::find(headings, title, &RunTable::Heading::title);
        if (ranked != headings.end() && sortBy(twoLineHeading(*ranked), key->descending)) return;
    }
    const auto best = std::ranges::find(headings, TableRole::Best, &RunTable::Heading::role);
    if (best != headings.end()) sortBy(twoLineHeading(*best), best->better.isHigher());
}

void ComparePage::showHeatMap(std::size_t result) {
    TableChoices choices = printedWith_.first;
    if (const std::vector<std::size_t>& swept = shown_->swept; !choices.isPivot() && swept.size() >= 2) {
        choices.down = shown_->runs->table.headings[swept[0]].subject;
        choices.across = shown_->runs->table.headings[swept[1]].subject;
    }
    heat_->setVisible(choices.isPivot());
    if (!choices.isPivot()) return;
    heat_->setTile(
        {choices.down + "\n" + choices.across, [runs = shown_->runs, choices, result, spread = printedWith_.second](
                                                   const Plot* /*previous*/, const std::stop_token& /*stop*/) {
             Result<Pivot> pivot = pivotOf(runs->table, *runs->selection, choices.down, choices.across, result);
             return pivot ? pivotPlot(std::move(*pivot), {spread, choices.decimals})
                          : messagePlot(tr("Heat map"), qt(pivot.error()));
         }});
}

void ComparePage::showPlots() {
    const RunTable& table = shown_->runs->table;
    std::vector<std::size_t> bests, others;
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        const RunTable::Heading& heading = table.headings[column];
        if (heading.isResult()) (heading.role == TableRole::Best ? bests : others).push_back(column);
    }
    if (bests.empty() || table.rows.empty()) {
        heat_->hide();
        for (ChartView* view : {scatter_, parallel_})
            view->setTile(messageTile(tr("There are no results to compare.")));
        return;
    }
    std::vector<std::size_t> varied = shown_->varied;
    const auto fill = [&](QComboBox& box, std::initializer_list<std::vector<std::size_t>> lists) {
        Choices choices;
        std::vector<std::size_t> columns;
        for (const std::vector<std::size_t>& list : lists) columns.insert(columns.end(), list.begin(), list.end());
        for (const std::size_t column : columns)
            choices.emplace_back(oneLine(table.headings[column].title), table.headings[column].title);
        setChoices(box, choices);
        choose(box, session().viewSetting(box.objectName().toStdString()));
        return columns[static_cast<std::size_t>(box.currentIndex())];
    };
    const std::size_t across = fill(*across_, {varied, {bests.rbegin(), bests.rend() - 1}, others});
    const std::size_t up = fill(*up_, {bests, others, shown_->params});
    scatter_->setTile({choiceOf(*across_) + "\n" + choiceOf(*up_),
                       [runs = shown_->runs, across, up](const Plot* /*previous*/, const std::stop_token& /*stop*/) {
                           return scatterPlot(runs, across, up);
                       }});

    showHeatMap(table.headings[up].isResult() ? up : bests.front());

    constexpr std::size_t mostAxes = 7;
    const std::size_t leftOut = varied.size() - std::min(varied.size(), mostAxes - 1);
    varied.resize(varied.size() - leftOut);
    if (varied.empty())
        std::ranges::copy_if(bests, std::back_inserter(varied), [&](std::size_t column) { return column != up; });
    varied.push_back(up);
    parallel_->setTile(
        {"parallel", [runs = shown_->runs, varied, leftOut](const Plot* /*previous*/, const std::stop_token& /*stop*/) {
             return parallelPlot(runs, varied, leftOut);
         }});
}

}  // namespace trialview
