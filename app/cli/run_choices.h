#pragma once

#include "app/cli/commands.h"
#include "app/session/workspace.h"

namespace trialview {

struct ChosenInput {
    Workspace workspace;
    std::shared_ptr<const Selection> selection;
};

/// Loads the paths and selects runs as `--workspace` says, with the other flags on top. Nothing after a failure.
std::optional<ChosenInput> loadAndChoose(Invocation& invocation);

/// False, and a failure of the invocation, unless some run has every name in the metric or expression.
bool checkMetric(Invocation& invocation, const Selection& selection, std::string_view flag, const std::string& text);

}  // namespace trialview
