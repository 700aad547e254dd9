pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

PopupMenu {
    id: menu
    required property Commands commands

    implicitWidth: 210
    title: qsTr("&Add")

    Repeater {
        model: Studio.words("shapes")

        MenuEntry {
            required property string modelData

            glyph: modelData
            text: qsTr(Studio.label("shapes", modelData))

            onTriggered: Studio.addShape(modelData, false)
        }
    }
    MenuLine {
    }
    Repeater {
        model: Studio.words("lights")

        MenuEntry {
            required property string modelData

            glyph: modelData
            text: qsTr(Studio.label("lights", modelData))

            onTriggered: Studio.addLight(modelData, false)
        }
    }
    MenuEntry {
        command: menu.commands.defaultLights
    }
    MenuLine {
    }
    MenuEntry {
        command: menu.commands.addModel
        glyph: "model"
    }
}
