pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Shapelight

// The objects and then the lights. Only the rows in view exist.
ListView {
    id: list
    // Where the row that is dragged would go.
    property int targetRow: -1

    signal menuAsked

    function rename(): void {
        list.positionViewAtIndex(rows.selectedRow, ListView.Contain);
        nameBox.row = rows.selectedRow;
        nameBox.value = rows.nameAt(rows.selectedRow);
        nameBox.forceActiveFocus();
    }

    Accessible.name: qsTr("Scene")
    Accessible.role: Accessible.List
    activeFocusOnTab: true
    boundsBehavior: Flickable.StopAtBounds
    clip: true
    highlightFollowsCurrentItem: false
    reuseItems: true

    T.ScrollBar.vertical: Scroller {
    }
    delegate: SceneRow {
        focused: selected && list.activeFocus
        selected: index === rows.selectedRow
        width: list.width

        // A row that waits for reuse is not drawn, but screen readers would still find it.
        ListView.onPooled: visible = false
        ListView.onReused: visible = true
        onDragged: offset => {
            const row = Math.min(Math.max(index + Math.floor(offset / height), 0), list.count - 1);
            list.targetRow = row === index ? -1 : row;
            list.positionViewAtIndex(row, ListView.Contain);
        }
        onDropped: {
            if (list.targetRow >= 0)
                rows.reorder(index, list.targetRow);
            list.targetRow = -1;
        }
        onPicked: button => {
            nameBox.focus = false;
            list.forceActiveFocus();
            // The current row is kept while a drag scrolls it out of view.
            list.currentIndex = index;
            rows.select(index);
            if (button === Qt.RightButton)
                list.menuAsked();
        }
        onRenameAsked: list.rename()
        onToggled: rows.toggleHidden(index)
    }
    model: SceneList {
        id: rows
        onSelectedRowChanged: list.positionViewAtIndex(selectedRow, ListView.Contain)
    }

    Keys.onDownPressed: rows.select(Math.min(rows.selectedRow + 1, count - 1))
    Keys.onUpPressed: rows.select(Math.max(rows.selectedRow - 1, 0))

    FocusRing {
        anchors.margins: 1
        visible: list.activeFocus && rows.selectedRow < 0
    }
    Rectangle {
        color: Theme.accent
        height: 2
        visible: list.targetRow >= 0
        width: list.width - 2 * x
        x: 6
        y: list.targetRow * Theme.row + (list.targetRow > rows.selectedRow ? Theme.row - height : 0) + list.originY - list.contentY
    }
    TextBox {
        id: nameBox
        property int row

        Accessible.name: qsTr("Name")
        activeFocusOnTab: false
        visible: activeFocus
        width: list.width - x - 6
        x: 30
        y: row * Theme.row + list.originY - list.contentY

        onActiveFocusChanged: focus = activeFocus
        onEntered: typed => {
            rows.rename(row, typed);
            settle(true);
        }

        Connections {
            // The command may move the rows.
            function onInterrupted(): void {
                nameBox.focus = false;
            }

            target: Typing
        }
    }
}
