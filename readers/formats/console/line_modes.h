#pragma once

#include "readers/formats/console/shape_meaning.h"

namespace trialview {

/// Follows the mode words of one line from left to right.
class LineModes {
public:
    /// With `inheritsAlways`, even a `val_acc` marks the keys after it, which mostly only a `val acc` does.
    explicit LineModes(bool inheritsAlways) : inheritsAlways_(inheritsAlways) {}

    /// A mode word outside any key holds for the values after it.
    void announce(Mode mode) { announced_ = mode; }
    /// Sets the value's mode and stem. Returns the mode that it will have, which its name may give only later.
    Mode mark(ShapeMeaning::Value& value);

private:
    bool inheritsAlways_;
    Mode announced_ = Mode::Global;
    Mode inherited_ = Mode::Global;  ///< Of the latest mode word inside a key.
};

/// The mode in the text after a number, where it is no part of the next key: ` (val), `, ` on the test set`.
std::optional<Mode> modeAfterValue(std::string_view text);

/// The mode of a field such as `phase: val` or `split=test`, wherever it is on the line.
std::optional<Mode> modeOfField(std::string_view message);

}  // namespace trialview
