import QtQuick
import Shapelight

// What is done on the left, and how on the right.
Caption {
    id: line
    property string keys

    Accessible.description: keys
    Accessible.name: text
    Accessible.role: Accessible.StaticText
    height: 19
    rightPadding: how.width + Theme.gap
    width: parent ? parent.width : 0

    Caption {
        id: how
        color: Theme.muted
        height: line.height
        text: line.keys
        x: line.width - width
    }
}
