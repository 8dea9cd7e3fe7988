#include "app/window/notification.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace trialview {

void notifyDesktop(const QString& title, const QString& text) {
    const QString service = "org.freedesktop.Notifications";
    QDBusMessage message = QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, "Notify");
    constexpr int usualTimeout = -1;
    // The body may hold markup; the title may not.
    message << "trialview" << 0U << "trialview" << title << text.toHtmlEscaped() << QStringList() << QVariantMap()
            << usualTimeout;
    QDBusConnection::sessionBus().send(message);
}

}  // namespace trialview
