#pragma once

#include "model/compare/choices.h"

namespace trialview {

/// What must be the same in runs that differ only in their seed.
struct SeedGrouping {
    std::vector<std::string> keys;
    bool byName = false;    ///< Also the rest of their names, as in `resnet/seed_1` and `vit/seed_1`.
    bool hasSeeds = false;  ///< Some seed varies.
};

/// All that varies but the seed, without what only says where or when a run was.
SeedGrouping seedGroupingOf(const std::vector<const ChosenRun*>& runs);

/// A path, a time, an id or a machine, by its name.
bool isIncidental(std::string_view key);

}  // namespace trialview
