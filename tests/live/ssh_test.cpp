#include "readers/storage/ssh/sftp_sync.h"
#include "tests/live/storages.h"
#include "tests/live/trial_text.h"
#include "tests/support/loopback_cluster.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

class SshTest : public QObject {
    Q_OBJECT

    static constexpr std::string_view table = "step,loss\n0,0.5\n1,0.4\n";

    std::unique_ptr<LoopbackCluster> cluster_;
    std::vector<std::shared_ptr<LoginPrompt>> prompts_;
    std::vector<Diagnostic> warnings_;

    const ScratchFolder& served() const { return cluster_->served(); }

    /// The outline of what came, or the error. A prompt past the last of `answers` is cancelled.
    std::string fetched(std::string_view path, std::deque<std::string> answers = {}, bool isRepeat = false) {
        prompts_.clear();
        warnings_.clear();
        const auto onPrompt = [&](const std::shared_ptr<LoginPrompt>& prompt) {
            if (!prompt) return;
            prompts_.push_back(prompt);
            if (answers.empty()) return prompt->answer({.refused = true});
            prompt->answer({.text = answers.front()});
            answers.pop_front();
        };
        const StoragePtr location = storageAt(cluster_->at(path));
        const Result<void> done = location->fetch({.onPrompt = onPrompt, .isRepeat = isRepeat}, warnings_);
        return done ? outlineOf(loadTrial({location->label()})) : done.error();
    }

private slots:
    void init() {
        static const std::string obstacle = LoopbackCluster::obstacle();
        if (!obstacle.empty()) QSKIP(obstacle.c_str());
        cluster_ = std::make_unique<LoopbackCluster>();
        served().write("job/a/log.csv", table);
    }

    void cleanup() { cluster_.reset(); }

    void locationsBehindAJumpHostShareOneLogin() {
        QVERIFY(cluster_->start().has_value());
        served().write("other/log.csv", table);
        QCOMPARE(fetched("job"), "a[loss:2]");
        QCOMPARE(fetched("other"), ".[loss:2]");
        served().append("job/a/log.csv", "2,0.3\n");
        QCOMPARE(fetched("job"), "a[loss:3]");
        QCOMPARE(cluster_->timesLogged("Accepted publickey"), 1U);
        QVERIFY(contains(readFile(cluster_->home().path("gate.log")), "Accepted publickey"));
        QVERIFY(prompts_.empty());
    }

    void eachHostsPromptIsPassedOn() {
        QVERIFY(cluster_->start().has_value());
        cluster_->protectKeyWith("open sesame");
        QCOMPARE(fetched("job", {"open sesame", "wrong", "open sesame"}), "a[loss:2]");
        QCOMPARE(prompts_.size(), 3U);
        QVERIFY(prompts_[0]->kind == LoginPrompt::Kind::Secret && contains(prompts_[0]->text, "passphrase"));
        QCOMPARE(prompts_[0]->host, "node");
    }

    void aNewHostIsTrustedOnlyIfTheUserSaysSo() {
        QVERIFY(cluster_->start().has_value());
        cluster_->home().write("site_hosts", "");
        QVERIFY(contains(fetched("job"), "cancelled"));
        QVERIFY(prompts_.at(0)->kind == LoginPrompt::Kind::YesOrNo && contains(prompts_[0]->text, "SHA256:"));
        QCOMPARE(fetched("job", {"yes"}), "a[loss:2]");
    }

    void aHostWithAnotherKeyIsRefused() {
        QVERIFY(cluster_->start().has_value());
        cluster_->home().write("site_hosts", "the-cluster " + readFile(cluster_->home().path("user_key.pub")));
        const std::string error = fetched("job");
        QVERIFY2(contains(error, "Host key verification failed"), error.c_str());
    }

    void cancellingSendsNoPassword() {
        QVERIFY(cluster_->start("PasswordAuthentication yes\n").has_value());
        cluster_->setOptions("Host node\nUser nobody-at-all\nPreferredAuthentications password\n");
        QVERIFY(contains(fetched("job", {"first try"}), "cancelled"));
        QCOMPARE(prompts_.size(), 2U);
        QVERIFY2(contains(prompts_[1]->text, "try again"), prompts_[1]->text.c_str());
        QTRY_VERIFY(cluster_->timesLogged("Connection closed") + cluster_->timesLogged("Connection reset") > 0);
        QCOMPARE(cluster_->timesLogged("Failed password"), 1U);
    }

    void aDroppedConnectionComesBackByItselfUnlessThatNeedsTheUser() {
        QVERIFY(cluster_->start().has_value());
        QCOMPARE(fetched("job"), "a[loss:2]");
        cluster_->dropConnections();
        QCOMPARE(fetched("job", {}, true), "a[loss:2]");
        QCOMPARE(cluster_->timesLogged("Accepted publickey"), 2U);

        cluster_->protectKeyWith("word");
        cluster_->dropConnections();
        for (int pass = 0; pass < 2; ++pass)
            QVERIFY(contains(fetched("job", {}, true), "Reconnect") && prompts_.empty());
        QCOMPARE(fetched("job", {"word", "word"}), "a[loss:2]");
        QCOMPARE(fetched("job", {}, true), "a[loss:2]");
    }

    void aChattyShellAndNoSubsystemAreNoObstacle() {
        if (!fs::exists("/usr/lib/openssh/sftp-server")) QSKIP("There is no sftp-server in Debian's place");
        QVERIFY(cluster_->start("ForceCommand echo Welcome; eval \"$SSH_ORIGINAL_COMMAND\"\n").has_value());
        QCOMPARE(fetched("job"), "a[loss:2]");
    }

    void linksAreFollowedAsOnALocalDisk() {
        QVERIFY(cluster_->start().has_value());
        served().write("scratch/log.csv", table);
        for (const auto& [target, link] : {std::pair("a", "latest"),
                                           {"..", "up"},
                                           {"../scratch", "b"},
                                           {"../scratch", "c"},
                                           {"../gone", "train.log"}})
            fs::create_symlink(target, served().path("job") / link);
        fs::create_symlink("../job", served().path("scratch/back"));
        QCOMPARE(fetched("job"), "a[loss:2] b[loss:2]");
        QCOMPARE(warnings_.size(), 1U);
        QCOMPARE(warnings_[0].file, cluster_->at("job/train.log"));
    }

    void whatCannotBeReadIsAWarningAndKeepsItsCopy() {
        QVERIFY(cluster_->start().has_value());
        QCOMPARE(fetched("job"), "a[loss:2]");
        closeSshSessions();
        fs::remove(cluster_->home().path("user_key"));
        for (const char* key : {"gate_key", "node_key"}) fs::remove(cluster_->home().path(key));
        QVERIFY(cluster_->start("Subsystem sftp internal-sftp -P open\n").has_value());
        served().append("job/a/log.csv", "2,0.3\n");
        QCOMPARE(fetched("job"), "a[loss:2]");
        QCOMPARE(warnings_.at(0).text(),
                 cluster_->at("job/a/log.csv") + ": cannot fetch it: Permission denied. An earlier copy is shown");
    }

    void manyFilesAndOddNamesArrive() {
        QVERIFY(cluster_->start().has_value());
        for (int i = 0; i < 700; ++i) served().write(fmt::format("job/run {} $(x)'\"*/log.csv", i), table);
        served().write("job/a/empty.log", "");
        QCOMPARE(fetched("job"), outlineOf(loadTrial({served().path("job")})));
        QVERIFY(warnings_.empty());
    }
};

TRIALVIEW_SUITE(SshTest);
#include "ssh_test.moc"
