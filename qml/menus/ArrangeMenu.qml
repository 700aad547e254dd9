import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    enabled: commands.group.isEnabled
    title: qsTr("Arrange")

    MenuEntry {
        command: menu.commands.group
    }
    MenuEntry {
        command: menu.commands.ungroup
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.dropToFloor
    }
    ListMenu {
        enabled: Studio.selectedCount > 1
        list: Studio.Alignments
        title: qsTr("Align")
    }
    ListMenu {
        enabled: Studio.selectedCount > 2
        list: Studio.Distributions
        title: qsTr("Distribute")
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.raise
    }
    MenuEntry {
        command: menu.commands.lower
    }
}
