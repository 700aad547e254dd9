import QtQuick
import Shapelight

// Play, pause, rewind and speed.
Glass {
    id: transport
    required property Commands commands

    Accessible.role: Accessible.ToolBar
    height: buttons.height
    width: buttons.width

    Row {
        id: buttons
        padding: Theme.gap
        spacing: 2

        IconButton {
            glyph: Studio.playing ? "pause" : "play"
            overPicture: true
            text: transport.commands.play.text

            onClicked: transport.commands.play.activated()
        }
        IconButton {
            glyph: "rewind"
            overPicture: true
            text: transport.commands.rewind.text

            onClicked: transport.commands.rewind.activated()
        }
        IconButton {
            overPicture: true
            text: speeds.title
            width: 42

            contentItem: Caption {
                color: Theme.glassText
                horizontalAlignment: Text.AlignHCenter
                text: Studio.speed + "×"
            }

            onClicked: speeds.open()

            SpeedMenu {
                id: speeds
                y: -height - 8
            }
        }
    }
}
