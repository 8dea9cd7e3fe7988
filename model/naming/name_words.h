#pragma once

#include <string_view>
#include <vector>

namespace trialview {

/// A piece of a folder's name: `lr0.001`, `batch_size_32`, `opt_adam`, or a word with no value.
struct NameWord {
    std::string_view text;
    std::string_view key{}, value{};  ///< Empty for a plain word.
};

/// Dates, bare numbers and random ids are left out.
std::vector<NameWord> wordsInFolderName(std::string_view name);

/// `run`, `version` and the like, which only number the runs.
bool numbersRuns(std::string_view key);

}  // namespace trialview
