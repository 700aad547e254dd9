import QtQuick
import Shapelight

// An explanation over the picture. It shows while it has lines.
Card {
    id: card
    required property int topic
    property real maxHeight

    Accessible.role: Accessible.Pane
    height: Math.min(Math.max(list.contentHeight, 20) + 2 * list.y, maxHeight)
    visible: list.lines.hasLines

    FocusRing {
        anchors.margins: 0
        visible: Window.activeFocusItem === list || Window.activeFocusItem?.parent === list.contentItem
    }
    MouseArea {
        acceptedButtons: Qt.AllButtons
        anchors.fill: parent

        onWheel: wheel => wheel.accepted = true
    }
    LineList {
        id: list
        activeFocusOnTab: true
        cornerWidth: buttons.width + 8
        height: card.height - 2 * y
        topic: card.topic
        width: card.width - x - 2
        x: Theme.margin
        y: 10
    }
    Rectangle {
        anchors.fill: buttons
        color: card.color
        radius: Theme.radius
    }
    Row {
        id: buttons
        x: card.width - width - 10
        y: 7

        IconButton {
            glyph: "copy"
            text: qsTr("Copy all")

            onClicked: list.lines.copy(-1)
        }
        IconButton {
            glyph: "close"
            text: qsTr("Close")

            onClicked: list.lines.close()
        }
    }
}
