#include "readers/loader/source_file.h"

#include "readers/formats/formats.h"
#include "tests/live/trial_text.h"
#include "tests/support/event_writer.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// An event file that has been read once, while it was empty.
struct FollowedFile {
    FollowedFile() { read(); }

    void read() { file.read({.formats = builtInFormats(), .isFollowed = true}); }
    bool isDamaged() const { return !file.content()->diagnostics.empty(); }
    std::string zeroedAt(std::size_t offset) const { return std::string(whole).replace(offset, 100, 100, '\0'); }
    void write(const std::string& bytes) const { scratch.write(eventFileName, bytes); }
    /// With bytes of the same size, the file's size and time show no change.
    void writeUnnoticed(const std::string& bytes) const {
        const auto modified = fs::last_write_time(file.path());
        write(bytes);
        fs::last_write_time(file.path(), modified);
    }

    std::string whole = scalarRecords("loss", 0, 1000);
    ScratchFolder scratch;
    Storage storage{scratch.path(), builtInFormats().filter()};
    SourceFile file{storage, scratch.write(eventFileName, ""), Weight{}, false};
};

}  // namespace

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
        FollowedFile followed;
        const std::string zeroed = followed.zeroedAt(followed.whole.size() / 2);
        followed.write(zeroed);
        followed.read();
        QVERIFY(followed.isDamaged());
        QVERIFY(followed.file.needsRead(true));

        followed.writeUnnoticed(heals ? followed.whole : zeroed);
        followed.read();
        QCOMPARE(followed.isDamaged(), !heals);
        QVERIFY(!followed.file.needsRead(true));
    }

    void damageUponDamageIsStillDoubted() {
        FollowedFile followed;
        for (std::size_t cut = 1; cut <= 4; ++cut) {
            followed.write(followed.zeroedAt(cut * followed.whole.size() / 5));
            if (cut > 1) QTRY_VERIFY(followed.file.needsRead(true));
            followed.read();
            QVERIFY(followed.isDamaged());
        }
        followed.writeUnnoticed(followed.whole);
        QVERIFY(followed.file.tailDue().has_value());
        QTRY_VERIFY(followed.file.needsRead(true));
        followed.read();
        QVERIFY(!followed.isDamaged());
    }
};

TRIALVIEW_SUITE(SourceFileTest);
#include "source_file_test.moc"
