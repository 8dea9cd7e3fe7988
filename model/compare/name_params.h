#pragma once

#include <set>

#include "model/runs/run.h"

namespace trialview {

Param paramOfText(std::string_view text);
/// 1e-3 and 0.001 are one value.
std::string valueTextOf(const Param& param);

/// The params that a name such as `lr=0.01_seed=3` spells out.
Params paramsInName(std::string_view name);

/// What a run is called where its name is only `.`.
std::string plainLabelOf(const Run& run);

/// What the runs' names say, each held against its siblings: `lr0.001_w256_s1`, `lr_0.001/width_256/seed_3`.
struct NameParams {
    explicit NameParams(const std::vector<RunPtr>& runs);

    std::vector<Params> params;      ///< By run. None repeats what the runs have recorded themselves.
    std::vector<std::string> rests;  ///< By run: the other words of its name, without those that all runs have.
    std::set<std::string, std::less<>> guessed;  ///< The keys that no run records or spells with `=`.
};

}  // namespace trialview
