#pragma once

#include "readers/formats/console/line_fields.h"

namespace trialview {

/// One record as rows of `| key | value |` between two rules, as Stable-Baselines3 and Spinning Up print it.
class BoxTable {
public:
    /// Whether the line is such a row, or the rule under one in a grid. `close` comes first if `endsBefore` the line.
    bool takeRow(std::string_view message);
    /// Grids that follow each other may have no line between them but a rule.
    bool endsBefore(std::string_view message) const;
    bool isOpen() const { return !rows_.empty() || !group_.empty(); }
    bool endsInRule() const { return rowsSinceRule_ == 0; }
    /// At the line after the last row. False if the box is no record. The fields last until the next row.
    bool close(LineFields& fields, bool hasPlainBoxes);
    /// Whether a box was taken for settings, and the next of its kind then counted on.
    bool refusedRecord() const { return refusedRecord_; }

private:
    std::vector<std::pair<std::string, double>> rows_, closed_;
    std::string group_;
    std::size_t rowsSinceRule_ = 0;
    std::optional<double> lastCount_;
    std::string refusedKey_;  ///< The first of the last box, if that was refused.
    bool refusedRecord_ = false;
};

}  // namespace trialview
