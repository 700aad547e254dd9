pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

Pressable {
    id: box
    property var labels: []
    property int current
    // It is made when first needed, so that a selection does not hold up the controls.
    property var popup

    signal chosen(int index)

    Accessible.description: labels[current] ?? ""
    Accessible.role: Accessible.ComboBox
    leftPadding: 6
    rightPadding: 22

    contentItem: Caption {
        text: box.labels[box.current] ?? ""
    }

    Keys.onDownPressed: chosen(Math.min(current + 1, labels.length - 1))
    Keys.onUpPressed: chosen(Math.max(current - 1, 0))
    onClicked: {
        popup = popup ?? maker.createObject(box);
        popup.open();
    }

    Icon {
        anchors.verticalCenter: parent.verticalCenter
        name: "down"
        x: box.width - 20
    }
    Component {
        id: maker
        PopupMenu {
            id: menu
            width: Math.max(box.width, Math.min(420, 64 + box.labels.reduce((widest, label) => Math.max(widest, metrics.advanceWidth(label)), 0)))
            y: box.height + 2

            onOpened: {
                // The view has to know its new entries first, or it would shift the index.
                (contentItem as ListView).forceLayout();
                currentIndex = box.current;
            }

            FontMetrics {
                id: metrics
                font.family: Theme.family
                font.pixelSize: Theme.fontSize
            }
            Repeater {
                model: menu.visible ? box.labels : []

                MenuEntry {
                    required property int index
                    required property string modelData

                    text: modelData
                    isChecked: index === box.current

                    onTriggered: box.chosen(index)
                }
            }
        }
    }
}
