import QtQuick
import Shapelight

// A swatch that opens a picker, and the numbers that the shader gets.
Item {
    id: control
    required property Field field

    implicitHeight: Theme.row

    Pressable {
        id: swatch
        text: qsTr("Pick %1").arg(control.field.label)
        width: 30

        background: Rectangle {
            border.color: Theme.faint
            color: control.field.preview
            radius: Theme.radius

            FocusRing {
                visible: swatch.showsFocus
            }
        }

        onClicked: picker.visible ? picker.close() : picker.open()

        ColorPicker {
            id: picker
            value: control.field.preview
            y: Theme.row + 2

            onDragEnded: control.field.owner.endGesture()
            onDragStarted: control.field.owner.beginGesture()
            onPicked: hex => control.field.owner.pickColor(control.field.index, hex)
        }
    }
    NumbersField {
        field: control.field
        names: [qsTr("red"), qsTr("green"), qsTr("blue"), qsTr("Alpha")]
        width: control.width - x
        x: swatch.width + 3
    }
}
