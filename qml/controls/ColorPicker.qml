import QtQuick
import QtQuick.Templates as T
import Shapelight

// Picks a colour while the picture follows.
T.Popup {
    id: picker
    property color value
    // Kept here, because a grey or a black forgets them.
    property real hue
    property real saturation
    property real brightness

    signal dragEnded
    signal dragStarted
    signal picked(string hex)

    function follow(): void {
        picker.hue = Math.max(picker.value.hsvHue, 0);
        picker.saturation = picker.value.hsvSaturation;
        picker.brightness = picker.value.hsvValue;
    }
    function pick(): void {
        picker.picked(Qt.hsva(picker.hue, picker.saturation, picker.brightness, 1).toString());
    }

    closePolicy: T.Popup.CloseOnEscape | T.Popup.CloseOnPressOutsideParent
    focus: true
    implicitHeight: implicitContentHeight + 2 * padding
    implicitWidth: 220
    margins: Theme.gap
    padding: 10

    background: Card {
    }

    Column {
        spacing: 8
        width: parent.width

        ColorPad {
            Accessible.name: qsTr("Saturation and brightness")
            height: 130
            point: Qt.point(picker.saturation, 1 - picker.brightness)
            width: parent.width

            gradient: Gradient {
                orientation: Gradient.Horizontal

                GradientStop {
                    color: "white"
                    position: 0
                }
                GradientStop {
                    color: Qt.hsva(picker.hue, 1, 1, 1)
                    position: 1
                }
            }

            onHeldChanged: held ? picker.dragStarted() : picker.dragEnded()
            onMoved: (across, down) => {
                picker.saturation = across;
                picker.brightness = 1 - down;
                picker.pick();
            }

            Rectangle {
                anchors.fill: parent

                gradient: Gradient {
                    GradientStop {
                        color: "transparent"
                        position: 0
                    }
                    GradientStop {
                        color: "black"
                        position: 1
                    }
                }
            }
        }
        ColorPad {
            Accessible.name: qsTr("Hue")
            height: 14
            point: Qt.point(picker.hue, 0.5)
            width: parent.width

            gradient: HueGradient {
            }

            onHeldChanged: held ? picker.dragStarted() : picker.dragEnded()
            onMoved: across => {
                picker.hue = across;
                picker.pick();
            }
        }
        TextBox {
            id: hexBox
            Accessible.name: qsTr("Colour as #rrggbb")
            value: picker.value.toString()
            width: parent.width

            onEntered: typed => {
                picker.picked(typed);
                settle(true);
            }
            onFinished: picker.close()
        }
    }

    onAboutToShow: follow()
    onOpened: hexBox.forceActiveFocus()
}
