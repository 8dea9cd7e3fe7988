#pragma once

#include <string>
#include <string_view>

namespace trialview {

/// Text that shows itself, in a cell of a table.
std::string markdownText(std::string_view text);
/// The same for pdfLaTeX without further packages: a character that it lacks is spelled `U+4E2D`.
std::string latexText(std::string_view text);
/// With a true minus, and `1e-5` as a power of ten.
std::string latexNumber(std::string_view digits, bool isBold = false);

}  // namespace trialview
