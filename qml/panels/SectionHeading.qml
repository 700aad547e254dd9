import QtQuick
import Shapelight

Pressable {
    id: heading
    required property Field field

    Accessible.checkable: true
    Accessible.checked: field.isOn
    implicitHeight: 30
    text: field.label

    background: Well {
        color: heading.hovered ? Theme.raised : "transparent"
        focused: heading.showsFocus
        radius: 0

        Rectangle {
            color: Theme.line
            height: 1
            visible: heading.field.index > 0 && !heading.showsFocus
            width: parent.width
        }
    }

    onClicked: field.owner.setOn(field.index, !field.isOn)

    Icon {
        name: heading.field.isOn ? "down" : "right"
        x: 8
        y: 7
    }
    Caption {
        font.weight: Font.DemiBold
        height: heading.height
        text: heading.text
        x: 28
    }
    Caption {
        color: Theme.muted
        height: heading.height
        text: heading.field.text
        x: heading.width - width - Theme.row - 2
    }
}
