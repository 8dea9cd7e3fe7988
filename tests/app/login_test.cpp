#include "app/session/trial_source.h"
#include "app/window/login_dialog.h"
#include "tests/app/window_driver.h"
#include "tests/support/loopback_cluster.h"

using namespace trialview;
using namespace trialview::testing;

class LoginTest : public QObject {
    Q_OBJECT

    static LoginDialog* openDialogOf(WindowDriver& driver) {
        auto* dialog = driver.window().findChild<LoginDialog*>();
        return dialog != nullptr && dialog->isVisible() ? dialog : nullptr;
    }

private slots:
    void sshAsksInTheWindowAndReconnectAsksAgain() {
        if (const std::string obstacle = LoopbackCluster::obstacle(); !obstacle.empty()) QSKIP(obstacle.c_str());
        LoopbackCluster cluster;
        cluster.served().write("job/log.csv", "step,loss\n0,0.5\n1,0.4\n");
        QVERIFY(cluster.start().has_value());
        cluster.protectKeyWith("p\u00e4ss word");
        WindowDriver driver;
        driver.window().openSources({cluster.at("job")});
        QTRY_VERIFY(openDialogOf(driver) != nullptr);
        QVERIFY(driver.find<QLabel>("question").text().contains("passphrase"));
        QTest::keyClick(openDialogOf(driver), Qt::Key_Escape);

        auto& button = driver.find<QToolButton>("pause");
        QTRY_COMPARE(button.text(), "Reconnect");
        button.click();
        for (int host = 0; host < 2; ++host) {
            QTRY_VERIFY(openDialogOf(driver) != nullptr);
            auto* field = openDialogOf(driver)->findChild<QLineEdit*>();
            QCOMPARE(field->echoMode(), QLineEdit::Password);
            field->setText(QString::fromUtf8("p\u00e4ss word"));
            QTest::keyClick(field, Qt::Key_Return);
        }
        QTRY_COMPARE(driver.session().pointCount(), 2U);
        QTRY_COMPARE(button.text(), "Pause");
    }
};

TRIALVIEW_SUITE(LoginTest);
#include "login_test.moc"
