import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    ListMenu {
        list: Studio.AddShapeAtPointer
        title: qsTr("Add Shape")
    }
    ListMenu {
        list: Studio.AddLightAtPointer
        title: qsTr("Add Light")
    }
    MenuLine {
    }
    ShapeMenu {
    }
    MenuEntry {
        command: menu.commands.editShader
    }
    MenuEntry {
        command: menu.commands.duplicate
    }
    MenuEntry {
        command: menu.commands.remove
    }
    MenuEntry {
        command: menu.commands.rename
    }
    MenuEntry {
        command: menu.commands.hide
    }
    MenuEntry {
        command: menu.commands.isolate
    }
    ArrangeMenu {
        commands: menu.commands
    }
    ListMenu {
        enabled: Studio.hasObject
        list: Studio.Combinations
        title: qsTr("Combine")
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.wireframe
    }
    MenuEntry {
        command: menu.commands.frame
    }
}
