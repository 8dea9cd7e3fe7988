#include "app/charts/chart_actions.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

#include "app/charts/chart_view.h"
#include "app/charts/export_request.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

class AxisLimitsDialog : public QDialog {
public:
    explicit AxisLimitsDialog(ChartView& view) : QDialog(view.window()), shown_(view.frame().view().left) {
        setWindowTitle(tr("Axis Limits"));
        setObjectName("axisLimits");
        auto* grid = new QGridLayout(this);
        const Zoom zoom = view.frame().zoomed();
        addRow(*grid, 0, tr("x from"), zoom.x, shown_.x);
        addRow(*grid, 1, tr("y from"), zoom.y, shown_.y);
        grid->addWidget(&message_, 2, 0, 1, 4);
        grid->addWidget(&buttons_, 3, 0, 1, 4);
        connect(&buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(&buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(this, &QDialog::accepted, &view, [this, &view] {
            view.zoomTo({rangeOf(0, shown_.x).value_or(std::nullopt), rangeOf(1, shown_.y).value_or(std::nullopt)});
        });
        check();
    }

private:
    void addRow(QGridLayout& grid, int row, const QString& label, std::optional<Range> set, const Scale& scale) {
        grid.addWidget(new QLabel(label), row, 0);
        grid.addWidget(new QLabel(tr("to")), row, 2);
        for (const int end : {0, 1}) {
            auto* field = new QLineEdit;
            const QString value = qt(roundedText(end == 0 ? scale.range().low : scale.range().high, 8));
            set ? field->setText(value) : field->setPlaceholderText(value);
            connect(field, &QLineEdit::textChanged, this, &AxisLimitsDialog::check);
            grid.addWidget(field, row, 1 + 2 * end);
            fields_.append(field);
        }
    }

    Result<std::optional<Range>> rangeOf(qsizetype row, const Scale& scale) const {
        const std::string low = fields_[2 * row]->text().trimmed().toStdString();
        const std::string high = fields_[2 * row + 1]->text().trimmed().toStdString();
        if (low.empty() && high.empty()) return std::nullopt;
        const Range range{low.empty() ? scale.range().low : parseDouble(low).value_or(notANumber),
                          high.empty() ? scale.range().high : parseDouble(high).value_or(notANumber)};
        if (!std::isfinite(range.low) || !std::isfinite(range.high))
            return failure("A limit must be a number, such as 0.5 or 1e-3.");
        if (range.low >= range.high) return failure("The first limit must be below the second.");
        if (scale.isLog() && range.low <= 0) return failure("A log axis begins above zero.");
        return range;
    }

    void check() {
        const auto x = rangeOf(0, shown_.x);
        const auto y = rangeOf(1, shown_.y);
        message_.setText(x && y ? tr("An axis with both fields empty fits its data.") : qt(x ? y.error() : x.error()));
        buttons_.button(QDialogButtonBox::Ok)->setEnabled(x && y);
    }

    Viewport shown_;
    QList<QLineEdit*> fields_;
    QLabel message_;
    QDialogButtonBox buttons_{QDialogButtonBox::Ok | QDialogButtonBox::Cancel};
};

}  // namespace

void copyChart(const ChartView& view) {
    const auto draw = [chart = FigureChart{view.frame().plot(), view.frame().zoomed()},
                       style = FigureStyle{.dark = view.frame().colors().dark}](const std::stop_token& /*stop*/) {
        return figureImage(layOutFigure({{chart}, style}, style), style.dpi);
    };
    static auto* const copying = new LatestJob;
    copying->run(draw, [](const QImage& image) { QApplication::clipboard()->setImage(image); });
}

void addChartActions(QMenu& menu, ChartView& view) {
    menu.addSeparator();
    menu.addAction(QObject::tr("Axis &Limits\u2026"), &view, [&view] {
        auto* dialog = new AxisLimitsDialog(view);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->open();
    });
    menu.addAction(QObject::tr("Reset &Zoom\tDouble-click"), &view, [&view] { view.zoomTo({}); })
        ->setEnabled(view.frame().zoomed() != Zoom{});
    menu.addSeparator();
    menu.addAction(QObject::tr("&Copy Image\tCtrl+C"), &view, [&view] { copyChart(view); });
    menu.addAction(QObject::tr("&Export\u2026"), &view, [&view] {
        ExportEvent event(exportRequestOf(view));
        QApplication::sendEvent(view.window(), &event);
    });
}

ExportRequest exportRequestOf(const ChartView& view) {
    return {{view.tile()},
            [zoom = view.frame().zoomed()](const std::string& /*key*/, const Plot& /*plot*/) { return zoom; },
            view.frame().plot()->title};
}

}  // namespace trialview
