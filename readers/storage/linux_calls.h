#pragma once

#include <filesystem>

#include "readers/storage/descriptor.h"

namespace trialview {

/// A file in memory that has no name. If it is not valid, `errno` says why.
Descriptor memoryFile();

/// A path by which another process of this user can open the same file.
std::filesystem::path pathOf(int descriptor);

/// A link to the running program. Other processes of this user can run it, even after an upgrade has replaced it.
std::filesystem::path ownProgram();

}  // namespace trialview
