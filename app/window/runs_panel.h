#pragma once

#include <QCheckBox>
#include <QSpinBox>
#include <QTimer>
#include <QToolButton>

#include "app/views/common/data_table.h"
#include "app/views/common/expression_edit.h"
#include "app/views/common/page.h"

namespace trialview {

/// The list of runs, and the choices that every view shares: filter, top, groups, colours.
class RunsPanel : public QWidget {
    Q_OBJECT

public:
    explicit RunsPanel(Session& session);

    void focusFilter();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeOptions();
    void fitColumns();
    void applyChoices();
    void showChoices();
    void followSelection();
    void showRuns();
    void showParams(const std::vector<std::string>& keys);
    void showProblems();
    std::vector<RunId> selectedRuns() const;

    Session& session_;
    ExpressionEdit *filter_, *sortBy_;
    QSpinBox* top_ = new QSpinBox;
    QComboBox *groupBy_ = makeCombo("groupBy", 8), *colorBy_ = makeCombo("colorBy", 8),
              *labelBy_ = makeCombo("labelBy", 8);
    QLineEdit* folderPattern_ = new QLineEdit;
    QLabel* problem_ = makePlainLabel();
    QCheckBox *all_ = new QCheckBox, *overSeeds_ = new QCheckBox(tr("Average over seeds"));
    QToolButton* showOptions_;
    DataTable* list_ = new DataTable;
    int longestLabel_ = 0;
    bool hasRoomForStatus_ = true;
    QTimer typing_;
    std::shared_ptr<const Selection> shown_ = session_.selection();
    LatestJob findingParams_;
};

}  // namespace trialview
