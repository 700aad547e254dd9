import QtQuick
import Shapelight

// A stretch of the timeline that takes the mouse: the ruler, or one track.
Item {
    id: lane
    required property Timeline timeline
    // The track's row, or −1 for the ruler.
    property int row: -1
    // How near a keyframe has to be to be taken, in pixels.
    readonly property real reach: 7

    signal touched(int button)

    height: Theme.row

    Rectangle {
        color: Theme.line
        height: 2
        width: lane.width
        y: lane.row < 0 ? lane.height - 8 : lane.height / 2 - 1
    }
    MouseArea {
        property real pressedX
        property bool isDragging

        acceptedButtons: Qt.LeftButton | Qt.RightButton
        height: lane.height
        preventStealing: true
        width: lane.width + 2 * lane.reach
        x: -lane.reach

        onCanceled: lane.timeline.release()
        onPositionChanged: mouse => {
            isDragging = isDragging || Math.abs(mouse.x - pressedX) > 2;
            if (isDragging && pressedButtons === Qt.LeftButton)
                lane.timeline.drag((mouse.x + x) / lane.width);
        }
        onPressed: mouse => {
            pressedX = mouse.x;
            isDragging = false;
            Typing.interrupted();
            lane.timeline.press(lane.row, (mouse.x + x) / lane.width, lane.reach / lane.width);
        }
        onReleased: mouse => {
            lane.timeline.release();
            lane.touched(mouse.button);
        }
    }
}
