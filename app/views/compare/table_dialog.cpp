#include "app/views/compare/table_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

#include "app/export/document_tables.h"
#include "app/util/qt_text.h"
#include "app/views/common/data_table.h"
#include "app/views/common/page.h"

namespace trialview {
namespace {

class TableDialog : public QDialog {
public:
    TableDialog(QWidget* parent, Session& session, const Comparison& comparison) : QDialog(parent), session_(session) {
        setWindowTitle(tr("Table for a Paper"));
        const TableChoices& choices = session.workspace().table;
        listColumns(*comparison.rows, choices.columns);
        Choices params{{tr("no pivot"), ""}};
        for (const std::size_t column : comparison.params) {
            const std::string& key = comparison.runs->table.headings[column].subject;
            params.emplace_back(oneLine(key), key);
        }
        for (const auto& [box, key] : {std::pair(down_, choices.down), {across_, choices.across}}) {
            setChoices(*box, params);
            choose(*box, key);
        }
        spread_->addItems({tr("standard deviation"), tr("min to max"), tr("standard error"), tr("95% interval")});
        spread_->setCurrentIndex(static_cast<int>(session.workspace().chartOptions.spread));
        decimals_->setRange(-1, 9);
        decimals_->setSpecialValueText(tr("automatic"));
        decimals_->setValue(choices.decimals.value_or(-1));
        layOut();
        for (QComboBox* box : {down_, across_, spread_})
            connect(box, &QComboBox::currentIndexChanged, this, &TableDialog::apply);
        connect(decimals_, &QSpinBox::valueChanged, this, &TableDialog::apply);
        const auto applyColumns = [this] {
            hasOwnColumns_ = true;
            apply();
        };
        connect(columns_, &QListWidget::itemChanged, this, applyColumns);
        connect(columns_->model(), &QAbstractItemModel::rowsMoved, this, applyColumns);
        refresh();
    }

private:
    void listColumns(const RunResults& results, const std::vector<std::string>& saved) {
        const RunTable& table = results.table;
        hasOwnColumns_ = !saved.empty();
        std::vector<ChosenColumn> chosen = columnsNamed(saved, table).value_or(std::vector<ChosenColumn>());
        if (chosen.empty()) chosen = usualColumnsOf(table, *results.selection);
        const std::size_t checked = chosen.size();
        std::vector<bool> listed(table.headings.size());
        for (const ChosenColumn& one : chosen) listed[one.column] = true;
        for (std::size_t column = 0; column < listed.size(); ++column) {
            if (!listed[column]) chosen.push_back({column});
        }
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            const QString title = qt(table.headings[chosen[i].column].title);
            auto* item = new QListWidgetItem(chosen[i].heading.empty() ? title : qt(chosen[i].heading), columns_);
            item->setData(Qt::UserRole, title);
            item->setToolTip(plainToolTip(title));
            item->setFlags(item->flags() | Qt::ItemIsEditable);
            item->setCheckState(i < checked ? Qt::Checked : Qt::Unchecked);
        }
    }

    void layOut() {
        columns_->setObjectName("tableColumns");
        columns_->setDragDropMode(QAbstractItemView::InternalMove);
        preview_->setObjectName("tablePreview");
        preview_->setSortingEnabled(false);
        preview_->setFrameShape(QFrame::StyledPanel);
        preview_->setFillsWidth();
        notes_->setWordWrap(true);
        auto* form = new QFormLayout;
        form->addRow(new QLabel(tr("Drag to order, double-click to rename")));
        form->addRow(columns_);
        form->addRow(tr("Pivot &rows"), down_);
        form->addRow(tr("Pivot &columns"), across_);
        form->addRow(tr("&Spread"), spread_);
        form->addRow(tr("&Decimals"), decimals_);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        for (const auto& [text, spell] :
             {std::pair(tr("Copy as &LaTeX"), &latexOf), std::pair(tr("Copy as &Markdown"), &markdownOf)}) {
            QPushButton* button = buttons->addButton(text, QDialogButtonBox::ActionRole);
            button->setObjectName(QString(text).remove('&'));
            connect(button, &QPushButton::clicked, this, [this, spellTable = spell] {
                QApplication::clipboard()->setText(qt(spellTable(*table_)));
                accept();
            });
            copying_.append(button);
        }
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* grid = new QGridLayout(this);
        grid->addWidget(preview_, 0, 0);
        grid->addWidget(notes_, 1, 0);
        grid->addLayout(form, 0, 1, 2, 1);
        grid->addWidget(buttons, 2, 0, 1, 2);
        grid->setColumnStretch(0, 1);
        grid->setRowStretch(0, 1);
        resize(940, 560);
    }

    void apply() {
        TableChoices choices{.down = choiceOf(*down_), .across = choiceOf(*across_)};
        if (decimals_->value() >= 0) choices.decimals = decimals_->value();
        for (int row = 0; hasOwnColumns_ && row < columns_->count(); ++row) {
            const QListWidgetItem& item = *columns_->item(row);
            const QString title = item.data(Qt::UserRole).toString();
            if (item.checkState() == Qt::Checked)
                choices.columns.push_back((item.text() == title ? title : title + "=" + item.text()).toStdString());
        }
        session_.change([&](Workspace& workspace) {
            workspace.table = choices;
            workspace.chartOptions.spread = static_cast<SpreadKind>(spread_->currentIndex());
        });
        refresh();
    }

    void refresh() {
        for (QPushButton* button : copying_) button->setEnabled(false);
        const Workspace& workspace = session_.workspace();
        job_.run([selection = session_.selection(), metrics = workspace.tableMetrics, choices = workspace.table,
                  spread = workspace.chartOptions.spread](
                     const std::stop_token& /*stop*/) { return chosenTableOf(*selection, metrics, choices, spread); },
                 [this](Result<PaperTable> table) { showTable(std::move(table)); });
    }

    void showTable(Result<PaperTable> table) {
        notes_->setText(qt(printable(table ? joined(table->notes, " ") : table.error())));
        for (QPushButton* button : copying_) button->setEnabled(table.has_value());
        table_ = std::make_shared<const PaperTable>(table.value_or(PaperTable{}));
        TableContent content{.rows = table_->rows.size(), .id = [](std::size_t row) { return std::to_string(row); }};
        for (const PaperTable::Column& column : table_->columns) {
            const bool isSpanned = !table_->spanning.empty() && !content.headings.empty();
            content.headings.append(oneLine((isSpanned ? table_->spanning + "=" : "") + column.heading));
        }
        content.cell = [shown = table_](std::size_t row, std::size_t column) {
            const PaperTable::Cell& cell = shown->rows[row][column];
            return TableCell{
                oneLine(plainTextOf(cell)), {cell.isNumber ? parseDouble(cell.text) : std::nullopt}, cell.isBest};
        };
        preview_->setContent(std::move(content));
    }

    Session& session_;
    QListWidget* columns_ = new QListWidget;
    QComboBox *down_ = makeCombo("pivotRows", 14), *across_ = makeCombo("pivotColumns", 14),
              *spread_ = makeCombo("spread", 14);
    QSpinBox* decimals_ = new QSpinBox;
    DataTable* preview_ = new DataTable;
    QLabel* notes_ = makePlainLabel();
    QList<QPushButton*> copying_;
    bool hasOwnColumns_ = false;
    std::shared_ptr<const PaperTable> table_;
    LatestJob job_;
};

}  // namespace

void openTableDialog(QWidget* parent, Session& session, const Comparison& comparison) {
    auto* dialog = new TableDialog(parent, session, comparison);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

}  // namespace trialview
