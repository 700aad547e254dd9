pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Shapelight

// A path, and a list that walks up and down from it.
Item {
    id: control
    required property Field field

    function walk(index: int): void {
        control.field.owner.choose(control.field.index, index);
    }

    implicitHeight: Theme.row

    NameField {
        field: control.field
        width: browse.x - 3
    }
    IconButton {
        id: browse
        glyph: "folder"
        text: qsTr("Choose a folder")
        x: control.width - width

        onClicked: browser.visible ? browser.close() : browser.open()
    }
    T.Popup {
        id: browser
        closePolicy: T.Popup.CloseOnEscape | T.Popup.CloseOnPressOutsideParent
        focus: true
        height: 8 * Theme.row + 2 * padding
        margins: Theme.gap
        padding: Theme.gap
        width: control.width
        y: control.height + 2

        background: Card {
        }

        ListView {
            id: list
            anchors.fill: parent
            boundsBehavior: Flickable.StopAtBounds
            clip: true
            focus: true
            model: control.field.items.length

            T.ScrollBar.vertical: Scroller {
            }
            delegate: MenuEntry {
                required property int index

                glyph: index === 0 ? "up" : "folder"
                highlighted: hovered || list.currentIndex === index
                text: control.field.items[index] ?? ""
                width: list.width

                onHoveredChanged: list.currentIndex = hovered ? index : list.currentIndex
                onTriggered: control.walk(index)
            }

            Keys.onReturnPressed: control.walk(currentIndex)
        }
    }
}
