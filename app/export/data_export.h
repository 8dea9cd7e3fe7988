#pragma once

#include <filesystem>

#include "app/charts/plot.h"

namespace trialview {

bool isFigureFile(const std::filesystem::path& file);
bool isDataFile(const std::filesystem::path& file);

/// The tiles' data, each series once and each run's together.
std::vector<Run> dataOf(const std::vector<Tile>& tiles);

/// CSV or HDF5, as the file's ending says.
Result<void> saveData(const std::vector<Run>& runs, bool wide, const std::filesystem::path& file);

}  // namespace trialview
