import QtQuick
import Shapelight

Pressable {
    id: button
    property bool primary

    horizontalPadding: Theme.margin
    implicitHeight: Theme.row + 4
    implicitWidth: implicitContentWidth + 2 * horizontalPadding

    background: Well {
        color: Qt.lighter(button.primary ? Theme.accent : Theme.hover, button.hovered ? 1.12 : 1)

        FocusRing {
            visible: button.activeFocus
        }
    }
    contentItem: Caption {
        color: button.primary ? Theme.accentText : Theme.text
        horizontalAlignment: Text.AlignHCenter
        text: button.text
    }
}
