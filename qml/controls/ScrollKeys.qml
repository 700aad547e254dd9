import QtQuick
import Shapelight

// Scrolls a view by the keys that are forwarded to it.
Item {
    id: keys
    required property Flickable view

    Keys.onPressed: event => {
        const page = view.height - Theme.row;
        const way = new Map([[Qt.Key_Up, -Theme.row], [Qt.Key_Down, Theme.row], [Qt.Key_PageUp, -page], [Qt.Key_PageDown, page], [Qt.Key_End, view.contentHeight]]).get(event.key);
        event.accepted = way !== undefined;
        if (event.accepted)
            view.contentY = view.originY + Math.max(Math.min(view.contentY - view.originY + way, view.contentHeight - view.height), 0);
    }
}
