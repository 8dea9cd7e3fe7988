#pragma once

#include <array>
#include <cstddef>
#include <unordered_map>

namespace trialview {

/// A state for each shape of line. A log's few busy shapes are found without a look-up in the map.
template <class State>
class ByShape {
public:
    State& operator[](std::size_t shape) {
        auto& [id, state] = recent_.entries[shape % recent_.entries.size()];
        if (state == nullptr || id != shape) {
            id = shape;
            state = &all_[shape];
        }
        return *state;
    }
    bool contains(std::size_t shape) const {
        const auto& [id, state] = recent_.entries[shape % recent_.entries.size()];
        return (state != nullptr && id == shape) || all_.contains(shape);
    }
    const std::unordered_map<std::size_t, State>& all() const { return all_; }

private:
    /// It points into the map, so a copy begins empty.
    struct Recent {
        Recent() = default;
        Recent(const Recent& /*other*/) {}
        Recent& operator=(const Recent&) = delete;

        std::array<std::pair<std::size_t, State*>, 16> entries{};
    };

    std::unordered_map<std::size_t, State> all_;
    Recent recent_;
};

}  // namespace trialview
