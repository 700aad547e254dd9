import QtQuick
import Shapelight

// The diamond before a field's label. It is coloured if the field has a track, and filled at a keyframe.
Pressable {
    id: button
    required property Field field
    readonly property bool isAtKeyframe: field.keyframe === Inspector.AtKeyframe

    focusPolicy: Qt.NoFocus
    implicitWidth: 18
    text: (isAtKeyframe ? qsTr("Delete the keyframe of %1") : qsTr("Set a keyframe for %1")).arg(field.label)

    background: null

    Rectangle {
        anchors.centerIn: parent
        antialiasing: true
        border.color: button.field.keyframe !== Inspector.NoTrack ? Theme.accent : button.hovered ? Theme.text : Theme.faint
        color: button.isAtKeyframe ? Theme.accent : "transparent"
        height: 6
        rotation: 45
        width: 6
    }
    Hint {
        text: button.text
        isWanted: button.hovered && !button.pressed
    }
}
