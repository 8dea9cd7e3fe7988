#include <fstream>
#include <thread>

#include "tests/live/storages.h"
#include "tests/live/trial_text.h"
#include "tests/support/loopback_remote.h"
#include "tests/support/programs.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

constexpr std::string_view servedTable = "step,loss\n0,0.5\n1,0.4\n";

/// The error; empty if there was none.
std::string fetchFrom(const StoragePtr& location, SyncScope scope = SyncScope::Logs,
                      const std::function<void(SyncProgress)>& onProgress = {}, const std::stop_token& stop = {}) {
    std::vector<Diagnostic> diagnostics;
    const Result<void> fetched = location->fetch({scope, onProgress, stop}, diagnostics);
    return fetched ? "" : fetched.error();
}

std::string cachedOutline(const StoragePtr& location) { return outlineOf(loadTrial({location->label()})); }

}  // namespace

/// Every test runs against a configured remote, an SSH host and S3, each served on this machine.
class RemoteTest : public QObject {
    Q_OBJECT

    std::unique_ptr<LoopbackRemote> remote_;

    const ScratchFolder& served() const { return remote_->served(); }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("protocol");
        for (const char* protocol : {"webdav", "sftp", "s3"}) QTest::newRow(protocol) << protocol;
    }

    void init() {
        QFETCH_GLOBAL(const QString, protocol);
        static const bool hasRclone = runToEnd({"rclone", "version"}).status == 0;
        static const bool hasS3Server = !rcloneWithS3Server().empty();
        if (!hasRclone) QSKIP("rclone is not installed");
        if (protocol == "s3" && !hasS3Server) QSKIP("Set TRIALVIEW_S3_SERVER to an rclone that has `serve s3`");
        remote_ = std::make_unique<LoopbackRemote>();
        served().write("bucket/job/a/log.csv", servedTable);
        const Result<void> serving = remote_->serve(protocol.toStdString());
        QVERIFY2(serving.has_value(), serving ? "" : serving.error().c_str());
    }

    void cleanup() { remote_.reset(); }

    void trackersArriveWithTheirOddlyNamedFiles() {
        const fs::path copy = served().path("bucket/tracked");
        for (const fs::path& source :
             {demo("trackers"), fixture("formats/wandb-python-log/input"), fixture("formats/mlflow-sqlite/input")})
            fs::copy(source, copy, fs::copy_options::recursive);
        const StoragePtr location = storageAt(remote_->location("bucket/tracked"));
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), outlineOf(loadTrial({copy})));
        QVERIFY(fs::exists(location->root() / "wandb/offline-run-20261225_122308-bd4su5vy/files/media/images"));
        const auto tensorSeries = [&] {
            std::size_t count = 0;
            for (const RunPtr& run : loadTrial({location->label()}).runs) count += run->tensors.size();
            return count;
        };
        QCOMPARE(tensorSeries(), 0U);
        QCOMPARE(fetchFrom(location, SyncScope::WithCheckpoints), "");
        QCOMPARE(tensorSeries(), 6U);
    }

    void appendsNewRunsAndDeletionsArrive() {
        served().write("bucket/job/b c/events.out.tfevents.1.host", scalarRecords("gain", 0, 3));
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        QVERIFY(location->fetching() == Storage::Fetching::Repeatedly);
        SyncProgress progress;
        QCOMPARE(fetchFrom(location, SyncScope::Logs, [&](SyncProgress now) { progress = now; }), "");
        QCOMPARE(progress.doneBytes, servedTable.size() + scalarRecords("gain", 0, 3).size());
        QCOMPARE(progress.totalBytes, progress.doneBytes);
        QCOMPARE(cachedOutline(location), "a[loss:2] b c[gain:3]");
        const InputFilePtr beingRead = InputFile::open(location->root() / "a/log.csv").value();

        served().write("bucket/job/a/log.csv", "step,loss\n0,0.9\n1,0.8\n2,0.7\n");
        served().write("bucket/job/d/log.csv", servedTable);
        fs::remove_all(served().path("bucket/job/b c"));
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), "a[loss:3] d[loss:2]");
        QCOMPARE(beingRead->read(0, 100), servedTable);

        served().append("bucket/job/a/log.csv", "3,0.6\n");
        const auto unchanged = stampOf(location->root() / "d/log.csv");
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), "a[loss:4] d[loss:2]");
        QVERIFY(stampOf(location->root() / "d/log.csv") == unchanged);
    }

    void checkpointsComeOnlyOnRequestAndThenStay() {
        const std::array heavy{"a/weights.h5", "a/model.pt", "a/model.tar.gz"};
        const std::array never{"a/model.onnx", ".git/x.json", "venv/site-packages/x.json"};
        for (const char* name : heavy) served().write(fmt::format("bucket/job/{}", name), "x");
        for (const char* name : never) served().write(fmt::format("bucket/job/{}", name), "x");
        served().write("bucket/job/a/metrics.h5", "x");
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        const auto isCached = [&](const char* name) { return fs::exists(location->root() / name); };
        QCOMPARE(fetchFrom(location), "");
        QVERIFY(isCached("a/metrics.h5") && std::ranges::none_of(heavy, isCached));
        QCOMPARE(fetchFrom(location, SyncScope::WithCheckpoints), "");
        QCOMPARE(fetchFrom(location), "");
        QVERIFY(std::ranges::all_of(heavy, isCached) && std::ranges::none_of(never, isCached));
    }

    void aMissingFolderIsAnErrorThatKeepsTheCache() {
        served().write("bucket/other/log.csv", servedTable);
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        QCOMPARE(fetchFrom(location), "");
        fs::rename(served().path("bucket/job"), served().path("bucket/moved"));
        const std::string error = fetchFrom(location);
        QVERIFY2(mentionsAny(error, {"directory not found", "no such folder"}), error.c_str());
        QCOMPARE(cachedOutline(location), "a[loss:2]");
    }

    void aServerThatIsDownGivesTheProgramsOwnError() {
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        QCOMPARE(fetchFrom(location), "");
        remote_->stopServer();
        const std::string error = fetchFrom(location);
        QVERIFY2((error.starts_with("rclone: ") || error.starts_with("ssh: ")) &&
                     contains(lowered(error), "connection refused"),
                 error.c_str());
        QCOMPARE(cachedOutline(location), "a[loss:2]");
    }

    void oneFileCanBeNamed() {
        served().write("bucket/job/a/other.csv", "step,gain\n0,1\n");
        const StoragePtr location = storageAt(remote_->location("bucket/job/a/log.csv"));
        QCOMPARE(fetchFrom(location), "");
        served().append("bucket/job/a/log.csv", "2,0.3\n");
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), ".[loss:3]");
    }

    void aFileThatGrowsWhileItIsCopiedArrives() {
        QFETCH_GLOBAL(const QString, protocol);
        if (protocol == "sftp") QSKIP("`rclone serve sftp` fails on a file that grows");
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        int rows = 2;
        {
            const std::jthread writer([&](const std::stop_token& stop) {
                for (; !stop.stop_requested(); ::usleep(200))
                    served().append("bucket/job/a/log.csv", fmt::format("{},0.5\n", rows++));
            });
            QCOMPARE(fetchFrom(location), "");
            QVERIFY(cachedOutline(location).starts_with("a[loss:"));
        }
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), fmt::format("a[loss:{}]", rows));
    }

    void aLargeLogGetsOnlyItsNewBytesUnlessItWasRewritten_data() {
        QTest::addColumn<QString>("opened");
        QTest::newRow("folder") << "bucket/job";
        QTest::newRow("file") << "bucket/job/b [1]/train.log";
    }
    void aLargeLogGetsOnlyItsNewBytesUnlessItWasRewritten() {
        QFETCH(const QString, opened);
        const std::string name = "bucket/job/b [1]/train.log";
        std::string text(5 << 20, 'x');
        served().write(name, text);
        const StoragePtr location = storageAt(remote_->location(opened.toStdString()));
        const fs::path copy = location->root() / (opened == "bucket/job" ? "b [1]/train.log" : "train.log");
        QCOMPARE(fetchFrom(location), "");
        // A mark in the middle of the copy stays only if that part does not come again.
        std::fstream(copy).seekp(1 << 20).put('!');
        std::string marked = std::string(text).replace(1 << 20, 1, "!");
        for (const char* line : {"one more\n", "and another\n"}) {
            served().append(name, line);
            text += line;
            marked += line;
            QCOMPARE(fetchFrom(location), "");
            QVERIFY(readFile(copy) == marked);
        }
        QCOMPARE(fetchFrom(location), "");
        QVERIFY(readFile(copy) == marked);

        served().write(name, text = "a new first line\n" + text);
        QCOMPARE(fetchFrom(location), "");
        QVERIFY(readFile(copy) == text);
    }

    void aCancelledPassIsMadeGoodByTheNext() {
        served().write("bucket/job/b/events.out.tfevents.1.host", scalarRecords("gain", 0, 20'000));
        const StoragePtr location = storageAt(remote_->location("bucket/job"));
        {
            Environment slow;
            slow.set("RCLONE_BWLIMIT", "50k");
            std::stop_source stop;
            const auto cancel = [&](SyncProgress) { stop.request_stop(); };
            QCOMPARE(fetchFrom(location, SyncScope::Logs, cancel, stop.get_token()), "cancelled");
        }
        QCOMPARE(fetchFrom(location), "");
        QCOMPARE(cachedOutline(location), "a[loss:2] b[gain:20000]");
    }
};

TRIALVIEW_SUITE(RemoteTest);
#include "remote_test.moc"
