import QtQuick
import Shapelight

// A surface to pick a point on. Coordinates run from 0 to 1.
Rectangle {
    id: pad
    property point point
    property bool held

    signal moved(real across, real down)

    function report(x: real, y: real): void {
        pad.moved(Math.min(Math.max(x / pad.width, 0), 1), Math.min(Math.max(y / pad.height, 0), 1));
    }
    function nudge(across: real, down: real): void {
        pad.report((pad.point.x + across / 50) * pad.width, (pad.point.y + down / 50) * pad.height);
    }

    Accessible.role: Accessible.Slider
    activeFocusOnTab: true

    Keys.onDownPressed: nudge(0, 1)
    Keys.onLeftPressed: nudge(-1, 0)
    Keys.onRightPressed: nudge(1, 0)
    Keys.onUpPressed: nudge(0, -1)

    FocusRing {
        visible: pad.activeFocus
    }
    Rectangle {
        border.color: "white"
        border.width: 2
        color: "#40000000"
        height: 12
        radius: 6
        width: 12
        x: pad.point.x * pad.width - 6
        y: pad.point.y * pad.height - 6
        z: 1
    }
    MouseArea {
        anchors.fill: parent
        preventStealing: true

        onCanceled: pad.held = false
        onPositionChanged: mouse => pad.report(mouse.x, mouse.y)
        onPressed: mouse => {
            pad.held = true;
            pad.report(mouse.x, mouse.y);
        }
        onReleased: pad.held = false
    }
}
