pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    implicitWidth: 210
    title: qsTr("&Add")

    Repeater {
        model: Studio.words(Studio.AddShape)

        MenuEntry {
            required property string modelData

            enabled: !Capture.isOpen
            glyph: modelData
            text: qsTr(Studio.label(Studio.AddShape, modelData))

            onTriggered: Studio.pick(Studio.AddShape, modelData)
        }
    }
    MenuLine {
    }
    Repeater {
        model: Studio.words(Studio.AddLight)

        MenuEntry {
            required property string modelData

            enabled: !Capture.isOpen
            glyph: modelData
            text: qsTr(Studio.label(Studio.AddLight, modelData))

            onTriggered: Studio.pick(Studio.AddLight, modelData)
        }
    }
    MenuEntry {
        command: menu.commands.defaultLights
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.addGroup
        glyph: "group"
    }
    MenuEntry {
        command: menu.commands.addModel
        glyph: "model"
    }
}
