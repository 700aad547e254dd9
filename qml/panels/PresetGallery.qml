pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Shapelight

// The presets as thumbnails: three rows of PBR, and then Phong.
T.Popup {
    id: gallery
    property int current
    property list<string> pictures
    readonly property int pbrRows: 3

    signal chosen(int index)

    closePolicy: T.Popup.CloseOnEscape | T.Popup.CloseOnPressOutsideParent
    focus: true
    implicitHeight: Math.ceil(pictures.length / 6) * grid.cellHeight + 2 * padding
    implicitWidth: 6 * grid.cellWidth + 48 + 2 * padding
    leftPadding: 48 + padding
    margins: Theme.gap
    padding: 6

    background: Card {
        Caption {
            height: gallery.pbrRows * grid.cellHeight
            text: qsTr("PBR")
            x: 10
        }
        Caption {
            height: grid.height - y
            text: qsTr("Phong")
            x: 10
            y: gallery.pbrRows * grid.cellHeight
        }
        Rectangle {
            color: Theme.edge
            height: 1
            width: parent.width
            y: gallery.padding + gallery.pbrRows * grid.cellHeight
        }
    }

    GridView {
        id: grid
        anchors.fill: parent
        cellHeight: 72
        cellWidth: 80
        focus: true
        interactive: false
        keyNavigationEnabled: true
        model: gallery.pictures

        delegate: Pressable {
            id: cell
            required property int index
            required property string modelData

            bottomPadding: 6
            height: grid.cellHeight
            text: qsTr(Studio.label(Studio.Presets, modelData))
            topPadding: 50
            width: grid.cellWidth

            background: Rectangle {
                anchors.fill: parent
                anchors.margins: 2
                border.color: cell.activeFocus ? Theme.accent : "transparent"
                color: cell.index === gallery.current ? Theme.selected : cell.hovered ? Theme.hover : "transparent"
                radius: Theme.radius
            }
            contentItem: Caption {
                font.pixelSize: Theme.fontSize - 1
                horizontalAlignment: Text.AlignHCenter
                text: cell.text
            }

            onActiveFocusChanged: grid.currentIndex = activeFocus ? index : grid.currentIndex
            onClicked: {
                gallery.chosen(cell.index);
                gallery.close();
            }

            Image {
                height: 44
                source: cell.modelData
                width: 44
                x: (cell.width - width) / 2
                y: 5
            }
        }
    }

    onAboutToShow: {
        gallery.pictures = Studio.words(Studio.Presets);
        grid.currentIndex = Math.max(gallery.current, 0);
    }
}
