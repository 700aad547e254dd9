import QtQuick
import Shapelight

PushButton {
    required property Field field

    implicitHeight: Theme.row
    text: field.texts[0]

    onClicked: field.owner.choose(field.index, 0)
}
