#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>

#include "model/util/result.h"

namespace trialview {

struct FileSurvey;

/// Gives the files behind the open runs, and may wait for the loader.
using FileLister = std::function<FileSurvey(const std::stop_token&)>;

/// Fails if `output` is, under any of its names, a file that was read as training output.
Result<void> checkNotAnInput(const std::filesystem::path& output, const FileLister& listFiles,
                             const std::stop_token& stop = {});

/// HDF5 and wide CSV look like any log. Says so if such a file lies in an opened folder; else empty.
std::string remarkOnPlace(const std::filesystem::path& output, bool isWide, const std::vector<std::string>& sources);

}  // namespace trialview
