#include <QCoreApplication>

#include "readers/formats/helper_roles.h"
#include "tests/support/test_suite.h"

int main(int argc, char** argv) {
    if (const auto status = trialview::runHelperIfAsked(argc, argv)) return *status;
    const QCoreApplication application(argc, argv);
    return trialview::testing::runSuites(argc, argv);
}
