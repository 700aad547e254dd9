// Follows the desktop's colour scheme through the freedesktop settings portal.
#pragma once

#include <QtCore/QObject>
#include <QtDBus/QDBusMessage>

// QtDBus delivers replies and signals to slots alone.
class ColorSchemeWatcher : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

public Q_SLOTS:
    // Takes the reply to `Read`, or the signal `SettingChanged`.
    void receive(const QDBusMessage &message);
};

void watchColorScheme();
