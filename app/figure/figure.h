#pragma once

#include <filesystem>

#include "app/figure/figure_painter.h"

namespace trialview {

inline constexpr std::size_t mostChartsInFigure = 100;

// Any thread may call these, once there is an application.

/// Null if it would be too large.
QImage figureImage(const FigureLayout& layout, double dpi, const FigureProgress& progress = {});
/// The curves get coarser, without losing a spike, until it has at most `mostBytes`, or can shrink no more.
std::string figureSvg(const FigureLayout& layout, std::size_t mostBytes, const FigureProgress& progress = {});
/// PNG, SVG or PDF, as the file's ending says.
Result<std::string> figureBytes(const FigureLayout& layout, const std::filesystem::path& file,
                                const FigureProgress& progress = {});

}  // namespace trialview
