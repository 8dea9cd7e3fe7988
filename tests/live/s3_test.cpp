#include "tests/live/storages.h"
#include "tests/live/trial_text.h"
#include "tests/support/loopback_remote.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

/// What only S3 has. RemoteTest covers the rest.
class S3Test : public QObject {
    Q_OBJECT

    static constexpr std::string_view table = "step,loss\n0,0.5\n1,0.4\n";

    std::unique_ptr<LoopbackRemote> remote_;
    std::vector<Diagnostic> warnings_;

    /// The outline of what came, or the error.
    std::string fetched() {
        warnings_.clear();
        const StoragePtr location = storageAt("s3://bucket/job");
        const Result<void> done = location->fetch({}, warnings_);
        return done ? outlineOf(loadTrial({location->label()})) : done.error();
    }

private slots:
    void init() {
        if (rcloneWithS3Server().empty()) QSKIP("Set TRIALVIEW_S3_SERVER to an rclone that has `serve s3`");
        remote_ = std::make_unique<LoopbackRemote>();
        remote_->served().write("bucket/job/a/log.csv", table);
        QVERIFY(remote_->serve("s3").has_value());
    }

    void cleanup() { remote_.reset(); }

    void anUnreadableObjectCostsAWarning() {
        remote_->served().write("bucket/job/secret/log.csv", table);
        remote_->served().write("bucket/job/b/log.csv", table);
        QCOMPARE(fetched(), "a[loss:2] b[loss:2]");
        QCOMPARE(warnings_.size(), 1U);
        QCOMPARE(warnings_[0].file, "s3://bucket/job/secret/log.csv");
        QVERIFY2(contains(warnings_[0].cause, "AccessDenied"), warnings_[0].cause.c_str());
        fs::remove_all(remote_->served().path("bucket/job/b"));
        QCOMPARE(fetched(), "a[loss:2]");
    }

    void nothingReadableIsAFailure() {
        fs::rename(remote_->served().path("bucket/job/a"), remote_->served().path("bucket/job/secret"));
        QCOMPARE(fetched(), "none of its files can be read");
        QCOMPARE(warnings_.size(), 1U);
    }

    void aPassWithNoNewsTakesTwoRequests() {
        for (int i = 0; i < 100; ++i) remote_->served().write(fmt::format("bucket/job/run{}/log.csv", i), table);
        const std::string first = fetched();
        QVERIFY(remote_->takeRequests().size() > 100);
        QCOMPARE(fetched(), first);
        const std::vector<std::string> requests = remote_->takeRequests();
        QVERIFY2(requests.size() <= 2, joined(requests, "\n").c_str());
    }

    void requestsAreSignedForTheUsersRegion() {
        Environment environment;
        environment.set("AWS_REGION", "eu-north-1");
        QCOMPARE(fetched(), "a[loss:2]");
        QVERIFY(contains(remote_->takeRequests().at(0), "/eu-north-1/s3/"));
    }
};

TRIALVIEW_SUITE(S3Test);
#include "s3_test.moc"
