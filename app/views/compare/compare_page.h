#pragma once

#include <QCheckBox>
#include <QSplitter>

#include "app/charts/chart_view.h"
#include "app/views/common/data_table.h"
#include "app/views/common/page.h"
#include "app/views/compare/comparison.h"

namespace trialview {

/// The run table, and params against results.
class ComparePage : public Page {
    Q_OBJECT

public:
    explicit ComparePage(Session& session);

    ExportRequest exportRequest() const override;

private:
    void refresh() override;
    void fillMetricsMenu(QMenu& menu);
    void showTable(const std::shared_ptr<const RunResults>& results);
    void sortTable();
    void setDirection(const std::string& metric, Direction direction);
    void showPlots();
    void showHeatMap(std::size_t result);
    void addCopyActions(QMenu& menu);
    std::vector<RunId> selectedRuns() const;
    std::vector<std::string> shownMetrics() const;

    QCheckBox* onlyDiffering_ = new QCheckBox(tr("Only what differs"));
    QComboBox *across_ = makeCombo("scatterX", 14), *up_ = makeCombo("scatterY", 18);
    DataTable* table_ = new DataTable;
    ChartView *scatter_ = new ChartView, *parallel_ = new ChartView, *heat_ = new ChartView;
    QLabel* remark_ = makePlainLabel();
    std::pair<TableChoices, SpreadKind> printedWith_;
    std::shared_ptr<const RunResults> rows_;
    std::vector<std::size_t> columns_;  ///< For each of the widget's columns, that of `rows_`.
    std::shared_ptr<const Comparison> shown_;
    Comparison::Request builtWith_;
    QSplitter* halves_;
    bool isSplitByUser_ = false;
    LatestJob building_;
};

}  // namespace trialview
