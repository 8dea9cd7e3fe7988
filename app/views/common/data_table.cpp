#include "app/views/common/data_table.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <set>

#include "app/look/icons.h"
#include "app/look/theme.h"
#include "app/util/qt_text.h"
#include "app/views/common/distinct_names.h"

namespace trialview {

TableCell numberCell(double number) {
    return {.text = qt(roundedText(number)), .value = {number}, .toolTip = qt(exactText(number))};
}

void DataTableModel::setContent(TableContent content) {
    beginResetModel();
    content_ = std::move(content);
    arrange();
    endResetModel();
}

void DataTableModel::arrange() {
    order_.clear();
    std::vector<Rank> keys(sortColumn() >= 0 ? content_.rows : 0);
    const int column = sortColumn();
    for (std::size_t row = 0; row < content_.rows; ++row) {
        if (content_.includes && !content_.includes(row)) continue;
        order_.push_back(row);
        if (column < 0) continue;
        const auto place = static_cast<std::size_t>(column);
        keys[row] = content_.rank ? content_.rank(row, place) : Rank{content_.cell(row, place).value};
    }
    if (column >= 0)
        std::ranges::stable_sort(
            order_, [&](std::size_t a, std::size_t b) { return ranksBefore(keys[a], keys[b], descending_); });
}

void DataTableModel::sort(int column, Qt::SortOrder order) {
    emit layoutAboutToBeChanged({}, VerticalSortHint);
    const std::vector<std::size_t> before = order_;
    sortHeading_ = content_.headings.value(column);
    descending_ = order == Qt::DescendingOrder;
    arrange();
    std::vector<int> places(content_.rows);
    for (std::size_t i = 0; i < order_.size(); ++i) places[order_[i]] = static_cast<int>(i);
    for (const QModelIndex& old : persistentIndexList())
        changePersistentIndex(old, index(places[before[static_cast<std::size_t>(old.row())]], old.column()));
    emit layoutChanged({}, VerticalSortHint);
}

QVariant DataTableModel::data(const QModelIndex& index, int role) const {
    constexpr std::array served{Qt::DisplayRole,       Qt::ToolTipRole, Qt::DecorationRole, Qt::CheckStateRole,
                                Qt::TextAlignmentRole, Qt::FontRole,    Qt::ForegroundRole};
    if (!index.isValid() || std::ranges::find(served, role) == served.end()) return {};
    if (role == Qt::ToolTipRole && content_.toolTip) return plainToolTip(content_.toolTip(contentRow(index.row())));
    const TableCell cell = content_.cell(contentRow(index.row()), static_cast<std::size_t>(index.column()));
    switch (role) {
        case Qt::DisplayRole: return cell.text;
        case Qt::ToolTipRole:
            return cell.text.isEmpty() ? QVariant() : plainToolTip(cell.toolTip.isEmpty() ? cell.text : cell.toolTip);
        case Qt::DecorationRole: return cell.swatch.isValid() ? swatchIcon(cell.swatch) : QVariant();
        case Qt::ForegroundRole:
            if (cell.ink.isValid()) return cell.ink;
            return cell.muted ? Theme::current().muted : QVariant();
        case Qt::CheckStateRole:
            if (!cell.checked) return {};
            return *cell.checked ? Qt::Checked : Qt::Unchecked;
        case Qt::TextAlignmentRole:
            return static_cast<int>(Qt::AlignVCenter | (cell.value.number ? Qt::AlignRight : Qt::AlignLeft));
        default: break;
    }
    QFont bold;
    bold.setBold(true);
    return cell.strong ? bold : QVariant();
}

QVariant DataTableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal) return {};
    const QString heading = content_.headings.value(section);
    const auto found = content_.switches.find(section);
    const HeadingSwitch button = found != content_.switches.end() ? found->second : HeadingSwitch{};
    const auto headingAbove = [&](const QString& line) { return line.isEmpty() ? heading : heading + '\n' + line; };
    if (role == Qt::TextAlignmentRole && content_.rows > 0) {
        // The first rows may have no value here.
        constexpr std::size_t rowsLookedAt = 20;
        bool isNumber = false;
        for (std::size_t row = 0; row < std::min(content_.rows, rowsLookedAt) && !isNumber; ++row)
            isNumber = content_.cell(row, static_cast<std::size_t>(section)).value.number.has_value();
        return static_cast<int>(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
    }
    if (role == Qt::DisplayRole) return headingAbove(button.text);
    if (role == SwitchHeader::switchRole) return button.text;
    return role == Qt::ToolTipRole ? plainToolTip(headingAbove(button.toolTip)) : QVariant();
}

Qt::ItemFlags DataTableModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) |
           (index.isValid() && index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

bool DataTableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role == Qt::CheckStateRole) emit toggled(contentRow(index.row()), value.toInt() == Qt::Checked);
    return role == Qt::CheckStateRole;
}

DataTable::DataTable() : model_(new DataTableModel(this)), header_(new SwitchHeader(this)) {
    setHorizontalHeader(header_);
    setModel(model_);
    setItemDelegateForColumn(0, new DistinctNames(*this));
    setFrameShape(QFrame::NoFrame);
    setSelectionBehavior(SelectRows);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setWordWrap(false);
    setIconSize({12, 12});
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setResizeContentsPrecision(60);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!restoring_) emit rowsChosen();
    });
}

void DataTable::setContent(TableContent content) {
    const QScopedValueRollback guard(restoring_, true);
    std::set<std::string> selected;
    for (const std::size_t row : selectedContentRows()) selected.insert(model_->content().id(row));
    const QPoint scroll(horizontalScrollBar()->value(), verticalScrollBar()->value());
    std::map<QString, int> widths;
    for (int column = 0; column < model_->columnCount() && model_->rowCount() > 0; ++column)
        widths[model_->content().headings[column]] = columnWidth(column) - addedWidth_;
    addedWidth_ = 0;

    model_->setContent(std::move(content));
    {
        const QSignalBlocker quiet(horizontalHeader());
        horizontalHeader()->setSortIndicator(model_->sortColumn(), horizontalHeader()->sortIndicatorOrder());
    }
    constexpr int widest = 340;
    constexpr int mostFitted = 200;
    for (int column = 0; column < std::min(model_->columnCount(), mostFitted); ++column) {
        // Columns only grow, so that live rows do not make the table twitch.
        const int fitted =
            std::min(widest, std::max(sizeHintForColumn(column) + 14, horizontalHeader()->sectionSizeHint(column)));
        setColumnWidth(column, std::max(fitted, widths[model_->content().headings[column]]));
    }
    fillWidth();
    QItemSelection selection;
    for (int row = 0; row < model_->rowCount() && !selected.empty(); ++row) {
        if (selected.contains(model_->content().id(model_->contentRow(row))))
            selection.select(model_->index(row, 0), model_->index(row, model_->columnCount() - 1));
    }
    if (!selection.empty())
        selectionModel()->setCurrentIndex(selection.front().topLeft(), QItemSelectionModel::NoUpdate);
    selectionModel()->select(selection, QItemSelectionModel::Select);
    updateGeometries();
    horizontalScrollBar()->setValue(scroll.x());
    verticalScrollBar()->setValue(scroll.y());
}

void DataTable::setFillsWidth() { fillsWidth_ = true; }

void DataTable::fillWidth() {
    const int columns = model_->columnCount();
    if (!fillsWidth_ || columns == 0) return;
    const int more =
        std::max(-addedWidth_, static_cast<int>(std::floor(
                                   static_cast<double>(viewport()->width() - horizontalHeader()->length()) / columns)));
    addedWidth_ += more;
    for (int column = 0; more != 0 && column < columns; ++column) setColumnWidth(column, columnWidth(column) + more);
}

void DataTable::resizeEvent(QResizeEvent* event) {
    fillWidth();
    QTableView::resizeEvent(event);
}

std::vector<std::size_t> DataTable::selectedContentRows() const {
    std::vector<std::size_t> rows;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row)
            rows.push_back(model_->contentRow(row));
    }
    return rows;
}

void DataTable::selectId(const std::string& id) {
    const QScopedValueRollback guard(restoring_, true);
    const std::vector<std::size_t> selected = selectedContentRows();
    if (std::ranges::any_of(selected, [&](std::size_t row) { return model_->content().id(row) == id; })) return;
    clearSelection();
    for (int row = 0; row < model_->rowCount(); ++row) {
        if (model_->content().id(model_->contentRow(row)) == id) selectRow(row);
    }
}

void DataTable::copy(TableStyle style) const {
    const TableContent& content = model_->content();
    const bool all = selectedContentRows().size() <= 1;
    std::vector<std::string> columns;
    for (const QString& heading : content.headings) columns.push_back(heading.simplified().toStdString());
    const auto rows = [&](TableWriter& out) {
        for (int row = 0; row < model_->rowCount(); ++row) {
            for (std::size_t column = 0; column < columns.size() && (all || selectionModel()->isRowSelected(row));
                 ++column) {
                const TableCell cell = content.cell(model_->contentRow(row), column);
                // A spreadsheet gets every digit; a document gets what the table shows.
                if (!cell.value.number) {
                    out.text(cell.text.toStdString());
                } else {
                    style >= TableStyle::Markdown ? out.numberAsWritten(cell.text.toStdString())
                                                  : out.number(*cell.value.number);
                }
            }
        }
    };
    std::string text;
    TableWriter::write(style, columns, rows, [&](std::string_view bytes) { text += bytes; });
    QApplication::clipboard()->setText(qt(text));
}

void DataTable::addCopyActions(QMenu& menu) const {
    menu.addAction(tr("Copy as &TSV\tCtrl+C"), this, [this] { copy(TableStyle::SpreadsheetTsv); });
    menu.addAction(tr("Copy as &Markdown"), this, [this] { copy(TableStyle::Markdown); });
    menu.addAction(tr("Copy as &LaTeX"), this, [this] { copy(TableStyle::Latex); });
}

// A click on a check box only checks: it does not also select the row, which would fade all the other runs.
QItemSelectionModel::SelectionFlags DataTable::selectionCommand(const QModelIndex& index, const QEvent* event) const {
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    const int boxEnd = visualRect(index).left() + style()->pixelMetric(QStyle::PM_IndicatorWidth) + 10;
    const bool onBox = mouse != nullptr && index.data(Qt::CheckStateRole).isValid() && mouse->position().x() < boxEnd;
    return onBox ? QItemSelectionModel::NoUpdate : QTableView::selectionCommand(index, event);
}

void DataTable::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) return clearSelection();
    event->matches(QKeySequence::Copy) ? copy(TableStyle::SpreadsheetTsv) : QTableView::keyPressEvent(event);
}

}  // namespace trialview
