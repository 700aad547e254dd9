pragma Singleton
import QtQuick

// The colours and measures that the controls share.
QtObject {
    property bool dark: true
    // For a presentation.
    property bool large
    readonly property color panel: dark ? "#202329" : "#f4f5f7"
    readonly property color bar: dark ? "#191b20" : "#e8eaee"
    readonly property color card: dark ? "#191b20" : "#ffffff"
    readonly property color raised: dark ? "#2a2e36" : "#e9ebef"
    readonly property color field: dark ? "#2e323b" : "#e2e5ea"
    readonly property color hover: dark ? "#3a3f4a" : "#d3d7df"
    readonly property color line: dark ? "#363a44" : "#d8dbe1"
    readonly property color edge: dark ? "#4b515e" : "#b9bfca"
    readonly property color text: dark ? "#e6e8ec" : "#1c2027"
    readonly property color muted: dark ? "#a2a9b6" : "#555d6b"
    readonly property color faint: dark ? "#6b7280" : "#949ba8"
    readonly property color accent: dark ? "#ffad40" : "#b85c00"
    readonly property color accentText: dark ? "#1b1406" : "#ffffff"
    readonly property color selected: dark ? "#4a3c26" : "#fbdfb8"
    readonly property color danger: dark ? "#ff8b80" : "#c0281c"

    // What lies over the picture is dark, so that it reads on any background.
    readonly property color glass: "#c0111317"
    readonly property color glassHover: "#30ffffff"
    readonly property color glassText: "#f0f3f7"
    readonly property color glassAccent: "#ffad40"
    readonly property string family: "Inter"
    readonly property string codeFamily: "monospace"
    readonly property int fontSize: large ? 18 : 12
    readonly property int row: large ? 34 : 24
    readonly property int gap: 4
    readonly property int margin: 12
    readonly property int radius: 4
}
