#include <cstdio>
#include <cstdlib>

#include "app/cli/commands.h"
#include "model/util/machine.h"
#include "readers/formats/helper_roles.h"

int main(int argc, char** argv) {
    using namespace trialview;
    if (const auto status = runHelperIfAsked(argc, argv)) return *status;
    tuneHeap();
    const auto options = parseCommandLine(argc, argv);
    if (!options) return static_cast<int>(options.error());

    Invocation invocation(*options);
    const ExitStatus status = run(invocation);
    // Freeing millions of points one block at a time would only delay the script that waits for us.
    std::fflush(nullptr);
    std::_Exit(static_cast<int>(status));
}
