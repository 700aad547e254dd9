import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    implicitWidth: 260
    title: qsTr("&Learn")

    MenuEntry {
        command: menu.commands.probe
    }
    MenuEntry {
        command: menu.commands.pin
    }
    MenuEntry {
        command: menu.commands.findings
    }
    MenuEntry {
        command: menu.commands.shaderEditor
    }
    MenuEntry {
        command: menu.commands.compare
    }
    MenuLine {
    }
    ListMenu {
        enabled: !Capture.isOpen
        implicitWidth: 250
        list: Studio.Views
        title: qsTr("Show")
    }
    MenuEntry {
        command: menu.commands.nextView
    }
    MenuEntry {
        command: menu.commands.previousView
    }
    MenuEntry {
        command: menu.commands.edges
    }
    MenuEntry {
        command: menu.commands.normalArrows
    }
    MenuEntry {
        command: menu.commands.vertexNumbers
    }
    MenuEntry {
        command: menu.commands.uvLayout
    }
    MenuEntry {
        command: menu.commands.meshTable
    }
    MenuEntry {
        command: menu.commands.skeleton
    }
    MenuEntry {
        command: menu.commands.names
    }
    MenuLine {
    }
    ListMenu {
        enabled: !Capture.isOpen
        implicitWidth: 250
        list: Studio.Mistakes
        title: qsTr("Make a Mistake")
    }
    MenuEntry {
        command: menu.commands.split
    }
    MenuEntry {
        command: menu.commands.captions
    }
    ListMenu {
        implicitWidth: 250
        list: Studio.Lessons
        title: qsTr("Examples of Mistakes")
    }
}
