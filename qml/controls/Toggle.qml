import QtQuick
import Shapelight

// It shows `on` and reports clicks. The owner of the value flips it.
Pressable {
    id: toggle
    property bool on

    Accessible.checked: on
    Accessible.role: Accessible.CheckBox
    background: null
    implicitWidth: 30

    Rectangle {
        anchors.verticalCenter: parent.verticalCenter
        color: toggle.on ? Theme.accent : Theme.hover
        height: 16
        radius: 8
        width: 30

        FocusRing {
            radius: height / 2
            visible: toggle.showsFocus
        }
        Rectangle {
            color: toggle.on ? Theme.accentText : Theme.muted
            height: 10
            radius: 5
            width: 10
            x: toggle.on ? 17 : 3
            y: 3
        }
    }
}
