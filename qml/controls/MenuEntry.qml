import QtQuick
import QtQuick.Templates as T
import Shapelight

T.MenuItem {
    id: entry
    property Command command
    property bool isChecked: command ? command.isChecked : false
    property string glyph
    property int elide: Text.ElideRight

    Accessible.checked: isChecked
    Accessible.name: text
    Accessible.role: Accessible.MenuItem
    enabled: command ? command.isEnabled : true
    hoverEnabled: true
    implicitHeight: Theme.row + 2
    leftPadding: 28
    rightPadding: keys.width + 16
    text: command ? command.text : ""

    background: Rectangle {
        color: Theme.hover
        radius: Theme.radius
        visible: entry.highlighted && entry.enabled
    }
    contentItem: Caption {
        elide: entry.elide
        maximumLineCount: 1
        text: entry.text
    }

    onTriggered: command?.activated()

    Icon {
        anchors.verticalCenter: parent.verticalCenter
        color: entry.isChecked ? Theme.accent : Theme.muted
        name: entry.isChecked ? "check" : entry.glyph
        visible: name !== ""
        x: 6
    }
    Caption {
        id: keys
        color: enabled ? Theme.muted : Theme.faint
        height: entry.height
        text: entry.command ? entry.command.nativeText : ""
        x: entry.width - width - 8
    }
    Icon {
        anchors.verticalCenter: parent.verticalCenter
        name: "right"
        visible: entry.subMenu !== null
        x: entry.width - 20
    }
}
