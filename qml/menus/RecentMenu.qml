pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    enabled: commands.forgetRecent.isEnabled
    implicitWidth: 380
    title: qsTr("Open Recent")

    Repeater {
        model: Studio.recent

        MenuEntry {
            required property string modelData

            elide: Text.ElideLeft
            text: modelData

            onTriggered: Studio.openRecent(modelData)
        }
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.forgetRecent
    }
}
