import QtQuick
import Shapelight

Pressable {
    id: button
    required property Command command
    required property string glyph
    property bool labelled
    readonly property color ink: !enabled ? Theme.faint : command.isChecked ? Theme.glassAccent : Theme.glassText

    Accessible.checked: command.isChecked
    Accessible.role: Accessible.RadioButton
    enabled: command.isEnabled
    implicitWidth: labelled ? Math.ceil(implicitContentWidth) + leftPadding + 8 : 28
    leftPadding: 27
    text: command.text

    background: Well {
        color: button.hovered || button.command.isChecked ? Theme.glassHover : "transparent"
        focused: button.showsFocus
    }
    contentItem: Caption {
        color: button.ink
        text: button.text
        visible: button.labelled
    }

    onClicked: command.activated()

    Icon {
        color: button.ink
        name: button.glyph
        x: 6
        y: (button.height - height) / 2
    }
    Hint {
        text: button.text + " (" + button.command.nativeText + ")"
        isWanted: button.hovered && !button.pressed
    }
}
