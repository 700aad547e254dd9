import QtQuick
import Shapelight

// The scene list, with its search box.
Item {
    id: panel
    required property Commands commands

    implicitHeight: list.y + Math.max(list.count, 3) * Theme.row + 6

    Caption {
        font.weight: Font.DemiBold
        height: list.y
        text: qsTr("Scene")
        x: Theme.margin
    }
    SearchBox {
        id: search
        readonly property string wanted: list.rows.searchText

        Accessible.name: panel.commands.find.title
        isFound: list.count > 0
        visible: activeFocus || text !== ""
        width: add.x - x - Theme.gap
        x: 64
        y: Theme.gap

        onFinished: {
            list.rows.search("");
            list.forceActiveFocus();
        }
        onSearched: (skipsMatch, isBackward) => skipsMatch ? list.forceActiveFocus() : list.rows.search(text)
        onWantedChanged: text = wanted
    }
    IconButton {
        focusPolicy: Qt.NoFocus
        glyph: "search"
        text: panel.commands.find.title
        visible: !search.visible
        x: add.x - width
        y: Theme.gap

        onClicked: search.forceActiveFocus()
    }
    Connections {
        function onTriggered(): void {
            search.forceActiveFocus();
        }

        target: panel.commands.find
    }
    IconButton {
        id: add
        glyph: "plus"
        text: qsTr("Add a shape or a light")
        x: panel.width - width - 6
        y: Theme.gap

        onClicked: addMenu.open()

        AddMenu {
            id: addMenu
            commands: panel.commands
            y: add.height
        }
    }
    SceneRows {
        id: list
        height: panel.height - y - 6
        width: panel.width
        y: 32

        onMenuAsked: contextMenu.popup()
    }
    // A menu that closes gives the focus back, which would end the renaming.
    Timer {
        id: afterMenu
        interval: 0

        onTriggered: list.rename()
    }
    Connections {
        function onTriggered(): void {
            afterMenu.start();
        }

        target: panel.commands.rename
    }
    Caption {
        anchors.centerIn: list
        color: Theme.muted
        text: search.text ? qsTr("Nothing has that name") : qsTr("Add a shape with +")
        visible: list.count === 0
    }
    ContextMenu {
        id: contextMenu
        commands: panel.commands
    }
}
