pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

Column {
    id: column
    property string title
    property list<Command> commands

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
