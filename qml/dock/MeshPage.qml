pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Shapelight

// A slider that lays a mesh's triangles one by one, and the table of its vertices or triangles.
Item {
    id: page
    required property Commands commands
    readonly property real digit: metrics.advanceWidth("0")
    readonly property real tableWidth: header.implicitWidth + 2 * Theme.margin

    Accessible.role: Accessible.Pane
    anchors.fill: parent
    clip: true

    FontMetrics {
        id: metrics
        font.family: Theme.codeFamily
        font.pixelSize: Theme.fontSize - 2
    }
    Column {
        id: top
        spacing: 6
        width: page.width - 2 * x
        x: Theme.margin
        y: 6

        Caption {
            Accessible.name: text
            Accessible.role: Accessible.StaticText
            text: MeshTable.caption
            width: top.width
        }
        Row {
            enabled: MeshTable.triangleCount > 0
            spacing: 2

            IconButton {
                id: fewer
                autoRepeat: true
                glyph: "left"
                text: qsTr("One triangle fewer")

                onClicked: MeshTable.lay(MeshTable.laidCount - 1)
            }
            T.Slider {
                id: slider
                Accessible.name: qsTr("Triangles laid")
                Accessible.role: Accessible.Slider
                height: Theme.row
                snapMode: T.Slider.SnapAlways
                stepSize: 1
                to: Math.max(1, MeshTable.triangleCount)
                value: MeshTable.laidCount
                width: top.width - 2 * fewer.width - count.width - 6

                background: Rectangle {
                    color: Theme.edge
                    height: 4
                    radius: 2
                    width: slider.width
                    y: (slider.height - height) / 2

                    Rectangle {
                        color: Theme.accent
                        height: parent.height
                        radius: 2
                        width: slider.position * slider.width
                    }
                }
                handle: Rectangle {
                    color: Theme.accent
                    height: 14
                    radius: 7
                    width: 14
                    x: slider.position * (slider.width - width)
                    y: (slider.height - height) / 2

                    FocusRing {
                        visible: slider.activeFocus
                    }
                }

                onMoved: MeshTable.lay(Math.round(value))
                onPressedChanged: MeshTable.setDragging(pressed)
            }
            IconButton {
                autoRepeat: true
                glyph: "right"
                text: qsTr("One triangle more")

                onClicked: MeshTable.lay(MeshTable.laidCount + 1)
            }
            Caption {
                id: count
                height: Theme.row
                horizontalAlignment: Text.AlignRight
                text: MeshTable.laidCount
                width: 9 * String(MeshTable.triangleCount).length + 4
            }
        }
        Flow {
            spacing: Theme.gap
            width: top.width

            PushButton {
                height: Theme.row
                primary: !MeshTable.showsTriangles
                text: qsTr("Vertices")

                onClicked: MeshTable.showTriangles(false)
            }
            PushButton {
                height: Theme.row
                primary: MeshTable.showsTriangles
                text: qsTr("Triangles")

                onClicked: MeshTable.showTriangles(true)
            }
            PushButton {
                height: Theme.row
                primary: page.commands.uvLayout.isChecked
                text: page.commands.uvLayout.title

                onClicked: page.commands.uvLayout.activated()
            }
        }
    }
    MeshRow {
        id: header
        cells: MeshTable.header
        digit: page.digit
        ink: Theme.accent
        x: Theme.margin - rows.contentX
        y: top.y + top.height + 6
    }
    ListView {
        id: rows
        readonly property int selectedRow: MeshTable.selectedRow

        function step(rowCount: int): void {
            MeshTable.select(Math.max(0, Math.min(rows.count - 1, rows.selectedRow + rowCount)));
        }

        Accessible.name: qsTr("Mesh table")
        Accessible.role: Accessible.List
        activeFocusOnTab: true
        bottomMargin: 8
        boundsBehavior: Flickable.StopAtBounds
        clip: true
        contentWidth: page.tableWidth
        flickableDirection: Flickable.AutoFlickIfNeeded
        height: remark.y - y - 4
        highlightFollowsCurrentItem: false
        keyNavigationEnabled: false
        model: page.visible ? MeshTable.rowCount : 0
        width: page.width - 2
        y: header.y + header.height

        T.ScrollBar.horizontal: Scroller {
            implicitHeight: 8
        }
        T.ScrollBar.vertical: Scroller {
        }
        delegate: MouseArea {
            id: row
            required property int index
            readonly property bool isSelected: index === rows.selectedRow

            Accessible.name: Array.from(line.cells).join(" | ")
            Accessible.role: Accessible.ListItem
            Accessible.selected: isSelected
            height: line.height
            hoverEnabled: true
            width: Math.max(rows.width, page.tableWidth)

            onPressed: {
                rows.forceActiveFocus();
                MeshTable.select(index);
            }

            Well {
                color: row.isSelected ? Theme.selected : Theme.raised
                focused: row.isSelected && rows.activeFocus
                height: row.height
                visible: row.isSelected || row.containsMouse
                width: row.width - 2 * x
                x: 6
            }
            MeshRow {
                id: line
                cells: MeshTable.cells(row.index, MeshTable.revision)
                digit: page.digit
                x: Theme.margin
            }
        }

        Keys.onDownPressed: step(1)
        Keys.onLeftPressed: contentX = Math.max(0, contentX - 60)
        Keys.onPressed: event => {
            const perPage = Math.floor(height / 20);
            const steps = event.key === Qt.Key_PageDown ? perPage : event.key === Qt.Key_PageUp ? -perPage : 0;
            event.accepted = steps !== 0;
            if (event.accepted)
                step(steps);
        }
        Keys.onRightPressed: contentX = Math.max(0, Math.min(contentWidth - width, contentX + 60))
        Keys.onUpPressed: step(-1)
        onActiveFocusChanged: activeFocus && selectedRow < 0 && step(1)
        onSelectedRowChanged: selectedRow >= 0 && positionViewAtIndex(selectedRow, ListView.Contain)
    }
    Caption {
        id: remark
        Accessible.name: text
        Accessible.role: Accessible.StaticText
        color: Theme.muted
        height: Math.max(implicitHeight, 4 * Theme.fontSize + 12)
        text: MeshTable.remark
        verticalAlignment: Text.AlignTop
        width: top.width
        wrapMode: Text.Wrap
        x: Theme.margin
        y: page.height - height - 4
    }
}
