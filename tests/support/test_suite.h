#pragma once

#include <QTest>
#include <functional>
#include <memory>

template <>
inline char* QTest::toString(const std::string& text) {
    return qstrdup(text.c_str());
}

namespace trialview::testing {

using SuiteFactory = std::function<std::unique_ptr<QObject>()>;

bool addSuite(const char* name, SuiteFactory make);

/// Runs the suite that the first argument names, or all of them. Other arguments go to Qt Test.
int runSuites(int argc, char** argv);

}  // namespace trialview::testing

/// Links a Qt Test class into its program. The class is named as its file: `CsvTest` in `csv_test.cpp`.
#define TRIALVIEW_SUITE(Suite) \
    const bool added##Suite = trialview::testing::addSuite(#Suite, [] { return std::make_unique<Suite>(); })
