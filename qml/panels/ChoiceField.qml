import QtQuick
import Shapelight

ChoiceBox {
    required property Field field

    current: field.chosen
    labels: field.items
    text: field.label

    onChosen: choice => field.owner.choose(field.index, choice)
}
