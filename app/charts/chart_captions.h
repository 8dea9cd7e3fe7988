#pragma once

#include "app/charts/plot.h"

namespace trialview {

/// What stands around a plot: title, legend, axis titles, colour bar and notes. All of it is painted as plain text.
class ChartCaptions {
public:
    ChartCaptions() = default;
    ChartCaptions(PlotPtr plot, const Theme& theme, const QFont& font, QSizeF size);

    const QFont& smallFont() const { return small_; }
    /// What is left for the plot and its tick labels.
    QRectF freeArea() const { return free_; }
    void paint(QPainter& painter, const QRectF& plotArea) const;
    /// Null if there is none.
    const PlotLink* linkAt(QPointF position) const;
    /// Where each of the plot's links is.
    const std::vector<QRectF>& linkAreas() const { return links_; }

private:
    struct PlacedEntry {
        LegendEntry entry;
        QPointF at;
    };

    double layOutLegend(double top, int mostRows);
    double layOutNotes();
    QString fittedTitle() const;
    void paintColorBar(QPainter& painter, const ColorBar& bar, const QRectF& plotArea) const;
    void paintTurned(QPainter& painter, const QString& text, double left, const QRectF& plotArea) const;

    PlotPtr plot_;
    const Theme* theme_ = nullptr;
    QFont small_, bold_;
    QSizeF size_;
    QRectF free_, notesArea_;
    QString yTitle_, notes_;
    double titleRoom_ = 0;
    std::vector<PlacedEntry> legend_;
    std::vector<QRectF> links_;
};

}  // namespace trialview
