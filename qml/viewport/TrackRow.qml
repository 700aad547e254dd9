import QtQuick
import Shapelight

// One track of the timeline: its name, and a diamond for each keyframe.
Item {
    id: row
    required property Timeline timeline
    required property int index
    required property string label
    // Each keyframe's share of the lane, as a list of numbers.
    required property var keyframes
    required property int selected
    property real labelWidth
    property real laneWidth
    readonly property color ink: Theme.text

    signal menuAsked
    signal touched

    height: Theme.row
    width: labelWidth + laneWidth

    onInkChanged: diamonds.requestPaint()
    onKeyframesChanged: diamonds.requestPaint()
    onSelectedChanged: diamonds.requestPaint()

    Caption {
        color: Theme.muted
        elide: Text.ElideMiddle
        height: row.height
        text: row.label
        width: row.labelWidth - 2 * x
        x: Theme.margin
    }
    TimeLane {
        id: lane
        Accessible.name: row.label
        Accessible.role: Accessible.ListItem
        row: row.index
        timeline: row.timeline
        width: row.laneWidth
        x: row.labelWidth

        onTouched: button => {
            row.touched();
            if (button === Qt.RightButton)
                row.menuAsked();
        }
    }
    Canvas {
        id: diamonds
        height: row.height
        width: lane.width + 2 * lane.reach
        x: lane.x - lane.reach

        onPaint: {
            const pen = diamonds.getContext("2d");
            pen.reset();
            for (let index = 0; index < row.keyframes.length; ++index) {
                const x = lane.reach + row.keyframes[index] * lane.width;
                const radius = index === row.selected ? 7 : 5;
                pen.fillStyle = index === row.selected ? Theme.accent : row.ink;
                pen.path = `M${x - radius} ${height / 2}l${radius} ${-radius}l${radius} ${radius}l${-radius} ${radius}Z`;
                pen.fill();
            }
        }
    }
}
