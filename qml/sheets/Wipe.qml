import QtQuick
import QtQuick.Templates as T
import Shapelight

// Our picture and theirs on either side of a divider.
T.Slider {
    id: wipe
    Accessible.name: qsTr("Wipe")
    Accessible.role: Accessible.Slider
    stepSize: 0.02
    value: 0.5

    background: Image {
        cache: false
        mipmap: true
        source: Comparison.theirs

        Item {
            clip: true
            height: wipe.height
            width: wipe.position * wipe.width

            Image {
                cache: false
                height: wipe.height
                mipmap: true
                source: Comparison.ours
                width: wipe.width
            }
        }
        SideLabel {
            text: "Shapelight"
            x: 8
            y: 8
        }
        SideLabel {
            text: qsTr("Your picture")
            x: wipe.width - width - 8
            y: 8
        }
    }
    handle: Rectangle {
        color: wipe.visualFocus ? Theme.glassAccent : Theme.glassText
        height: wipe.height
        width: 2
        x: wipe.position * (wipe.width - width)

        Rectangle {
            anchors.centerIn: parent
            border.color: Theme.glass
            color: parent.color
            height: 32
            radius: 5
            width: 10
        }
    }
}
