import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    ListMenu {
        list: "shapes"
        title: qsTr("Add Shape")
        forEditor: false

        onPicked: word => Studio.addShape(word, true)
    }
    ListMenu {
        list: "lights"
        title: qsTr("Add Light")
        forEditor: false

        onPicked: word => Studio.addLight(word, true)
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
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.wireframe
    }
    MenuEntry {
        command: menu.commands.frame
    }
}
