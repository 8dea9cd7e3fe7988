#include <sys/fsuid.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <fstream>

#include "readers/loader/trial_loader.h"
#include "readers/storage/folder_watch.h"
#include "tests/live/trial_text.h"
#include "tests/support/event_writer.h"
#include "tests/support/programs.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

constexpr std::string_view smallTable = "step,loss\n0,0.5\n1,0.4\n";

/// Root may read anything. While this lives, the thread and those it starts have only the rights of `nobody`.
struct WithoutPrivileges {
    WithoutPrivileges() { ::setfsuid(65534); }
    WithoutPrivileges(const WithoutPrivileges&) = delete;
    WithoutPrivileges& operator=(const WithoutPrivileges&) = delete;
    ~WithoutPrivileges() { ::setfsuid(::geteuid()); }
};

/// Zero where the kernel does not count.
std::uint64_t bytesReadSoFar() {
    std::string key;
    std::uint64_t bytes = 0;
    std::ifstream("/proc/self/io") >> key >> bytes;
    return bytes;
}

/// A loader that is told of changes by notification alone, with no poll to hide a missing watch.
class NotifiedLoader {
public:
    explicit NotifiedLoader(const fs::path& path)
        : loader_({{path}}, {.beforeListing = [this](const fs::path& folder) { watch_.add(folder); }}) {}

    std::string outline() {
        for (const fs::path& path : watch_.wait({}).paths) loader_.recheck(path);
        loader_.advance({}, {});
        return outlineOf(loader_.trial());
    }

private:
    FolderWatch watch_{builtInFormats().filter(), true};
    TrialLoader loader_;
};

Trial reloaded(TrialLoader& loader) {
    loader.recheckAll(false);
    loader.advance({}, {});
    return loader.trial();
}

std::string gzipped(std::string_view bytes) {
    const ScratchFolder scratch;
    return runToEnd({"gzip", "-c", scratch.write("plain", bytes)}).output;
}

}  // namespace

/// What the loader makes of odd and hostile things on a disk.
class LoaderInputTest : public QObject {
    Q_OBJECT

private slots:
    void anAppendReadsOnlyNewBytes() {
        if (bytesReadSoFar() == 0) QSKIP("This kernel does not count the bytes read");
        const ScratchFolder scratch;
        std::string table = "step,gain\n";
        for (int step = 0; step < 50'000; ++step) table += fmt::format("{},0.123456\n", step);
        scratch.write("log.csv", table);
        scratch.write(eventFileName, scalarRecords("loss", 0, 20'000));
        TrialLoader loader({{scratch.path()}}, {});
        reloaded(loader);
        scratch.append("log.csv", "50000,0.5\n");
        scratch.append(eventFileName, scalarRecords("loss", 20'000, 20'001));
        const std::uint64_t before = bytesReadSoFar();
        QCOMPARE(outlineOf(reloaded(loader)), ".[loss:20001, gain:50001]");
        QVERIFY(bytesReadSoFar() - before < 40'000);
    }

    void aFileThatNoFormatTakesIsNoChange() {
        const ScratchFolder scratch;
        scratch.write("people.csv", "name,age\n");
        TrialLoader loader({{scratch.path()}}, {});
        QVERIFY(loader.advance({}, {}));
        scratch.append("people.csv", "Ada,36\n");
        loader.recheckAll(true);
        QVERIFY(!loader.advance({}, {}));
    }

    void aShortenedFileReadsShortAndSaysSo() {
        const ScratchFolder scratch;
        const InputFilePtr file = InputFile::open(scratch.write("file", "0123456789")).value();
        QCOMPARE(file->read(8, 100), "89");
        QVERIFY(!file->shrank());
        fs::resize_file(scratch.path("file"), 4);
        QCOMPARE(file->read(2, 100), "23");
        QVERIFY(file->shrank());
    }

    void temporaryNamesAreIgnored() {
        const std::string events(eventFileName);
        for (const std::string& name : {events, std::string("metrics.csv"), std::string("train.log.gz")}) {
            QVERIFY(builtInFormats().filter().takesFile(name));
            QVERIFY(!builtInFormats().filter().takesFile("." + name + ".Xb3kQz"));
            for (const char* ending : {".partial", ".5d41402a.partial", ".6eF5b5dA", "_.gstmp"})
                QVERIFY(!builtInFormats().filter().takesFile(name + ending));
        }
        QVERIFY(builtInFormats().filter().takesFile("events.out.tfevents.1700000000.deadbeef"));
        QVERIFY(builtInFormats().filter().takesFile("000000000007_worker_0.tfevents.tmp"));
    }

    void aFolderMadeAgainIsWatchedAgain() {
        const ScratchFolder scratch;
        scratch.write("a/log.csv", smallTable);
        NotifiedLoader loader(scratch.path());
        QCOMPARE(loader.outline(), "a[loss:2]");
        fs::remove_all(scratch.path("a"));
        scratch.write("a/log.csv", "step,gain\n0,1\n");
        QCOMPARE(loader.outline(), "a[gain:1]");
        scratch.append("a/log.csv", "1,2\n");
        QCOMPARE(loader.outline(), "a[gain:2]");
    }

    void aLogIsFollowedInACrowdedFolder() {
        const ScratchFolder scratch;
        for (int shard = 0; shard < 300; ++shard) scratch.write(fmt::format("shard-{}.json", shard), "{}");
        scratch.write("train.log", "step=0 loss=0.5\n");
        TrialLoader first({{scratch.path()}}, {});
        first.advance({.bytes = 1}, {});
        QVERIFY(!first.progress().complete);
        QCOMPARE(outlineOf(first.trial()), ".[loss:1]");

        NotifiedLoader loader(scratch.path());
        QCOMPARE(loader.outline(), ".[loss:1]");
        scratch.append("train.log", "step=1 loss=0.4\n");
        QCOMPARE(loader.outline(), ".[loss:2]");
    }

    void aLinkThatLeadsElsewhereIsNoticed() {
        const ScratchFolder scratch;
        scratch.write("one/deep/log.csv", smallTable);
        scratch.write("two/deep/log.csv", "step,gain\n0,1\n");
        fs::create_directory(scratch.path("opened"));
        fs::create_symlink("../one", scratch.path("opened/latest"));
        NotifiedLoader loader(scratch.path("opened"));
        QCOMPARE(loader.outline(), "latest/deep[loss:2]");
        fs::remove(scratch.path("opened/latest"));
        fs::create_symlink("../two", scratch.path("opened/latest"));
        QCOMPARE(loader.outline(), "latest/deep[gain:1]");
    }

    void theTargetOfALinkMayComeLater() {
        const ScratchFolder scratch;
        fs::create_directory(scratch.path("opened"));
        fs::create_symlink("../target", scratch.path("opened/log.csv"));
        fs::last_write_time(scratch.path("opened"), fs::last_write_time(scratch.path()) - std::chrono::hours(1));
        TrialLoader loader({{scratch.path("opened")}}, {});
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(outlineOf(reloaded(loader)), "");
            scratch.write("target", smallTable);
            QCOMPARE(outlineOf(reloaded(loader)), ".[loss:2]");
            fs::remove(scratch.path("target"));
        }
    }

    void loopsOfLinksEndAndARunKeepsItsOwnName() {
        const ScratchFolder scratch;
        scratch.write("opened/version_3/log.csv", smallTable);
        scratch.write("beside/log.csv", smallTable);
        fs::create_symlink("version_3", scratch.path("opened/latest"));
        fs::create_symlink("..", scratch.path("opened/version_3/up"));
        fs::create_symlink("../..", scratch.path("opened/version_3/further"));
        fs::create_symlink("self.log", scratch.path("opened/self.log"));
        const Trial trial = loadTrial({{scratch.path("opened")}});
        QCOMPARE(outlineOf(trial), "version_3[loss:2]");
        QCOMPARE(warningsOf(trial), "self.log: it is a loop of symbolic links");
    }

    void aNamedPipeIsNeverWaitedFor() {
        const ScratchFolder scratch;
        scratch.write("log.csv", smallTable);
        QCOMPARE(::mkfifo(scratch.path("pipe.log").c_str(), S_IRWXU), 0);
        QCOMPARE(outlineOf(scratch.load()), ".[loss:2]");
        QCOMPARE(warningsOf(scratch.load()), "pipe.log: not a regular file");
        QCOMPARE(loadTrial({{scratch.path("pipe.log")}}).failures.at(0).cause, "not a file or folder");
    }

    void whatIsUnreadableIsNamedAndTriedAgain() {
        const ScratchFolder scratch;
        for (const char* name : {"a/log.csv", "b/secret.csv", "c/log.csv"}) scratch.write(name, smallTable);
        const fs::perms open = fs::perms::all;
        for (const char* name : {"", "a", "a/log.csv", "b", "c/log.csv"}) fs::permissions(scratch.path(name), open);
        for (const char* name : {"b/secret.csv", "c"}) fs::permissions(scratch.path(name), fs::perms::none);
        TrialLoader loader({{scratch.path()}}, {});
        {
            const WithoutPrivileges asNobody;
            if (!InputFile::open(scratch.path("a/log.csv")) || InputFile::open(scratch.path("b/secret.csv")))
                QSKIP("Permissions cannot be tested here");
            const Trial trial = reloaded(loader);
            QCOMPARE(outlineOf(trial), "a[loss:2]");
            QCOMPARE(warningsOf(trial),
                     "secret.csv: cannot open it: Permission denied\nc: cannot list it: Permission denied");
            loader.recheckAll(true);
            QVERIFY(!loader.advance({}, {}));
        }
        for (const char* name : {"b/secret.csv", "c"}) fs::permissions(scratch.path(name), open);
        QCOMPARE(outlineOf(reloaded(loader)), "a[loss:2] b[loss:2] c[loss:2]");
        QCOMPARE(warningsOf(loader.trial()), "");
    }

    void namesNeedNotBeUtf8() {
        const ScratchFolder scratch;
        scratch.write("caf\xE9/\xFF.csv", smallTable);
        NotifiedLoader loader(scratch.path());
        QCOMPARE(loader.outline(), "caf\xE9[loss:2]");
        scratch.append("caf\xE9/\xFF.csv", "2,0.3\n");
        QCOMPARE(loader.outline(), "caf\xE9[loss:3]");
        fs::remove_all(scratch.path("caf\xE9"));  // Qt cannot.
    }

    void gzippedLogsAreRead() {
        const ScratchFolder scratch;
        scratch.write("a/log.csv.gz", gzipped(smallTable));
        scratch.write(fmt::format("b/{}.gz", eventFileName), gzipped(scalarRecords("loss", 0, 5000)));
        scratch.write("c/people.csv.gz", gzipped("name,age\nAda,36\n"));
        TrialLoader loader({{scratch.path()}}, {});
        QCOMPARE(outlineOf(reloaded(loader)), "a[loss:2] b[loss:5000]");
        scratch.append("a/log.csv.gz", gzipped("2,0.3\n"));
        QCOMPARE(outlineOf(reloaded(loader)), "a[loss:3] b[loss:5000]");
        QVERIFY(loader.trial().diagnostics.empty());
    }

    void aCutOrDamagedGzipKeepsItsStart() {
        const ScratchFolder scratch;
        const std::string start = gzipped(smallTable);
        scratch.write("log.csv.gz", start + gzipped("2,0.3\n").substr(0, 5));
        const Trial cut = scratch.load();
        QCOMPARE(outlineOf(cut), ".[loss:2]");
        QVERIFY(warningsOf(cut).starts_with("log.csv.gz: the gzip data is cut short"));
        scratch.write("log.csv.gz", start + "not gzip");
        QCOMPARE(outlineOf(scratch.load()), ".[loss:2]");
        QVERIFY(warningsOf(scratch.load()).starts_with("log.csv.gz: the gzip data is damaged at byte"));
    }

    void aGzipBombIsRefused() {
        const ScratchFolder scratch;
        scratch.write("log.csv", smallTable);
        const std::string member = gzipped(std::string(4 << 20, '\n'));
        scratch.write("bomb.log.gz", gzipped("step=1 loss=2\n"));
        for (int i = 0; i < 256; ++i) scratch.append("bomb.log.gz", member);
        const Trial trial = scratch.load();
        QCOMPARE(outlineOf(trial), ".[loss:2]");
        QCOMPARE(warningsOf(trial), "bomb.log.gz: it unpacks to more than the limit of 2 GiB or 500 times its size");
    }

    void gzippedFilesHoldNoDescriptors() {
        const ScratchFolder scratch;
        const std::string oneBucket = nestedField(6, rawBytes(1.0)) + nestedField(7, rawBytes(3.0));
        const std::string histogram = doubleField(2, 1) + doubleField(3, 3) + oneBucket;
        const std::string packed = gzipped(summaryRecord(0, 1, nestedField(1, "w") + nestedField(5, histogram)));
        constexpr std::size_t runs = 150;
        for (std::size_t run = 0; run < runs; ++run) scratch.write(fmt::format("{}/{}.gz", run, eventFileName), packed);
        rlimit usual{};
        ::getrlimit(RLIMIT_NOFILE, &usual);
        const rlimit few{100, usual.rlim_max};
        ::setrlimit(RLIMIT_NOFILE, &few);
        const Trial trial = scratch.load();
        double values = 0;
        for (const RunPtr& run : trial.runs) {
            const HistogramRecord& record = run->histograms.at(0).records->at(0);
            for (const Bucket& bucket : record.store->readBuckets(record).value_or(std::vector<Bucket>()))
                values += bucket.count;
        }
        ::setrlimit(RLIMIT_NOFILE, &usual);
        QCOMPARE(trial.runs.size(), runs);
        QCOMPARE(values, 3.0 * runs);
    }
};

TRIALVIEW_SUITE(LoaderInputTest);
#include "loader_input_test.moc"
