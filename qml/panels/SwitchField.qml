import QtQuick
import Shapelight

Toggle {
    required property Field field

    on: field.isOn
    text: field.label

    onClicked: field.owner.setOn(field.index, !on)
}
