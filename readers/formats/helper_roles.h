#pragma once

#include "readers/formats/hdf5/helper_main.h"
#include "readers/storage/ssh/askpass.h"

namespace trialview {

/// A program that loads trials is also started as its own helper. Then this does that job and gives the exit status.
inline std::optional<int> runHelperIfAsked(int argc, char** argv) {
    if (const auto status = runHdf5HelperIfAsked(argc, argv)) return status;
    return runAskpassIfAsked(argc, argv);
}

}  // namespace trialview
