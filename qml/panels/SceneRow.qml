import QtQuick
import Shapelight

Item {
    id: row
    required property int index
    required property string name
    required property string kind
    required property bool hidden
    property bool selected
    property bool focused

    // `offset` is from the row's top.
    signal dragged(real offset)
    signal dropped
    signal picked(int button)
    signal renameAsked
    signal toggled

    Accessible.name: name
    Accessible.role: Accessible.ListItem
    Accessible.selected: selected
    height: Theme.row

    Well {
        color: row.selected ? Theme.selected : Theme.raised
        focused: row.focused
        height: row.height
        visible: row.selected || area.containsMouse || eye.hovered
        width: row.width - 2 * x
        x: 6
    }
    MouseArea {
        id: area
        acceptedButtons: Qt.LeftButton | Qt.RightButton
        anchors.fill: parent
        hoverEnabled: true
        preventStealing: true

        onCanceled: row.dragged(0)
        onDoubleClicked: mouse => mouse.button === Qt.LeftButton && row.renameAsked()
        onPositionChanged: mouse => pressedButtons === Qt.LeftButton && row.dragged(mouse.y)
        onPressed: mouse => row.picked(mouse.button)
        onReleased: row.dropped()
    }
    Icon {
        color: row.selected ? Theme.accent : row.hidden ? Theme.faint : Theme.muted
        name: row.kind
        x: Theme.margin
        y: 4
    }
    Caption {
        color: !row.hidden ? Theme.text : row.selected ? Theme.muted : Theme.faint
        height: row.height
        maximumLineCount: 1
        text: row.name
        width: eye.x - x
        x: 36
    }
    IconButton {
        id: eye
        focusPolicy: Qt.NoFocus
        glyph: row.hidden ? "hidden" : "eye"
        text: row.hidden ? qsTr("Show") : qsTr("Hide")
        x: row.width - width - 8

        onClicked: row.toggled()
    }
}
