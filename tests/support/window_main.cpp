#include <QApplication>
#include <QTemporaryDir>

#include "readers/formats/helper_roles.h"
#include "tests/support/test_suite.h"

int main(int argc, char** argv) {
    if (const auto status = trialview::runHelperIfAsked(argc, argv)) return *status;
    // Tests touch neither the user's settings nor their desktop.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "disabled:");
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    return trialview::testing::runSuites(argc, argv);
}
