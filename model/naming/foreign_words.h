#pragma once

#include <string_view>

#include "model/naming/mode.h"

namespace trialview {

// What logs say in other languages than English.

bool isForeignEpoch(std::string_view word);
bool isForeignStep(std::string_view word);

// Chinese sets no spaces between its words.

/// The `epoch` of `当前epoch`, unless the Chinese makes it a total or the best.
std::string_view afterChinese(std::string_view word);
/// `损失为` is "the loss is".
std::string_view withoutChineseVerb(std::string_view key);
MarkedName splitChineseMode(std::string_view name);
bool speaksOfBestInChinese(std::string_view text);

}  // namespace trialview
