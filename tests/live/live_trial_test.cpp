#include "tests/live/followed_trial.h"
#include "tests/support/event_writer.h"
#include "tests/support/programs.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

/// Every test runs with change notification and with polling.
class LiveTrialTest : public QObject {
    Q_OBJECT

    static bool notified() {
        QFETCH_GLOBAL(const bool, useNotification);
        return useNotification;
    }
    static std::string eventsIn(std::string_view folder) { return fs::path(folder) / eventFileName; }

private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("useNotification");
        QTest::newRow("notified") << true;
        QTest::newRow("polling") << false;
    }

    void anAppendLeavesOtherRunsAlone() {
        const ScratchFolder scratch;
        scratch.write(eventsIn("a"), scalarRecords("loss", 0, 100));
        scratch.write(eventsIn("b"), scalarRecords("loss", 0, 3));
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, "a[loss:100] b[loss:3]");
        const auto before = followed.latest();
        QVERIFY(notified() || followed.updates().back().polling);

        scratch.append(eventsIn("a"), scalarRecords("loss", 100, 102));
        TRIALVIEW_AWAIT(followed, "a[loss:102] b[loss:3]");
        const auto after = followed.latest();
        QVERIFY(after->runs[1] == before->runs[1]);
        QVERIFY(after->runs[0]->scalars[0].points.blocks()[0] == before->runs[0]->scalars[0].points.blocks()[0]);
        QCOMPARE(outlineOf(*before), "a[loss:100] b[loss:3]");
    }

    void newFilesRunsAndModesAppear() {
        const ScratchFolder scratch;
        FollowedTrial followed(scratch.path(), notified());
        QVERIFY(followed.waitUntil([](const Trial& trial) { return trial.failures.size() == 1; }));
        scratch.write(eventsIn("deep/a/train"), scalarRecords("loss", 0, 2));
        TRIALVIEW_AWAIT(followed, "deep/a[train loss:2]");
        scratch.write(eventsIn("deep/a/validation"), scalarRecords("loss", 0, 1));
        TRIALVIEW_AWAIT(followed, "deep/a[train loss:2, eval loss:1]");
        scratch.write(eventsIn("b"), scalarRecords("loss", 0, 1));
        TRIALVIEW_AWAIT(followed, "b[loss:1] deep/a[train loss:2, eval loss:1]");
        scratch.append(eventsIn("b"), scalarRecords("val_loss", 0, 1));
        TRIALVIEW_AWAIT(followed, "b[train loss:1, eval val_loss:1] deep/a[train loss:2, eval loss:1]");
        QVERIFY(followed.latest()->failures.empty());
    }

    void twoWritersInOneFolderAreBothFollowed() {
        const ScratchFolder scratch;
        FollowedTrial followed(scratch.path(), notified());
        for (int step = 0; step < 3; ++step) {
            scratch.append("events.out.tfevents.1700000001.host.7", scalarRecords("reward", step, step + 1));
            scratch.append("events.out.tfevents.1700000000.host.6", scalarRecords("loss", step, step + 1));
            TRIALVIEW_AWAIT(followed, fmt::format(".[loss:{0}, reward:{0}]", step + 1));
        }
    }

    void aTableRewrittenWithANewColumnIsReadAgain() {
        const ScratchFolder scratch;
        scratch.write("metrics.csv", "loss,step\n0.5,0\n0.4,1\n");
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
        scratch.write("metrics.csv", "acc,loss,step\n,0.5,0\n,0.4,1\n0.9,0.3,2\n");
        TRIALVIEW_AWAIT(followed, ".[loss:3, acc:1]");
        QCOMPARE(valuesOf(*followed.latest()->runs[0]), "0.5 0.4 0.3");
        QCOMPARE(followed.everWarned(), "");
    }

    void halfARecordWaitsWithoutAWarning() {
        const ScratchFolder scratch;
        const std::string record = scalarRecords("loss", 1, 2);
        scratch.write(eventFileName, scalarRecords("loss", 0, 1));
        FollowedTrial followed(scratch.path(), notified());
        std::size_t written = 0;
        for (const std::size_t end : {std::size_t{5}, std::size_t{20}, record.size() - 1}) {
            scratch.append(eventFileName, record.substr(written, end - written));
            written = end;
            QVERIFY(followed.waitUntil([&](const Trial& trial) {
                return trial.diagnostics.size() == 1 && trial.diagnostics[0].cause.ends_with(counted(end, "byte"));
            }));
        }
        scratch.append(eventFileName, record.substr(written));
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
        QVERIFY(followed.latest()->diagnostics.empty());
        QCOMPARE(followed.everWarned(), "");
    }

    void halfALineWaitsForItsRest() {
        const ScratchFolder scratch;
        scratch.write("log.csv", "step,loss\n0,0.5\n");
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:1]");
        scratch.append("log.csv", "1,0.4\n2,0.1");
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
        scratch.append("log.csv", "25\n3,0.1");
        TRIALVIEW_AWAIT(followed, ".[loss:3]");
        QCOMPARE(valuesOf(*followed.latest()->runs[0]), "0.5 0.4 0.125");
        followed.live().reloadNow();
        TRIALVIEW_AWAIT(followed, ".[loss:4]");
        QCOMPARE(followed.everWarned(), "");
    }

    void aSavedFileGivesItsLastLineEvenIfItsClockIsAhead() {
        const ScratchFolder scratch;
        const fs::path file = scratch.write("log.csv", "step,loss\n0,0.5\n1,0.4");
        fs::last_write_time(file, fs::last_write_time(file) + std::chrono::hours(1));
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
    }

    void aDocumentThatStaysBrokenIsWarnedOfAfterAll() {
        const ScratchFolder scratch;
        scratch.write("log.csv", "step,loss\n0,0.5\n");
        scratch.write("hparams.yaml", "layers: [64, ");
        FollowedTrial followed(scratch.path(), notified());
        QVERIFY(followed.waitUntil([](const Trial& trial) { return warningsOf(trial).starts_with("hparams.yaml"); }));
    }

    void aFileIsShortenedReplacedAndDeleted() {
        const ScratchFolder scratch;
        const fs::path file = scratch.write(eventFileName, scalarRecords("loss", 0, 9));
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:9]");
        fs::resize_file(file, scalarRecords("loss", 0, 4).size());
        TRIALVIEW_AWAIT(followed, ".[loss:4]");
        fs::rename(scratch.write(".copy", scalarRecords("gain", 0, 4)), file);
        TRIALVIEW_AWAIT(followed, ".[gain:4]");
        fs::remove(file);
        TRIALVIEW_AWAIT(followed, "");
    }

    void aFileMayShrinkWhileItIsRead() {
        const ScratchFolder scratch;
        const std::string bytes = scalarRecords("loss", 0, 20'000);
        const fs::path file = scratch.write(eventFileName, bytes);
        FollowedTrial followed(scratch.path(), notified());
        for (std::size_t round = 1; round <= 300; ++round) {
            followed.live().reloadNow();
            const std::size_t kept = round * 7919 % bytes.size();
            fs::resize_file(file, kept);
            scratch.append(eventFileName, std::string_view(bytes).substr(kept));
        }
        const Trial fresh = scratch.load();
        const bool agrees = followed.waitUntil([&](const Trial& trial) { return differenceOf(trial, fresh).empty(); });
        QVERIFY2(agrees, (differenceOf(*followed.latest(), fresh) + warningsOf(*followed.latest())).c_str());
    }

    void theOpenedFolderIsDeletedAndMadeAgain() {
        const ScratchFolder scratch;
        FollowedTrial followed(scratch.path("logs"), notified());
        for (int round = 1; round <= 4; ++round) {
            scratch.write(eventsIn("logs/a"), scalarRecords("loss", 0, round * 10));
            TRIALVIEW_AWAIT(followed, fmt::format("a[loss:{}]", round * 10));
            scratch.append(eventsIn("logs/a"), scalarRecords("loss", 100, 101));
            TRIALVIEW_AWAIT(followed, fmt::format("a[loss:{}]", round * 10 + 1));
            fs::remove_all(scratch.path("logs"));
            if (round % 2 == 1) continue;
            QVERIFY(followed.waitUntil([](const Trial& trial) {
                return trial.failures.size() == 1 && trial.failures[0].cause == "No such file or directory";
            }));
        }
    }

    void theOpenedFolderIsSwappedByRename() {
        const ScratchFolder scratch;
        scratch.write(eventsIn("logs/a/b"), scalarRecords("old", 0, 2));
        scratch.write(eventsIn("next/a/b"), scalarRecords("new", 0, 1));
        FollowedTrial followed(scratch.path("logs"), notified());
        TRIALVIEW_AWAIT(followed, "a/b[old:2]");
        fs::rename(scratch.path("logs"), scratch.path("last"));
        fs::rename(scratch.path("next"), scratch.path("logs"));
        TRIALVIEW_AWAIT(followed, "a/b[new:1]");
        scratch.append(eventsIn("logs/a/b"), scalarRecords("new", 1, 2));
        TRIALVIEW_AWAIT(followed, "a/b[new:2]");
    }

    void aRenamedRunIsStillFollowed() {
        const ScratchFolder scratch;
        scratch.write(eventsIn("a/train"), scalarRecords("loss", 0, 1));
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, "a[train loss:1]");
        fs::rename(scratch.path("a"), scratch.path("b"));
        TRIALVIEW_AWAIT(followed, "b[train loss:1]");
        scratch.append(eventsIn("b/train"), scalarRecords("loss", 1, 2));
        TRIALVIEW_AWAIT(followed, "b[train loss:2]");
    }

    void aFileOpenedByNameIsFollowed() {
        const ScratchFolder scratch;
        scratch.write("other.csv", "step,gain\n0,1\n");
        FollowedTrial followed(scratch.write("progress", "step,loss\n0,0.5\n"), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:1]");
        scratch.append("progress", "1,0.4\n");
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
        fs::remove(scratch.path("progress"));
        TRIALVIEW_AWAIT(followed, "");
        scratch.write("progress", "step,loss\n0,0.5\n");
        TRIALVIEW_AWAIT(followed, ".[loss:1]");
    }

    void aPauseHoldsChangesBackUntilAReloadOrItsEnd() {
        const ScratchFolder scratch;
        scratch.write(eventFileName, scalarRecords("loss", 0, 1));
        FollowedTrial followed(scratch.path(), notified());
        TRIALVIEW_AWAIT(followed, ".[loss:1]");
        followed.live().setPaused(true);
        // Once this reload has answered, no pass that began before the pause is still under way.
        const auto first = followed.latest();
        followed.live().reloadNow();
        QVERIFY(followed.waitUntil([&](const Trial& trial) { return &trial != first.get(); }));

        scratch.append(eventFileName, scalarRecords("loss", 1, 2));
        std::this_thread::sleep_for(std::chrono::milliseconds(150));
        QCOMPARE(outlineOf(*followed.latest()), ".[loss:1]");
        followed.live().reloadNow();
        TRIALVIEW_AWAIT(followed, ".[loss:2]");
        scratch.append(eventFileName, scalarRecords("loss", 2, 3));
        followed.live().setPaused(false);
        TRIALVIEW_AWAIT(followed, ".[loss:3]");
    }

    void aFirstLoadCanBePausedOrDestroyedAtAnyMoment() {
        const ScratchFolder scratch;
        const std::string bytes = scalarRecords("loss", 0, 1000);
        std::string large;
        while (large.size() < 10 << 20) large += bytes;
        scratch.write(eventFileName, large);
        for (const int milliseconds : {0, 1, 3, 10}) {
            const FollowedTrial destroyed(scratch.path(), notified());
            std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
        }
        FollowedTrial followed(scratch.path(), notified());
        followed.live().setPaused(true);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        followed.live().setPaused(false);
        TRIALVIEW_AWAIT(followed, ".[loss:1000]");
        const std::vector<LiveUpdate> updates = followed.updates();
        QVERIFY(!updates.front().progress.complete);
        QCOMPARE(updates.back().progress.doneBytes, large.size());
        QCOMPARE(followed.everWarned(), "");
    }

    void aRealWriterIsFollowedDirectlyAndThroughRsync() {
        if (runToEnd({"rsync", "--version"}).status != 0) QSKIP("rsync is not installed");
        const ScratchFolder scratch;
        scratch.write("events", scalarRecords("gain", 0, 200));
        scratch.write("job/run/train.log", "");
        // `dd` cuts the records at odd places, as a buffered writer does.
        const std::string script = R"(cd "$0"; for i in $(seq 0 39); do
            printf 'step=%d lo' $i >> job/run/train.log
            dd if=events bs=251 skip=$i count=1 status=none >> job/run/events.out.tfevents.1.host; sleep 0.01
            printf 'ss=0.%d\n' $i >> job/run/train.log
            done; touch ended)";
        FollowedTrial direct(scratch.path("job"), notified());
        FollowedTrial copied(scratch.path("copy"), notified());
        const auto writer = ChildProcess::start({"sh", "-ec", script, scratch.path()}, ChildProcess::Errors::Discard);
        QVERIFY(writer.has_value());
        bool ended = false;
        for (int pass = 0; !ended && pass < 1000; ++pass) {
            ended = fs::exists(scratch.path("ended"));
            const std::string way = pass % 3 == 2 ? "--inplace" : "--no-inplace";
            QCOMPARE(runToEnd({"rsync", "-a", way, scratch.path("job/"), scratch.path("copy")}).output, "");
        }
        QCOMPARE((*writer)->finish(), 0);
        TRIALVIEW_AWAIT(direct, "run[gain:200, loss:40]");
        TRIALVIEW_AWAIT(copied, "run[gain:200, loss:40]");
        QCOMPARE(direct.everWarned() + copied.everWarned(), "");
    }
};

TRIALVIEW_SUITE(LiveTrialTest);
#include "live_trial_test.moc"
