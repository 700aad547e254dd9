// Follows the desktop's colour scheme through the freedesktop settings portal.
#pragma once

#include <QtCore/QObject>
#include <QtDBus/QDBusVariant>

// QtDBus delivers replies and signals to slots alone.
class ColorSchemeWatcher : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

public Q_SLOTS:
    void read(const QDBusVariant &nestedValue);
    void changed(const QString &group, const QString &key, const QDBusVariant &value);
};

void watchColorScheme();
