import QtQuick
import Shapelight

TextBox {
    required property Field field

    Accessible.name: field.label
    inSheet: field.owner.form
    value: field.text

    onEntered: typed => settle(field.owner.typeIn(field.index, 0, typed))
    // A sheet's format and options follow the name as it is typed.
    onTextEdited: inSheet && field.owner.typeIn(field.index, 0, text)
}
