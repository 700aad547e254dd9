import QtQuick
import Shapelight

// A value that can be selected and copied.
TextEdit {
    required property Field field

    Accessible.name: field.label
    Accessible.readOnly: true
    Accessible.role: Accessible.EditableText
    color: Theme.text
    font.family: Theme.family
    font.pixelSize: Theme.fontSize
    padding: 4
    readOnly: true
    selectByMouse: true
    selectedTextColor: Theme.accentText
    selectionColor: Theme.accent
    text: field.text
    textFormat: TextEdit.PlainText
    wrapMode: TextEdit.Wrap
}
