#include "readers/loader/source_file.h"

#include "readers/formats/formats.h"
#include "tests/support/event_writer.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

class SourceFileTest : public QObject {
    Q_OBJECT

private slots:
    void newDamageIsReadOnceMore_data() {
        QTest::addColumn<bool>("heals");
        QTest::newRow("it was of a cut in progress") << true;
        QTest::newRow("it is real") << false;
    }

    void newDamageIsReadOnceMore() {
        QFETCH(const bool, heals);
        const ScratchFolder scratch;
        const std::string whole = scalarRecords("loss", 0, 1000);
        const std::string zeroed = std::string(whole).replace(whole.size() / 2, 100, 100, '\0');
        const fs::path path = scratch.write(eventFileName, "");
        const Storage storage(scratch.path(), builtInFormats().filter());
        SourceFile file(storage, path, Weight{}, false);
        const ReadOptions options{.formats = builtInFormats(), .isFollowed = true};
        file.read(options);

        scratch.write(eventFileName, zeroed);
        file.read(options);
        QVERIFY(!file.content()->diagnostics.empty());
        QVERIFY(file.needsRead(true));

        // The file's size and time show no change.
        const auto modified = fs::last_write_time(path);
        scratch.write(eventFileName, heals ? whole : zeroed);
        fs::last_write_time(path, modified);
        file.read(options);
        QCOMPARE(file.content()->diagnostics.empty(), heals);
        QVERIFY(!file.needsRead(true));
    }

    void damageUponDamageIsStillDoubted() {
        const ScratchFolder scratch;
        const std::string whole = scalarRecords("loss", 0, 1000);
        const fs::path path = scratch.write(eventFileName, "");
        const Storage storage(scratch.path(), builtInFormats().filter());
        SourceFile file(storage, path, Weight{}, false);
        const ReadOptions options{.formats = builtInFormats(), .isFollowed = true};
        file.read(options);

        for (std::size_t cut = 1; cut <= 4; ++cut) {
            scratch.write(eventFileName, std::string(whole).replace(cut * whole.size() / 5, 100, 100, '\0'));
            if (cut > 1) QTRY_VERIFY(file.needsRead(true));
            file.read(options);
            QVERIFY(!file.content()->diagnostics.empty());
        }
        const auto modified = fs::last_write_time(path);
        scratch.write(eventFileName, whole);
        fs::last_write_time(path, modified);
        QVERIFY(file.tailDue().has_value());
        QTRY_VERIFY(file.needsRead(true));
        file.read(options);
        QVERIFY(file.content()->diagnostics.empty());
    }
};

TRIALVIEW_SUITE(SourceFileTest);
#include "source_file_test.moc"
