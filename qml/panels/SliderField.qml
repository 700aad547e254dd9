import QtQuick
import Shapelight

// A number with a range, and a bar for how far along it is.
Item {
    id: control
    required property Field field

    implicitHeight: Theme.row

    NumbersField {
        field: control.field
        width: control.width
    }
    Rectangle {
        color: Theme.accent
        height: 2
        width: (control.width - 2 * x) * control.field.fraction
        x: Theme.radius
        y: Theme.row - height
    }
}
