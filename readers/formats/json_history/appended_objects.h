#pragma once

#include <string>
#include <string_view>

namespace trialview {

/// What `json.dump` leaves in a file that is opened for appending, as an array: indented objects, or objects with no
/// line end between them. It is cut short if the last one is, and empty for any other text, such as JSON lines.
std::string arrayOfAppendedObjects(std::string_view text);

}  // namespace trialview
