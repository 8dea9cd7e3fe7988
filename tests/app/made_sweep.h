#pragma once

#include "tests/support/scratch_folder.h"

namespace trialview::testing {

/// Runs `lr0.1_w8_s1` of three rates, two widths and two seeds. The loss falls from 9 to `10 * lr + 8 / w + s / 10`.
inline void writeSweep(const ScratchFolder& folder, int lastStep = 3000) {
    for (const double rate : {0.1, 0.01, 0.001}) {
        for (const int width : {8, 16}) {
            for (const int seed : {1, 2}) {
                const double loss = 10 * rate + 8.0 / width + seed / 10.0;
                folder.write(
                    fmt::format("runs/lr{}_w{}_s{}/metrics.csv", rate, width, seed),
                    fmt::format("step,val/loss,val/acc\n0,9,0\n{},{:.4f},{:.4f}\n", lastStep, loss, 1 - loss / 4));
            }
        }
    }
}

}  // namespace trialview::testing
