#include "app/charts/pivot_plot.h"

#include "app/util/qt_text.h"

namespace trialview {
namespace {

class PivotPlot : public Plot {
public:
    PivotPlot(Pivot pivot, NumberStyle style)
        : pivot_(std::move(pivot)), printed_(printedResults(pivot_.cells, Pivot::resultColumn, style)) {
        title = oneLine(pivot_.result().title);
        const auto axisOf = [](const std::string& key, const std::vector<std::string>& values) {
            return Axis{
                .title = oneLine(key), .range = {-0.5, static_cast<double>(values.size()) - 0.5}, .names = values};
        };
        x = axisOf(pivot_.across, pivot_.columns);
        y = axisOf(pivot_.down, {pivot_.rows.rbegin(), pivot_.rows.rend()});
        for (std::size_t i = 0; i < printed_.size(); ++i) {
            if (isSound(i)) sound_.add(pivot_.at(i).number.value_or(0));
        }
        if (std::ranges::any_of(printed_, &PaperTable::Cell::diverged))
            notes.append(QObject::tr("\u2020 A run ended in NaN"));
        if (!pivot_.mixed.empty())
            notes.append(QObject::tr("Also averaged over %1").arg(oneLine(joined(pivot_.mixed, ", "))));
    }

    void paint(const Canvas& canvas, const PlotView& view, const Theme& theme) const override {
        for (std::size_t i = 0; i < printed_.size(); ++i)
            canvas.painter.fillRect(areaOf(i, view.left).adjusted(0.5, 0.5, -0.5, -0.5), colorAt(i, theme));
    }

    void annotate(const Canvas& canvas, const PlotView& view, const Theme& theme,
                  const RunId& /*focusedRun*/) const override {
        QFont font = canvas.painter.font();
        for (std::size_t i = 0; i < printed_.size(); ++i) {
            const QRectF area = areaOf(i, view.left);
            PaperTable::Cell cell = printed_[i];
            font.setBold(cell.isBest);
            const QFontMetricsF metrics(font);
            const QString whole = qt(plainTextOf(cell));
            cell.reach.clear();
            cell.extremes.clear();
            canvas.painter.setFont(font);
            canvas.painter.setPen(qGray(colorAt(i, theme).rgb()) < 140 ? Qt::white : Qt::black);
            for (const QString& text : {whole, QString(whole).replace(" \u00b1", "\n\u00b1"), qt(plainTextOf(cell))}) {
                const QSizeF size = metrics.size(0, text);
                if (size.width() + 6 > area.width() || size.height() > area.height()) continue;
                canvas.painter.drawText(area, Qt::AlignCenter, text);
                break;
            }
        }
    }

    Readout readout(QPointF at, const PlotView& view, const Theme& theme) const override {
        for (std::size_t i = 0; i < printed_.size(); ++i) {
            if (!areaOf(i, view.left).contains(at) || !printed_[i].isNumber) continue;
            const std::size_t count = pivot_.at(i).spread.value_or(Spread{}).count;
            return {oneLine(pivot_.cells.rows[i].cells[RunTable::nameColumn].text.value_or("")),
                    {{colorAt(i, theme), title, qt(fmt::format("{}, n={}", plainTextOf(printed_[i]), count))}}};
        }
        return {};
    }

private:
    bool isSound(std::size_t i) const {
        return !pivot_.at(i).diverged && std::isfinite(pivot_.at(i).number.value_or(notANumber));
    }

    QColor colorAt(std::size_t i, const Theme& theme) const {
        if (!isSound(i)) return theme.grid;
        const double place = Scale(sound_, false).toUnit(pivot_.at(i).number.value_or(0));
        return Theme::sequential(pivot_.result().better.isHigher() ? place : 1 - place);
    }

    QRectF areaOf(std::size_t i, const Viewport& view) const {
        const auto column = static_cast<double>(i % pivot_.columns.size());
        const std::size_t fromBottom = pivot_.rows.size() - 1 - i / pivot_.columns.size();
        const auto row = static_cast<double>(fromBottom);
        return QRectF(QPointF(view.pixelX(column - 0.5), view.pixelY(row + 0.5)),
                      QPointF(view.pixelX(column + 0.5), view.pixelY(row - 0.5))) &
               QRectF(0, 0, view.width, view.height);
    }

    Pivot pivot_;
    std::vector<PaperTable::Cell> printed_;
    Range sound_;
};

}  // namespace

PlotPtr pivotPlot(Pivot pivot, NumberStyle style) { return std::make_shared<const PivotPlot>(std::move(pivot), style); }

}  // namespace trialview
