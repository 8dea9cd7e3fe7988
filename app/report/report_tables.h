#pragma once

#include "app/report/report.h"

namespace trialview {

// Each is empty where there is nothing to say.

/// Of the groups, if there are any, and of the runs.
std::string resultsOfReport(const ReportInputs& inputs);
std::string paramsOfReport(const Selection& selection);

}  // namespace trialview
