#include <numeric>

#include "readers/formats/formats.h"
#include "readers/storage/archive.h"
#include "readers/storage/cache.h"
#include "tests/live/storages.h"
#include "tests/live/trial_text.h"
#include "tests/support/environment.h"
#include "tests/support/event_writer.h"
#include "tests/support/programs.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

constexpr std::string_view archivedTable = "step,loss\n0,0.5\n1,0.4\n";

/// Written here, since `tar` refuses to make the entries that matter most.
std::string tarHeader(std::string_view name, std::uint64_t size, char type = '0', std::string_view link = {}) {
    std::string header(512, '\0');
    const auto put = [&](std::size_t at, std::string_view text) { header.replace(at, text.size(), text); };
    put(0, name);
    put(100, "0000644");
    put(124, fmt::format("{:011o}", size));
    put(136, "14524770400");
    put(148, "        ");
    header[156] = type;
    put(157, link);
    put(257, "ustar");
    put(263, "00");
    const auto add = [](unsigned sum, char c) { return sum + static_cast<unsigned char>(c); };
    put(148, fmt::format("{:06o}", std::accumulate(header.begin(), header.end(), 0U, add)) + '\0');
    return header;
}

std::string tarFile(std::string_view name, std::string_view bytes, char type = '0') {
    return tarHeader(name, bytes.size(), type).append(bytes).append(511 - (bytes.size() + 511) % 512, '\0');
}

/// A folder for archives, with a cache of its own.
class ArchiveFolder : public ScratchFolder {
public:
    ArchiveFolder() { environment_.set("XDG_CACHE_HOME", path("cache")); }

    fs::path pack(const std::string& name, std::string_view tar) const {
        return write(name, runToEnd({"gzip", "-c", write("plain", std::string(tar).append(1024, '\0'))}).output);
    }

    /// With the faults of unpacking among its diagnostics and failures.
    static Trial open(const fs::path& archive) {
        const StoragePtr storage = storageAt(archive);
        std::vector<Diagnostic> diagnostics;
        const Result<void> fetched = storage->fetch({}, diagnostics);
        Trial trial;
        if (fetched) {
            trial = loadTrial({archive});
        } else {
            trial.failures.push_back({archive, {}, fetched.error()});
        }
        trial.diagnostics.insert(trial.diagnostics.begin(), diagnostics.begin(), diagnostics.end());
        return trial;
    }

private:
    Environment environment_;
};

}  // namespace

class ArchiveTest : public QObject {
    Q_OBJECT

private slots:
    void trackersAndCheckpointsOpenAsInAFolder() {
        const ArchiveFolder folder;
        for (const fs::path& source : {demo("trackers"), fixture("formats/mlflow-sqlite/input")}) {
            QCOMPARE(runToEnd({"tar", "-czf", folder.path("all.tar.gz"), "-C", source, "."}).status, 0);
            const Trial trial = ArchiveFolder::open(folder.path("all.tar.gz"));
            QCOMPARE(outlineOf(trial), outlineOf(loadTrial({source})));
            QCOMPARE(trial.runs.back()->tensors.size(), loadTrial({source}).runs.back()->tensors.size());
        }
    }

    void anArchiveOpensLikeItsFolder() {
        const ArchiveFolder scratch;
        const fs::path archive = scratch.path("job.tar.gz");
        QCOMPARE(runToEnd({"tar", "-czf", archive, "-C", fixture("live/hf-trainer"), "."}).status, 0);
        const Trial trial = ArchiveFolder::open(archive);
        QCOMPARE(outlineOf(trial), outlineOf(loadTrial({{fixture("live/hf-trainer")}})));
        QCOMPARE(trial.runs.at(0)->folder, archive.string() + "/all-sources");
        QCOMPARE(warningsOf(trial), "");
        QVERIFY(fs::status(cacheFolder()).permissions() == fs::perms::owner_all);
    }

    void itIsUnpackedAgainOnlyAfterAChange() {
        const ArchiveFolder scratch;
        const fs::path archive =
            scratch.pack("job.tgz", tarFile("a/log.csv", archivedTable) + tarFile("a/model.onnx", "x"));
        QCOMPARE(outlineOf(ArchiveFolder::open(archive)), "a[loss:2]");
        const fs::path unpacked = storageAt(archive)->root();
        QVERIFY(!fs::exists(unpacked / "a/model.onnx"));
        const auto stamp = stampOf(unpacked / "a/log.csv");
        QCOMPARE(outlineOf(ArchiveFolder::open(archive)), "a[loss:2]");
        QVERIFY(stampOf(unpacked / "a/log.csv") == stamp);
        scratch.pack("job.tgz", tarFile("b/log.csv", archivedTable));
        QCOMPARE(outlineOf(ArchiveFolder::open(archive)), "b[loss:2]");
    }

    void namesNeedNotBeAscii() {
        const ArchiveFolder scratch;
        const std::string tar = tarFile("header", "22 path=café/log.csv\n", 'x') + tarFile("short", archivedTable) +
                                tarFile("z\xFF/log.csv", archivedTable);
        QCOMPARE(outlineOf(ArchiveFolder::open(scratch.pack("job.tgz", tar))), "café[loss:2] z\xFF[loss:2]");
        fs::remove_all(cacheFolder());  // Qt cannot.
    }

    void noEntryLeavesTheCache() {
        const ArchiveFolder scratch;
        const fs::path victim = scratch.write("outside/victim.csv", "untouched");
        const std::string tar =
            tarFile("../../../../outside/up.csv", archivedTable) + tarFile("a/../../side.csv", archivedTable) +
            tarFile(scratch.path("outside/rooted.csv").native(), archivedTable) +
            tarHeader("door", 0, '2', victim.parent_path().native()) + tarFile("door/in.csv", archivedTable) +
            tarHeader("soft.csv", 0, '2', victim.native()) + tarHeader("hard.csv", 0, '1', victim.native()) +
            tarHeader("pipe.csv", 0, '6') + tarFile("soft.csv", archivedTable) + tarFile("hard.csv", archivedTable);
        const Trial trial = ArchiveFolder::open(scratch.pack("job.tgz", tar));
        QCOMPARE(outlineOf(trial), ".[loss:2] door[loss:2]");
        QCOMPARE(trial.diagnostics.size(), 3U);
        for (const Diagnostic& fault : trial.diagnostics)
            QCOMPARE(fault.cause, "its path leads out of the archive; skipped");
        QCOMPARE(readFile(victim), "untouched");
        QCOMPARE(std::distance(fs::directory_iterator(victim.parent_path()), {}), 1);
        QCOMPARE(std::distance(fs::directory_iterator(cacheFolder() / "archives"), {}), 1);
    }

    void aCutArchiveKeepsItsStartAndWarnsEachTime() {
        const ArchiveFolder scratch;
        const fs::path archive = scratch.pack(
            "job.tgz", tarFile("a/log.csv", archivedTable) + tarFile("b/x.tfevents", scalarRecords("loss", 0, 20'000)));
        fs::resize_file(archive, fs::file_size(archive) / 2);
        for (int opening = 0; opening < 2; ++opening) {
            const Trial trial = ArchiveFolder::open(archive);
            QVERIFY(outlineOf(trial).starts_with("a[loss:2] b[loss:"));
            QCOMPARE(trial.diagnostics.at(0).place, "b/x.tfevents");
        }
    }

    void aTarThatIsCutAnywhereWarns() {
        const ArchiveFolder scratch;
        const std::string first = tarFile("a/log.csv", archivedTable);
        const std::string tar =
            first + tarFile("a/model.onnx", std::string(200'000, 'x')) + tarFile("b/log.csv", archivedTable);
        for (const std::size_t size : {first.size(), first.size() + 100, first.size() + 512, first.size() + 150'000,
                                       tar.size() - 1024, tar.size() - 500, tar.size()}) {
            const Trial trial = ArchiveFolder::open(scratch.write("job.tar", tar.substr(0, size)));
            QVERIFY(outlineOf(trial).starts_with("a[loss:2]"));
            QVERIFY2(warningsOf(trial).starts_with("job.tar: "), std::to_string(size).c_str());
        }
        QCOMPARE(warningsOf(ArchiveFolder::open(scratch.write("job.tar", tar + std::string(1024, '\0')))), "");
    }

    void aBadGzipChecksumWarns() {
        const ArchiveFolder scratch;
        std::string packed = readFile(scratch.pack("job.tgz", tarFile("a/log.csv", archivedTable)));
        packed[packed.size() - 8] ^= 1;
        const Trial trial = ArchiveFolder::open(scratch.write("job.tgz", packed));
        QCOMPARE(outlineOf(trial), "a[loss:2]");
        QVERIFY(warningsOf(trial).starts_with("job.tgz: the gzip data is damaged"));
    }

    void whatIsNoArchiveIsAFailure() {
        const ArchiveFolder scratch;
        const Trial trial = ArchiveFolder::open(scratch.write("job.tar.gz", "<html>Not found</html>"));
        QVERIFY(trial.failures.at(0).cause.starts_with("cannot unpack it: "));
    }

    void aFormatMayNameAnEndingOfArchives() {
        const FileFilter& filter = builtInFormats().filter();
        QVERIFY(isArchiveName("Model.KERAS", filter));
        QVERIFY(!isArchiveName("model.keras", FormatList({}).filter()));
        QVERIFY(filter.takesFile("model.keras"));
        QCOMPARE(std::ranges::count(filter.rules(Weight::Checkpoint), "+ *.keras"), 1);
        QCOMPARE(std::ranges::count(filter.rules(Weight::MaybeData), "+ *.keras"), 0);
    }

    void aBombIsRefused() {
        const ArchiveFolder scratch;
        const std::string tar = tarFile("a/log.csv", archivedTable) + tarHeader("bomb.log", std::uint64_t{4} << 30);
        const Trial trial = ArchiveFolder::open(scratch.pack("job.tgz", tar + std::string(1 << 20, '\0')));
        QCOMPARE(outlineOf(trial), "a[loss:2]");
        QVERIFY(warningsOf(trial).starts_with("job.tgz: bomb.log: the archive unpacks past the limit of 64 MiB"));
    }

    void cancellingLeavesNothingHalfDone() {
        const ArchiveFolder scratch;
        const StoragePtr storage = storageAt(scratch.pack("job.tgz", tarFile("a/log.csv", archivedTable)));
        std::stop_source stop;
        stop.request_stop();
        std::vector<Diagnostic> diagnostics;
        QCOMPARE(storage->fetch({.stop = stop.get_token()}, diagnostics).error(), "cancelled");
        QCOMPARE(outlineOf(ArchiveFolder::open(storage->label())), "a[loss:2]");
    }

    void anArchiveFoundInARunIsNoRun() {
        const ArchiveFolder scratch;
        scratch.write("job/log.csv", archivedTable);
        scratch.pack("job/output/model.tar.gz", tarFile("inner/log.csv", archivedTable));
        const Trial trial = ArchiveFolder::open(scratch.path("job"));
        QCOMPARE(outlineOf(trial), ".[loss:2]");
        QVERIFY(trial.diagnostics.empty());
    }
};

TRIALVIEW_SUITE(ArchiveTest);
#include "archive_test.moc"
