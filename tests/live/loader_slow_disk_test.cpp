#include <mutex>
#include <thread>

#include "readers/loader/trial_loader.h"
#include "tests/live/trial_text.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// Takes its time over each answer, and notes which threads asked.
class SlowStorage : public Storage {
public:
    explicit SlowStorage(const fs::path& path) : Storage(path, builtInFormats().filter()) {}

    std::optional<FileStamp> stamp(const fs::path& path) const override {
        wait("stamp");
        return Storage::stamp(path);
    }
    Listing list(const fs::path& folder, const FolderScope& scope) const override {
        wait("list");
        if (folder.filename() == "broken") throw std::system_error(EIO, std::generic_category());
        return Storage::list(folder, scope);
    }
    Result<InputFilePtr> open(const fs::path& file) const override {
        wait("open");
        return Storage::open(file);
    }

    /// For each kind of call, the most that were under way at once.
    mutable std::map<std::string, std::size_t> mostAtOnce;

private:
    void wait(const std::string& call) const {
        std::unique_lock lock(mutex_);
        mostAtOnce[call] = std::max(mostAtOnce[call], ++underWay_);
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        lock.lock();
        --underWay_;
    }

    mutable std::mutex mutex_;
    mutable std::size_t underWay_ = 0;
};

}  // namespace

class LoaderSlowDiskTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view table = "step,loss\n0,0.5\n";

private slots:
    void manyQuestionsGoAtOnceAndGiveTheSameTrial() {
        const ScratchFolder folder;
        for (int run = 0; run < 60; ++run) folder.write(fmt::format("lr{}/seed{}/log.csv", run / 3, run % 3), table);
        for (const char* link : {"latest", "best"}) fs::create_directory_symlink("lr1/seed1", folder.path(link));
        const auto storage = std::make_shared<SlowStorage>(folder.path());
        TrialLoader loader(std::vector<StoragePtr>{storage}, {});
        loader.advance({}, {});
        QCOMPARE(loader.trial().runs.size(), 60U);
        QCOMPARE(outlineOf(loader.trial()), outlineOf(loadTrial({folder.path()})));
        for (const char* call : {"stamp", "list", "open"}) QVERIFY2(storage->mostAtOnce[call] > 2, call);

        folder.append("lr2/seed0/log.csv", "1,0.4\n");
        folder.write("lr3/seed9/log.csv", table);
        fs::remove(folder.path("lr4/seed0/log.csv"));
        fs::remove_all(folder.path("lr5"));
        loader.recheckAll(true);
        loader.advance({}, {});
        QCOMPARE(outlineOf(loader.trial()), outlineOf(loadTrial({folder.path()})));
    }

    void aFolderThatFailsCostsOnlyItself() {
        const ScratchFolder folder;
        for (const char* run : {"a", "broken", "c"}) folder.write(fmt::format("{}/log.csv", run), table);
        TrialLoader loader(std::vector<StoragePtr>{std::make_shared<SlowStorage>(folder.path())}, {});
        loader.advance({}, {});
        QCOMPARE(outlineOf(loader.trial()), "a[loss:1] c[loss:1]");
        QCOMPARE(loader.trial().diagnostics.at(0).file, folder.path("broken").string());
    }
};

TRIALVIEW_SUITE(LoaderSlowDiskTest);
#include "loader_slow_disk_test.moc"
