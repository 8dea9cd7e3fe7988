#pragma once

#include "app/charts/plot.h"
#include "model/plot/chart_data.h"

namespace trialview {

/// Curves over an x axis, with their bands and marks.
class LinePlot : public Plot {
public:
    explicit LinePlot(ChartData data);

    const ChartData& data() const { return data_; }

    void paint(const Canvas& canvas, const PlotView& view, const Theme& theme) const override;
    void annotate(const Canvas& canvas, const PlotView& view, const Theme& theme,
                  const std::string& focusedRun) const override;
    Range fitY(Range xRange, bool rightAxis) const override;
    std::vector<LegendEntry> legend(const Theme& theme) const override;
    Readout readout(QPointF at, const PlotView& view, const Theme& theme) const override;

private:
    Range wholeY(Range xRange, bool rightAxis) const;
    Range withoutOutliers(Range range, Range xRange, bool rightAxis) const;

    ChartData data_;
};

Tile scalarTile(const ChartSpec& spec, const std::shared_ptr<const ChartInputs>& inputs);

}  // namespace trialview
