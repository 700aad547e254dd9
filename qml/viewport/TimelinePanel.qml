pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Templates as T
import Shapelight

// The ruler that scrubs through time, and under it the tracks with their keyframes.
Rectangle {
    id: panel
    required property Commands commands
    readonly property alias timeline: timeline
    readonly property real labelWidth: Math.min(190, Math.max(clock.x + clock.width + 8, width * 0.3))
    readonly property real laneWidth: width - labelWidth - 20

    Accessible.name: qsTr("Timeline")
    Accessible.role: Accessible.Pane
    color: Theme.panel
    height: tracks.y + tracks.height + Theme.gap

    // While the timeline has the focus, Del is for its keyframe, and not for the selected object.
    Keys.onDeletePressed: Studio.run(Studio.DeleteKeyframe)
    Keys.onShortcutOverride: event => event.accepted = event.key === Qt.Key_Delete

    Timeline {
        id: timeline
    }
    IconButton {
        id: back
        focusPolicy: Qt.NoFocus
        glyph: "left"
        text: panel.commands.previousFrame.title
        x: Theme.gap
        y: Theme.gap

        onClicked: panel.commands.previousFrame.activated()
    }
    IconButton {
        id: forward
        focusPolicy: Qt.NoFocus
        glyph: "right"
        text: panel.commands.nextFrame.title
        x: back.x + back.width
        y: Theme.gap

        onClicked: panel.commands.nextFrame.activated()
    }
    Caption {
        id: clock
        Accessible.name: text
        Accessible.role: Accessible.StaticText
        height: Theme.row
        horizontalAlignment: Text.AlignRight
        text: qsTr("%1 s").arg(timeline.time.toFixed(2))
        width: 4.5 * Theme.fontSize
        x: forward.x + forward.width
        y: Theme.gap
    }
    TimeLane {
        id: ruler
        // The seconds between two marks: 1, 2 or 5 times a power of ten.
        readonly property real interval: {
            const least = timeline.length * 5 * Theme.fontSize / Math.max(width, 1);
            const power = 10 ** Math.floor(Math.log10(least));
            return [1, 2, 5, 10].find(factor => factor * power >= least) * power;
        }

        Accessible.name: qsTr("Time")
        Accessible.role: Accessible.Slider
        timeline: timeline
        width: panel.laneWidth
        x: panel.labelWidth
        y: Theme.gap

        Repeater {
            model: Math.floor(timeline.length / ruler.interval) + 1

            Caption {
                required property int index

                color: Theme.muted
                font.pixelSize: Theme.fontSize - 2
                text: Number((index * ruler.interval).toPrecision(6))
                x: index * ruler.interval / timeline.length * ruler.width - width / 2
                y: -2
            }
        }
    }
    ListView {
        id: tracks
        boundsBehavior: Flickable.StopAtBounds
        clip: true
        height: panel.commands.present.isChecked ? 0 : Math.min(count, 4) * Theme.row
        model: timeline
        width: panel.width
        y: Theme.row + Theme.gap

        T.ScrollBar.vertical: Scroller {
        }
        delegate: TrackRow {
            labelWidth: panel.labelWidth
            laneWidth: panel.laneWidth
            timeline: panel.timeline

            onMenuAsked: menu.popup()
            onTouched: panel.forceActiveFocus()
        }
    }
    Rectangle {
        color: Theme.accent
        height: panel.height - y - Theme.gap
        width: 2
        x: panel.labelWidth + Math.min(Math.max(timeline.time / timeline.length, 0), 1) * panel.laneWidth - 1
        y: Theme.gap + Theme.row / 2 - 2
    }
    ListMenu {
        id: menu
        implicitWidth: 240
        list: Studio.Interpolations

        MenuLine {
        }
        MenuEntry {
            command: panel.commands.deleteKeyframe
        }
    }
}
