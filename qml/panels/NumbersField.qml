pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

// One box for each number of a field.
Row {
    id: boxes
    required property Field field
    property list<string> names: ["X", "Y", "Z", "W"]
    readonly property int count: field.items.length

    spacing: 3

    Repeater {
        model: boxes.count

        NumberBox {
            required property int index

            Accessible.description: boxes.field.help
            Accessible.name: boxes.field.label + (boxes.count > 1 ? " " + boxes.names[index] : "")
            inSheet: boxes.field.owner.form
            unit: boxes.field.unit
            value: boxes.field.items[index] ?? ""
            width: Math.floor((boxes.width + boxes.spacing) / boxes.count) - boxes.spacing

            onDragEnded: boxes.field.owner.endGesture()
            onDragStarted: boxes.field.owner.beginGesture()
            onDragged: pixels => boxes.field.owner.drag(boxes.field.index, index, pixels)
            onEntered: typed => settle(boxes.field.owner.typeIn(boxes.field.index, index, typed))
            onFinished: boxes.field.owner.forgetRefusal()
            onStepped: steps => boxes.field.owner.step(boxes.field.index, index, steps)
        }
    }
}
