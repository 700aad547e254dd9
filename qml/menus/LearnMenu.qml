import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    title: qsTr("&Learn")

    MenuEntry {
        command: menu.commands.probe
    }
    MenuEntry {
        command: menu.commands.findings
    }
    MenuLine {
    }
    ListMenu {
        implicitWidth: 250
        list: "views"
        title: qsTr("Show")

        onPicked: word => Studio.pick(list, word)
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
    MenuLine {
    }
    ListMenu {
        implicitWidth: 250
        list: "mistakes"
        title: qsTr("Make a Mistake")

        onPicked: word => Studio.pick(list, word)
    }
    MenuEntry {
        command: menu.commands.split
    }
    ListMenu {
        implicitWidth: 250
        list: "lessons"
        title: qsTr("Examples of Mistakes")

        onPicked: word => Studio.pick(list, word)
    }
}
