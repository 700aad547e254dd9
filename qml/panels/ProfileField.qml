import QtQuick
import Shapelight

// The outline of a lathe, with a point to drag for each of its profile's.
Well {
    id: graph
    required property Field field
    // Each is a place on the graph from 0 to 1, and then the point's radius and height.
    readonly property var points: Array.from(field.texts).map(text => text.split(" ").map(Number))
    property int chosen
    readonly property var point: points[Math.min(chosen, points.length - 1)]
    readonly property color ink: Theme.accent

    function place(x: real, y: real): point {
        return Qt.point(x / graph.width, y / graph.height);
    }
    function nudge(across: real, down: real): void {
        graph.field.owner.movePoint(graph.field.index, graph.chosen, Qt.point(graph.point[0] + across, graph.point[1] + down));
    }
    // −1 if none is near.
    function nearest(x: real, y: real): int {
        const distances = graph.points.map(corner => Math.hypot(corner[0] * graph.width - x, corner[1] * graph.height - y));
        const least = Math.min(...distances);
        return least < 9 ? distances.indexOf(least) : -1;
    }

    Accessible.description: field.help
    Accessible.name: field.label
    Accessible.role: Accessible.Chart
    activeFocusOnTab: true
    focused: activeFocus
    implicitHeight: Math.round(width / 1.2)

    Keys.onDownPressed: nudge(0, 0.01)
    Keys.onLeftPressed: nudge(-0.01, 0)
    Keys.onPressed: event => {
        const next = points[chosen + 1] ?? points[chosen - 1];
        if (event.key === Qt.Key_PageUp || event.key === Qt.Key_PageDown)
            chosen = (chosen + (event.key === Qt.Key_PageUp ? 1 : points.length - 1)) % points.length;
        else if (event.key === Qt.Key_Insert)
            field.owner.addPoint(field.index, Qt.point((point[0] + next[0]) / 2, (point[1] + next[1]) / 2));
        else if (event.key === Qt.Key_Backspace || event.key === Qt.Key_Delete)
            field.owner.removePoint(field.index, chosen);
    }
    Keys.onRightPressed: nudge(0.01, 0)
    Keys.onShortcutOverride: event => event.accepted = event.key === Qt.Key_Delete
    Keys.onUpPressed: nudge(0, -0.01)
    onChosenChanged: canvas.requestPaint()
    onInkChanged: canvas.requestPaint()
    onPointsChanged: {
        chosen = Math.min(chosen, points.length - 1);
        canvas.requestPaint();
    }

    Rectangle {
        color: Theme.edge
        height: graph.height
        width: 1
        x: Math.floor(graph.width / 2)
    }
    Canvas {
        id: canvas
        anchors.fill: parent

        onPaint: {
            const pen = canvas.getContext("2d");
            const right = graph.points.map(corner => [corner[0] * width, corner[1] * height]);
            pen.reset();
            pen.fillStyle = pen.strokeStyle = graph.ink;
            right.concat(right.map(corner => [width - corner[0], corner[1]]).reverse()).forEach(corner => pen.lineTo(corner[0], corner[1]));
            pen.closePath();
            pen.stroke();
            pen.globalAlpha = 0.15;
            pen.fill();
            pen.globalAlpha = 1;
            right.forEach((corner, index) => {
                    pen.beginPath();
                    pen.arc(corner[0], corner[1], index === graph.chosen ? 4.5 : 2.5, 0, 2 * Math.PI);
                    pen.fill();
                });
        }
    }
    Caption {
        color: Theme.muted
        font.pixelSize: Theme.fontSize - 1
        text: graph.point[2] + ", " + graph.point[3]
        x: 5
        y: 2
    }
    MouseArea {
        property bool holding

        function finish(): void {
            holding = false;
            graph.field.owner.endGesture();
        }

        acceptedButtons: Qt.LeftButton | Qt.RightButton
        anchors.fill: parent
        preventStealing: true

        onCanceled: finish()
        onDoubleClicked: mouse => mouse.button === Qt.LeftButton && graph.nearest(mouse.x, mouse.y) < 0 && graph.field.owner.addPoint(graph.field.index, graph.place(mouse.x, mouse.y))
        onPositionChanged: mouse => holding && Studio.dragging && graph.field.owner.movePoint(graph.field.index, graph.chosen, graph.place(mouse.x, mouse.y))
        onPressed: mouse => {
            const index = graph.nearest(mouse.x, mouse.y);
            graph.forceActiveFocus();
            if (index < 0)
                return;
            graph.chosen = index;
            holding = mouse.button === Qt.LeftButton;
            if (holding)
                graph.field.owner.beginGesture();
            else
                graph.field.owner.removePoint(graph.field.index, index);
        }
        onReleased: finish()
    }
}
