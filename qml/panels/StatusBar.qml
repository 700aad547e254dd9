import QtQuick
import Shapelight

Rectangle {
    id: bar
    required property Commands commands

    Accessible.role: Accessible.StatusBar
    color: Theme.bar
    implicitHeight: 26

    Caption {
        Accessible.name: text
        Accessible.role: Accessible.StaticText
        color: Theme.muted
        height: bar.height
        text: Status.hint
        width: (badge.visible ? badge.x : statistics.x) - 2 * x
        x: Theme.margin
    }
    Pressable {
        id: badge
        implicitHeight: 22
        implicitWidth: Math.ceil(implicitContentWidth) + leftPadding + 8
        leftPadding: 26
        text: Status.badge
        visible: text !== ""
        x: statistics.x - width - Theme.margin
        y: 2

        contentItem: Caption {
            color: Theme.accent
            text: badge.text
        }

        onClicked: bar.commands.findings.activated()

        Icon {
            color: Theme.accent
            name: "warning"
            x: 6
            y: 3
        }
    }
    Caption {
        id: statistics
        Accessible.name: text
        Accessible.role: Accessible.StaticText
        color: Theme.muted
        height: bar.height
        text: Status.statistics
        x: bar.width - width - Theme.margin
    }
}
