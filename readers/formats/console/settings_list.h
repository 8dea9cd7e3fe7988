#pragma once

#include <set>

#include "readers/formats/console/line_shapes.h"

namespace trialview {

/// The list of settings, one to a line, that a job prints before it trains, and that the next job in the same log
/// prints again.
class SettingsList {
public:
    void noteBeforeTraining(const LineShape& shape) {
        const ShapeMeaning& meaning = shape.meaning();
        if (meaning.values.size() != 1 || meaning.hasMeasure || meaning.hasCounter() || shape.key().empty()) return;
        if (shapes_.empty()) first_ = shape.id();
        shapes_.insert(shape.id());
    }

    /// For each line once training has begun. An `lr: 0.1` among the results is no setting, though the list has it.
    bool comesAgainIn(const LineShape& shape) {
        constexpr std::size_t shortest = 4;
        if (shapes_.size() < shortest) return false;
        const ShapeMeaning& meaning = shape.meaning();
        const bool isListed = !meaning.hasMeasure && shapes_.contains(shape.id());
        const bool followsList = isOpen_;
        isOpen_ = isListed || meaning.beginsJob ||
                  (isOpen_ && meaning.values.empty() && meaning.announced == Mode::Global && !meaning.hasCounter());
        return isListed && (followsList || shape.id() == first_);
    }

private:
    std::set<std::size_t> shapes_;
    std::size_t first_ = 0;
    bool isOpen_ = false;
};

}  // namespace trialview
