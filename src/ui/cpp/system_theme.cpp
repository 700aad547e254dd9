#include "shapelight/system_theme.h"

#include <QtCore/QCoreApplication>
#include <QtDBus/QDBusConnection>
#include <QtDBus/QDBusMessage>

#include "shapelight/src/ui/system_theme.cxx.h"

void ColorSchemeWatcher::read(const QDBusVariant &nestedValue) {
    setColorScheme(nestedValue.variant().value<QDBusVariant>().variant().toUInt());
}

void ColorSchemeWatcher::changed(const QString &, const QString &, const QDBusVariant &value) {
    setColorScheme(value.variant().toUInt());
}

void watchColorScheme() {
    const QString service = "org.freedesktop.portal.Desktop", path = "/org/freedesktop/portal/desktop",
                  interface = "org.freedesktop.portal.Settings", group = "org.freedesktop.appearance",
                  key = "color-scheme";
    auto *watcher = new ColorSchemeWatcher(qApp);
    auto bus = QDBusConnection::sessionBus();
    bus.connect(service, path, interface, "SettingChanged", {group, key}, {}, watcher,
                SLOT(changed(QString, QString, QDBusVariant)));
    bus.callWithCallback(QDBusMessage::createMethodCall(service, path, interface, "Read") << group << key, watcher,
                         SLOT(read(QDBusVariant)));
}
