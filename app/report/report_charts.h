#pragma once

#include "app/report/report.h"

namespace trialview {

/// The dashboard's sections, as far as they fit into `mostBytes`. The charts that do not are named.
std::string chartsOfReport(const ReportInputs& inputs, std::size_t mostBytes, const FigureProgress& progress);

}  // namespace trialview
