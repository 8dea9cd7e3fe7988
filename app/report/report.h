#pragma once

#include "app/figure/figure_painter.h"
#include "app/session/workspace.h"

namespace trialview {

struct ReportInputs {
    Workspace workspace;
    std::shared_ptr<const Selection> selection;
    std::shared_ptr<StatisticsCache> statistics;
    std::vector<Diagnostic> problems;
    std::string title;  ///< Empty for the names of the opened paths.
};

inline constexpr std::size_t mostReportBytes = 4'800'000;

/// One HTML page that needs nothing else. Any thread may make it, once there is an application.
std::string reportOf(const ReportInputs& inputs, const FigureProgress& progress = {});

}  // namespace trialview
