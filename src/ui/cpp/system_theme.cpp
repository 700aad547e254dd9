#include "shapelight/system_theme.h"

#include <QtCore/QCoreApplication>
#include <QtDBus/QDBusConnection>
#include <QtDBus/QDBusVariant>

#include "shapelight/src/ui/system_theme.cxx.h"

void ColorSchemeWatcher::receive(const QDBusMessage &message) {
    // The value comes last in both messages, inside one variant or two.
    QVariant value = message.arguments().value(message.arguments().size() - 1);
    while (value.metaType() == QMetaType::fromType<QDBusVariant>())
        value = value.value<QDBusVariant>().variant();
    setColorScheme(value.toUInt());
}

void watchColorScheme() {
    const QString service = "org.freedesktop.portal.Desktop", path = "/org/freedesktop/portal/desktop",
                  interface = "org.freedesktop.portal.Settings", group = "org.freedesktop.appearance",
                  key = "color-scheme";
    auto *watcher = new ColorSchemeWatcher(qApp);
    auto bus = QDBusConnection::sessionBus();
    bus.connect(service, path, interface, "SettingChanged", {group, key}, {}, watcher, SLOT(receive(QDBusMessage)));
    bus.callWithCallback(QDBusMessage::createMethodCall(service, path, interface, "Read") << group << key, watcher,
                         SLOT(receive(QDBusMessage)));
}
