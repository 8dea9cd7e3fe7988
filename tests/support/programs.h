#pragma once

#include "readers/storage/child_process.h"

namespace trialview::testing {

struct ProgramOutcome {
    int status = -1;
    std::string output;  ///< With its errors.
};

inline ProgramOutcome runToEnd(const std::vector<std::string>& arguments) {
    const auto child = ChildProcess::start(arguments, ChildProcess::Errors::WithOutput);
    if (!child) return {-1, child.error()};
    (*child)->closeInput();
    ProgramOutcome outcome;
    std::string buffer(4096, '\0');
    while (const std::size_t got = (*child)->receive(buffer, ChildProcess::Deadline::max(), {}).value_or(0))
        outcome.output.append(buffer, 0, got);
    outcome.status = (*child)->finish();
    return outcome;
}

}  // namespace trialview::testing
