import QtQuick
import Shapelight

// Every command of the window.
Item {
    id: commands
    readonly property list<Command> ofFiles: [create, open, addModel, save, saveAs, saveImage, copyImage, saveAnimation, exportModel, compare, quit, shortcuts]
    readonly property list<Command> ofEditing: [undo, redo, turn, move, resize, duplicate, remove, rename, hide, raise, lower, deselect, probe, findings, edges, normalArrows, uvLayout]
    readonly property list<Command> ofViewing: [frame, resetCamera, fromFront, fromBack, fromRight, fromLeft, fromTop, fromBottom, orthographic, wireframe, grid, crosshair, readout, lamps, play, rewind, nextView, previousView]
    readonly property Command create: Command {
        name: "new"
        sequence: "Ctrl+N"
        title: qsTr("New")
    }
    readonly property Command open: Command {
        sequence: "Ctrl+O"
        title: qsTr("Open…")
        onTriggered: opener.open()
    }
    readonly property Command openTextureSet: Command {
        title: qsTr("Open Texture Set…")
        onTriggered: setOpener.open()
    }
    readonly property Command addModel: Command {
        sequence: "Ctrl+I"
        title: qsTr("Add Model…")
        onTriggered: adder.open()
    }
    readonly property Command forgetRecent: Command {
        name: "forget-recent"
        title: qsTr("Clear the List")
    }
    readonly property Command save: Command {
        name: "save"
        sequence: "Ctrl+S"
        title: qsTr("Save")
    }
    readonly property Command saveAs: Command {
        name: "save-as"
        sequence: "Ctrl+Shift+S"
        title: qsTr("Save As…")
    }
    readonly property Command saveImage: Command {
        name: "save-image"
        sequence: "Ctrl+E"
        title: qsTr("Save Image…")
    }
    readonly property Command copyImage: Command {
        name: "copy-image"
        sequence: "Ctrl+Shift+C"
        title: qsTr("Copy Image…")
    }
    readonly property Command saveAnimation: Command {
        name: "save-animation"
        sequence: "Ctrl+Shift+E"
        title: qsTr("Save Animation…")
    }
    readonly property Command exportModel: Command {
        name: "export"
        sequence: "Ctrl+Shift+X"
        title: qsTr("Export…")
    }
    readonly property Command copyCode: Command {
        name: "copy-code"
        title: qsTr("Copy as Code…")
    }
    readonly property Command editShader: Command {
        name: "edit-shader"
        title: qsTr("Edit as Shader…")
    }
    readonly property Command quit: Command {
        sequence: "Ctrl+Q"
        title: qsTr("Quit")
        onTriggered: commands.Window.window.close()
    }
    readonly property Command shortcuts: Command {
        sequence: "F1"
        title: qsTr("Shortcuts")
    }
    readonly property Command about: Command {
        title: qsTr("About Shapelight")
    }
    readonly property Command undo: Command {
        name: "undo"
        sequence: "Ctrl+Z"
        title: qsTr("Undo")
        autoRepeat: true
        text: Studio.stepToUndo ? qsTr("Undo %1").arg(Studio.stepToUndo) : title
    }
    readonly property Command redo: Command {
        name: "redo"
        sequence: "Ctrl+Shift+Z"
        title: qsTr("Redo")
        autoRepeat: true
        sequences: ["Ctrl+Y"]
        text: Studio.stepToRedo ? qsTr("Redo %1").arg(Studio.stepToRedo) : title
    }
    readonly property Command turn: Command {
        name: "turn"
        sequence: "T"
        title: qsTr("Turn")
    }
    readonly property Command move: Command {
        name: "move"
        sequence: "M"
        title: qsTr("Move")
    }
    readonly property Command resize: Command {
        name: "scale"
        sequence: "R"
        title: qsTr("Scale")
    }
    readonly property Command duplicate: Command {
        name: "duplicate"
        sequence: "Ctrl+D"
        title: qsTr("Duplicate")
    }
    readonly property Command remove: Command {
        name: "delete"
        sequence: "Del"
        title: qsTr("Delete")
    }
    readonly property Command rename: Command {
        sequence: "F2"
        title: qsTr("Rename")
        enabled: commands.remove.enabled
    }
    readonly property Command hide: Command {
        name: "hide"
        sequence: "H"
        title: qsTr("Hide")
    }
    readonly property Command raise: Command {
        name: "raise"
        sequence: "Ctrl+Up"
        title: qsTr("Up in the List")
        autoRepeat: true
    }
    readonly property Command lower: Command {
        name: "lower"
        sequence: "Ctrl+Down"
        title: qsTr("Down in the List")
        autoRepeat: true
    }
    readonly property Command deselect: Command {
        name: "escape"
        sequence: "Esc"
        title: qsTr("Cancel or Deselect")
    }
    readonly property Command defaultLights: Command {
        name: "default-lights"
        title: qsTr("Default Lights")
    }
    readonly property Command frame: Command {
        name: "frame"
        sequence: "F"
        title: qsTr("Frame Selection")
    }
    readonly property Command resetCamera: Command {
        name: "reset-camera"
        sequence: "Home"
        title: qsTr("Reset Camera")
    }
    readonly property Command fromFront: Command {
        name: "front"
        sequence: "1"
        title: qsTr("From the Front")
    }
    readonly property Command fromBack: Command {
        name: "back"
        sequence: "Ctrl+1"
        title: qsTr("From the Back")
    }
    readonly property Command fromRight: Command {
        name: "right"
        sequence: "3"
        title: qsTr("From the Right")
    }
    readonly property Command fromLeft: Command {
        name: "left"
        sequence: "Ctrl+3"
        title: qsTr("From the Left")
    }
    readonly property Command fromTop: Command {
        name: "top"
        sequence: "7"
        title: qsTr("From Above")
    }
    readonly property Command fromBottom: Command {
        name: "bottom"
        sequence: "Ctrl+7"
        title: qsTr("From Below")
    }
    readonly property Command orthographic: Command {
        name: "orthographic"
        sequence: "5"
        title: qsTr("Orthographic")
    }
    readonly property Command wireframe: Command {
        name: "wireframe"
        sequence: "Z"
        title: qsTr("Wireframe")
    }
    readonly property Command grid: Command {
        name: "grid"
        sequence: "G"
        title: qsTr("Grid")
    }
    readonly property Command crosshair: Command {
        name: "crosshair"
        sequence: "C"
        title: qsTr("Crosshair")
    }
    readonly property Command readout: Command {
        name: "readout"
        sequence: "I"
        title: qsTr("Camera Readout")
    }
    readonly property Command lamps: Command {
        name: "lamps"
        sequence: "L"
        title: qsTr("Lamps")
    }
    readonly property Command play: Command {
        name: "play"
        sequence: "Space"
        title: qsTr("Play or Pause")
        text: Studio.playing ? qsTr("Pause") : qsTr("Play")
    }
    readonly property Command rewind: Command {
        name: "rewind"
        sequence: "Shift+Space"
        title: qsTr("Rewind")
    }
    readonly property Command probe: Command {
        name: "probe"
        sequence: "P"
        title: qsTr("Probe")
    }
    readonly property Command findings: Command {
        name: "findings"
        sequence: "K"
        title: qsTr("Check")
    }
    readonly property Command nextView: Command {
        name: "next-view"
        sequence: "V"
        title: qsTr("Show the Next")
    }
    readonly property Command previousView: Command {
        name: "previous-view"
        sequence: "Shift+V"
        title: qsTr("Show the Previous")
    }
    readonly property Command edges: Command {
        name: "edges"
        sequence: "Shift+Z"
        title: qsTr("Edges")
    }
    readonly property Command normalArrows: Command {
        name: "normal-arrows"
        sequence: "N"
        title: qsTr("Normal Arrows")
    }
    readonly property Command vertexNumbers: Command {
        name: "vertex-numbers"
        title: qsTr("Vertex Numbers")
    }
    readonly property Command uvLayout: Command {
        name: "uv-layout"
        sequence: "U"
        title: qsTr("UV Layout")
    }
    readonly property Command split: Command {
        name: "split"
        title: qsTr("Right Beside Wrong")
    }
    readonly property Command compare: Command {
        sequence: "Ctrl+K"
        title: qsTr("Compare with Picture…")
        onTriggered: comparer.open()
    }

    FilePicker {
        id: comparer
        kind: "image"
        title: commands.compare.title

        onPicked: file => Comparison.start(file)
    }
    FilePicker {
        id: opener
        title: qsTr("Open")

        onPicked: file => Studio.open(file)
    }
    FilePicker {
        id: setOpener
        kind: "image"
        title: qsTr("Choose Any Map of the Set")

        onPicked: file => Studio.openTextureSet(file)
    }
    FilePicker {
        id: adder
        kind: "model"
        title: commands.addModel.title

        onPicked: file => Studio.addModel(file)
    }
}
