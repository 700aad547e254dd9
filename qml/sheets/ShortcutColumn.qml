pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

Column {
    id: column
    property string title
    // Of `Command`. The linter of Qt 6.4 refuses to bind one typed list to another.
    property var commands: []

    Caption {
        font.weight: Font.DemiBold
        height: Theme.row
        text: column.title
    }
    Repeater {
        model: column.visible ? column.commands.length : 0

        ShortcutLine {
            required property int index

            keys: column.commands[index].nativeText
            text: column.commands[index].title
        }
    }
}
