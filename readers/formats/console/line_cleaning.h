#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "readers/kit/scanner.h"

namespace trialview {

struct ProgressBar {
    std::int64_t count = 0, total = 0;
    bool described = false;  ///< It has a label in front, as the bar of Hugging Face's training loop has not.
};

/// A console line without colour codes, progress bar and rank prefix.
struct CleanLine {
    std::string_view text;
    std::string_view worker;
    std::optional<ProgressBar> bar;
    std::string_view barLabel, barPostfix;  ///< Only of a finished bar; the label also of one at 0.
    bool isErased = false;
};

/// The result points into `line` or `scratch`. Only the whole log tells whether `3: ` at its start is a rank.
CleanLine cleanLine(std::string_view line, std::string& scratch, bool hasRankLabels = false);

/// The records of a writer that forgot its line ends: `epoch 1 loss 2.5epoch 2 loss 1.5`. None for any other line.
std::vector<std::string_view> recordsRunTogether(std::string_view message);

}  // namespace trialview
