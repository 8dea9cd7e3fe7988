#pragma once

#include <string_view>

namespace trialview {

/// The message of a line, without what a logger, and whatever collected its output, put before it.
std::string_view withoutLoggerPrefix(std::string_view line);

}  // namespace trialview
