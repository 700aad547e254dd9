import QtQuick
import Shapelight

// Names one side of a divider.
Glass {
    property alias text: label.text

    Accessible.name: text
    Accessible.role: Accessible.StaticText
    height: Theme.row
    width: label.implicitWidth + 16

    Caption {
        id: label
        anchors.centerIn: parent
        color: Theme.glassText
    }
}
