pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

// A menu of one of the editor's lists.
PopupMenu {
    id: menu
    // Which list it is, such as `Studio.Views`.
    required property int list

    signal picked(string word)

    implicitWidth: 190

    Repeater {
        model: Studio.words(menu.list)

        MenuEntry {
            required property string modelData

            glyph: modelData in Icons.paths ? modelData : ""
            text: qsTr(Studio.label(menu.list, modelData))
            isChecked: Array.from(Studio.checkedWords).includes(menu.list + ":" + modelData)

            onTriggered: {
                Studio.pick(menu.list, modelData);
                menu.picked(modelData);
            }
        }
    }
}
