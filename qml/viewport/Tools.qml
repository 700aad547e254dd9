import QtQuick
import Shapelight

// Turn, Move, Scale and Probe.
Glass {
    id: tools
    required property Commands commands
    property bool labelled

    Accessible.role: Accessible.ToolBar
    height: buttons.height
    width: buttons.width

    Row {
        id: buttons
        padding: Theme.gap
        spacing: 2

        ToolChoice {
            command: tools.commands.turn
            glyph: "turn"
            labelled: tools.labelled
        }
        ToolChoice {
            command: tools.commands.move
            glyph: "move"
            labelled: tools.labelled
        }
        ToolChoice {
            command: tools.commands.resize
            glyph: "scale"
            labelled: tools.labelled
        }
        ToolChoice {
            command: tools.commands.probe
            glyph: "probe"
            labelled: tools.labelled
        }
    }
}
