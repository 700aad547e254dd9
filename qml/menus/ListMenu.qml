pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

// A menu of one of the editor's lists.
PopupMenu {
    id: menu
    required property string list
    property string current
    // The editor acts on a word, unless the owner does in `onPicked`.
    property bool forEditor: true

    signal picked(string word)

    implicitWidth: 190

    Repeater {
        model: Studio.words(menu.list)

        MenuEntry {
            required property string modelData

            glyph: modelData in Icons.paths ? modelData : ""
            text: qsTr(Studio.label(menu.list, modelData))
            ticked: modelData === menu.current || Array.from(Studio.tickedWords).includes(menu.list + ":" + modelData)

            onTriggered: menu.forEditor ? Studio.pick(menu.list, modelData) : menu.picked(modelData)
        }
    }
}
