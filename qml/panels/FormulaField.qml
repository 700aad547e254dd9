pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

// A formula, or the two ends of a range. The picture follows each key.
Row {
    id: boxes
    required property Field field
    readonly property int count: field.items.length

    spacing: 3

    Repeater {
        model: boxes.count

        TextBox {
            required property int index

            Accessible.description: boxes.field.help
            Accessible.name: boxes.count === 1 ? boxes.field.label : (index ? qsTr("%1 to") : qsTr("%1 from")).arg(boxes.field.label)
            value: boxes.field.items[index] ?? ""
            width: Math.floor((boxes.width + boxes.spacing) / boxes.count) - boxes.spacing

            onEntered: typed => settle(boxes.field.owner.typeIn(boxes.field.index, index, typed))
            onFinished: boxes.field.owner.forgetRefusal()
            onTextEdited: boxes.field.owner.typeIn(boxes.field.index, index, text)
        }
    }
}
