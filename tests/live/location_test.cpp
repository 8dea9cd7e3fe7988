#include "tests/live/storages.h"

#include "readers/storage/cache.h"
#include "readers/storage/rclone_calls.h"
#include "readers/storage/remote_storage.h"
#include "readers/storage/ssh/sftp_sync.h"
#include "readers/storage/staging.h"
#include "tests/support/loopback_remote.h"
#include "tests/support/programs.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

class LocationTest : public QObject {
    Q_OBJECT

    static std::string errorOf(const std::string& text) {
        std::vector<Diagnostic> diagnostics;
        const Result<void> fetched = storageAt(text)->fetch({}, diagnostics);
        return fetched ? "" : fetched.error();
    }

private slots:
    void aColonBeforeAnySlashIsRemote() {
        for (const char* text : {"s3://bucket/job", "host:job", "user@host:/job", "lab:"})
            QVERIFY(isRemoteLocation(text));
        for (const char* text : {"job", "./a:b", "/runs/12:30", "-oProxyCommand=x:y"}) QVERIFY(!isRemoteLocation(text));
    }

    void sshLocationsAreSplitAsScpDoes() {
        QVERIFY(sshLocationOf("user@node:~/job") == (SshLocation{"user@node", "./job"}));
        QVERIFY(sshLocationOf("node:") == (SshLocation{"node", "."}));
        QVERIFY(sshLocationOf("node:/runs/12:30[a]:b") == (SshLocation{"node", "/runs/12:30[a]:b"}));
        QVERIFY(sshLocationOf("me@[::1]:job") == (SshLocation{"me@::1", "job"}));
    }

    void rcloneIsToldTheRegionAndEndpoint() {
        const LoopbackRemote cleanSlate;
        QCOMPARE(rcloneSource("s3://bucket/job"), ":s3,env_auth=true:bucket/job");
        QCOMPARE(rcloneSource("lab:job"), "lab:job");
        Environment environment;
        environment.set("AWS_DEFAULT_REGION", "a");
        environment.set("AWS_REGION", "b\",c");
        environment.set("AWS_ENDPOINT_URL", "http://127.0.0.1:1");
        QCOMPARE(rcloneSource("s3://bucket"),
                 ":s3,env_auth=true,region=\"b\"\",c\",endpoint=\"http://127.0.0.1:1\",provider=Other:bucket");
    }

    void eachLocationHasItsOwnFolderWithoutItsSecrets() {
        const fs::path folder = storageAt("lab,pass=hunter2:../../job")->root();
        QVERIFY(folder.parent_path() == cacheFolder() / "remote");
        QVERIFY(!contains(folder.native(), "hunter2"));
        QVERIFY(storageAt("lab:a/b")->root() != storageAt("lab:a_b")->root());
    }

    void aMissingProgramIsSaid() {
        const LoopbackRemote remote;
        Environment withoutRclone;
        withoutRclone.set("PATH", remote.home().path());
        QCOMPARE(errorOf("s3://bucket"),
                 "cannot run rclone: No such file or directory. This location needs rclone to be installed");
        QCOMPARE(errorOf("node:job"), "cannot run ssh: No such file or directory");
    }

    void anUnknownSchemeIsNoHost() {
        const LoopbackRemote remote;
        const fs::path standIn = remote.home().write("bin/rclone", "#!/bin/sh\necho lab:\n");
        fs::permissions(standIn, fs::perms::owner_all);
        Environment environment;
        environment.set("PATH", standIn.parent_path());
        QVERIFY(errorOf("gs://bucket/job").starts_with("gs:// is not known"));
    }

    void aCopyGrowsOnlyByBytesOfTheSameFile() {
        const ScratchFolder folder;
        std::string remote;
        for (int line = 0; line < 3000; ++line) remote += fmt::format("line {}\n", line);
        const std::string old = remote.substr(0, 10'000);
        const auto copyAfter = [&](const std::string& now) {
            const fs::path copy = folder.write("log", old);
            GrowingCopy growing = GrowingCopy::of(copy, now.size(), 0).value();
            bool accepted = true;
            for (const ByteRange range : growing.ranges()) {
                const std::string bytes = now.substr(range.offset, range.size);
                for (std::size_t at = 0; accepted && at < bytes.size(); at += 1000)
                    accepted = growing.take(bytes.substr(at, 1000));
            }
            return growing.isWhole() == accepted ? readFile(copy) : "wrong verdict";
        };
        QCOMPARE(copyAfter(remote), remote);
        for (const std::size_t changed : {0, 4095, 5904, 9999})
            QCOMPARE(copyAfter(std::string(remote).replace(changed, 1, "#")), old);
        QVERIFY(!GrowingCopy::of(folder.path("log"), old.size(), 0));
    }

    void aFileIsShownOnlyWhenItIsNoStepBack() {
        const ScratchFolder mirror;
        const Staging staging = Staging::enter(mirror.path(), {}).value();
        const auto shownAfter = [&](std::string_view bytes, Staging::Pass pass) {
            fs::remove(staging.incoming() / "log.csv");
            mirror.write((staging.incoming() / "log.csv").native(), bytes);
            return staging.publish(pass) ? readFile(mirror.path("log.csv")) : "failed";
        };
        QCOMPARE(shownAfter("12", Staging::Pass::Running), "12");
        QCOMPARE(shownAfter("123", Staging::Pass::Running), "12");
        QCOMPARE(shownAfter("1", Staging::Pass::Failed), "12");
        QCOMPARE(shownAfter("123", Staging::Pass::Failed), "123");
        QCOMPARE(shownAfter("1", Staging::Pass::Whole), "1");
    }

    void twoSyncsOfOneMirrorTakeTurns() {
        const ScratchFolder mirror;
        std::stop_source impatient;
        impatient.request_stop();
        {
            const Result<Staging> first = Staging::enter(mirror.path(), {});
            QVERIFY(first.has_value() && !Staging::enter(mirror.path(), impatient.get_token()).has_value());
        }
        QVERIFY(Staging::enter(mirror.path(), impatient.get_token()).has_value());
    }
};

TRIALVIEW_SUITE(LocationTest);
#include "location_test.moc"
