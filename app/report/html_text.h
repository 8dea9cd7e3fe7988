#pragma once

#include "app/util/qt_text.h"

namespace trialview {

/// For an element's content or a quoted attribute.
inline std::string htmlText(std::string_view text) { return qt(printable(text)).toHtmlEscaped().toStdString(); }

}  // namespace trialview
