#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/naming/mode.h"

namespace trialview {

/// The keys of a JSON object or Python dict that a line prints.
struct DictKeys {
    /// For each number; nested keys are joined with `/`. Empty where the number is in a list or a text.
    std::vector<std::string> keys;
    std::vector<std::size_t> withTotals;  ///< Which of them are the first number of a text such as `"5/500"`.
    Mode mode = Mode::Global;             ///< From a member such as `"split": "val"`.
};

/// `gaps` is the text around the numbers, from the opening brace on.
DictKeys dictKeysOf(std::span<const std::string> gaps);

}  // namespace trialview
