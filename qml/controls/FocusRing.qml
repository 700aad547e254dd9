import QtQuick
import Shapelight

// Shows the focus round a control whose own colours would hide a border.
Rectangle {
    anchors.fill: parent
    anchors.margins: -3
    border.color: Theme.accent
    color: "transparent"
    radius: Theme.radius + 2
}
