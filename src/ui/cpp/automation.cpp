#include "shapelight/automation.h"

#include <atomic>
#include <memory>

#include <QtCore/QJsonArray>
#include <QtCore/QJsonDocument>
#include <QtCore/QJsonObject>
#include <QtCore/QMetaEnum>
#include <QtCore/QSocketNotifier>
#include <QtGui/QAccessible>
#include <QtGui/QGuiApplication>
#include <QtQuick/QQuickItem>
#include <QtQuick/QQuickWindow>

#include "shapelight/src/ui/automation.cxx.h"

// The render thread counts both, so a frame is under way while they differ.
static std::atomic<int> framesBegun, framesEnded;

static QList<QQuickWindow *> visibleWindows() {
    QList<QQuickWindow *> windows;
    for (QWindow *window : QGuiApplication::topLevelWindows())
        if (window->isVisible() && qobject_cast<QQuickWindow *>(window))
            windows.append(static_cast<QQuickWindow *>(window));
    return windows;
}

static QJsonObject toJson(const QRectF &area) {
    const QRect rounded = area.toRect();
    return {{"left", rounded.x()}, {"top", rounded.y()}, {"width", rounded.width()}, {"height", rounded.height()}};
}

// Appends `item` to `controls` if a screen reader would announce it, and else its descendants.
static void collectControls(QQuickItem *item, QRectF clip, QJsonArray &controls) {
    if (!item->isVisible())
        return;
    const QRectF area = item->mapRectToScene({0, 0, item->width(), item->height()}).translated(item->window()->position());
    const QAccessibleInterface *control = QAccessible::queryAccessibleInterface(item);
    const bool isControl = control && control->role() != QAccessible::NoRole && control->role() != QAccessible::Client;
    QJsonArray children;
    for (QQuickItem *child : item->childItems())
        collectControls(child, item->clip() ? clip & area : clip, isControl ? children : controls);
    if (isControl)
        controls.append(QJsonObject{
            {"name", control->text(QAccessible::Name)},
            {"role", QMetaEnum::fromType<QAccessible::Role>().valueToKey(control->role())},
            {"value", control->text(QAccessible::Value)},
            {"is_checked", bool(control->state().checked)},
            {"is_enabled", item->isEnabled()},
            {"has_focus", item->hasActiveFocus()},
            {"area", toJson(area)},
            {"clip", toJson(clip)},
            {"children", children},
        });
}

void serveSocket(int descriptor, rust::Box<AutomationSocket> socket) {
    for (QQuickWindow *window : visibleWindows()) {
        QObject::connect(window, &QQuickWindow::beforeFrameBegin, [] { ++framesBegun; });
        QObject::connect(window, &QQuickWindow::afterFrameEnd, [] { ++framesEnded; });
    }
    auto *notifier = new QSocketNotifier(descriptor, QSocketNotifier::Read, qApp);
    const auto shared = std::make_shared<rust::Box<AutomationSocket>>(std::move(socket));
    QObject::connect(notifier, &QSocketNotifier::activated, [shared] { (*shared)->answer(); });
}

QString describeWindow() {
    // A round trip to the display server, after which the input that was sent so far is handled.
    QGuiApplication::sync();
    QJsonArray controls;
    for (QQuickWindow *window : visibleWindows())
        collectControls(window->contentItem(), window->geometry(), controls);
    const int ended = framesEnded;
    const QJsonObject description{
        {"frames", ended},
        {"is_drawing", framesBegun > ended},
        {"has_focus", QGuiApplication::focusWindow() != nullptr},
        {"controls", controls},
    };
    return QJsonDocument(description).toJson(QJsonDocument::Compact);
}
