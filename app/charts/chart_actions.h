#pragma once

class QMenu;

namespace trialview {

class ChartView;
struct ExportRequest;

/// What can be done with any chart: limits, copying and export.
void addChartActions(QMenu& menu, ChartView& view);
void copyChart(const ChartView& view);
ExportRequest exportRequestOf(const ChartView& view);

}  // namespace trialview
