#pragma once

#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

namespace trialview::testing {

// Tables of logs, each with the series that it must give.

inline void addColumns() {
    QTest::addColumn<QString>("log");
    QTest::addColumn<QString>("series");
}

inline void row(const char* name, const char* log, const char* series) { QTest::newRow(name) << log << series; }

inline void compareRow() {
    QFETCH(const QString, log);
    QFETCH(const QString, series);
    QCOMPARE(Loaded("train.log", log.toStdString()).scalars().join("; "), series);
}

}  // namespace trialview::testing
