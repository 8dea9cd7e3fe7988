#pragma once

#include <string>
#include <string_view>

namespace trialview {

// Histories that were saved with `print` or `str`.

/// `str(history.history)` differs from JSON in its quotes.
bool isPythonText(std::string_view text);
/// Nothing but lines such as `loss: [0.9, 0.7]`, each with another name.
bool isListLines(std::string_view text);
/// Either of those as JSON, which is cut short if the text is. Any other text stays as it is.
std::string jsonOfPythonText(std::string text);

}  // namespace trialview
