#include "tests/support/test_suite.h"

#include <map>

namespace trialview::testing {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> all;
    return all;
}

}  // namespace

bool addSuite(const char* name, SuiteFactory make) { return suites().emplace(name, std::move(make)).second; }

int runSuites(int argc, char** argv) {
    QStringList arguments(argv, argv + argc);
    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString();
    if (!wanted.isEmpty() && !suites().contains(wanted)) qFatal("There is no suite %s", qPrintable(wanted));
    int failures = 0;
    for (const auto& [name, make] : suites()) {
        if (wanted.isEmpty() || name == wanted) failures += QTest::qExec(make().get(), arguments);
    }
    return failures == 0 ? 0 : 1;
}

}  // namespace trialview::testing
