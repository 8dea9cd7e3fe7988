#pragma once

#include "readers/formats/console/line_parts.h"

namespace trialview {

struct PlaceOnLine {
    bool isFirstField = false, followsEpoch = false;
};

/// The word of a counter whose key is a single letter, or stands after its number. A word that is taken from after the
/// number leaves the line, where it would begin the next key.
std::optional<std::string> counterSpelledOtherwise(LineParts& line, std::size_t i, std::string_view key,
                                                   PlaceOnLine place);

}  // namespace trialview
