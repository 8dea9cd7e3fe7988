#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace trialview {

enum class Mode : std::uint8_t { Train, Eval, Test, Predict, Global };

inline constexpr std::array allModes{Mode::Train, Mode::Eval, Mode::Test, Mode::Predict, Mode::Global};

constexpr bool isEvaluation(Mode mode) { return mode == Mode::Eval || mode == Mode::Test; }

std::string_view modeName(Mode mode);

/// The mode that a folder's name or a marker stands for (`validation`, `Training`), in any letter case.
std::optional<Mode> modeOfWord(std::string_view word);

struct MarkedName {
    Mode mode = Mode::Global;
    std::string metric;
};

/// Removes one mode marker (`val_loss`, `Loss/train`, `Val Loss`). If `known` is not global, only a marker of that mode
/// goes.
MarkedName splitModeMarker(std::string_view name, Mode known = Mode::Global);

}  // namespace trialview
