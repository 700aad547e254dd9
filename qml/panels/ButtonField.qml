import QtQuick
import Shapelight

PushButton {
    required property Field field

    implicitHeight: Theme.row
    text: field.text

    onClicked: field.owner.choose(field.index, 0)
}
