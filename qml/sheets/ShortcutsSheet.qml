import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Shapelight

Sheet {
    id: sheet
    required property Commands commands
    readonly property real columnWidth: (availableWidth - 60) / 3

    firstFocus: closer
    implicitWidth: Math.min(860, (T.Overlay.overlay?.width ?? 0) - 2 * Theme.margin)
    title: qsTr("Shortcuts")

    Flickable {
        id: view
        Layout.fillWidth: true
        boundsBehavior: Flickable.StopAtBounds
        clip: true
        contentHeight: columns.height
        implicitHeight: Math.min(contentHeight, Window.height - 150)

        T.ScrollBar.vertical: Scroller {
        }

        ScrollKeys {
            id: scrollKeys
            view: view
        }
        Row {
            id: columns
            spacing: 24

            Column {
                spacing: 8

                ShortcutColumn {
                    title: qsTr("Mouse")
                    width: sheet.columnWidth

                    ShortcutLine {
                        keys: qsTr("Click")
                        text: qsTr("Select")
                    }
                    ShortcutLine {
                        keys: qsTr("Ctrl+click")
                        text: qsTr("Select more")
                    }
                    ShortcutLine {
                        keys: qsTr("Drag it or a handle")
                        text: qsTr("Change the selection")
                    }
                    ShortcutLine {
                        keys: qsTr("Hold Ctrl")
                        text: qsTr("Snap")
                    }
                    ShortcutLine {
                        keys: qsTr("Drag, Alt+drag")
                        text: qsTr("Orbit")
                    }
                    ShortcutLine {
                        keys: qsTr("Middle drag, Shift+drag")
                        text: qsTr("Pan")
                    }
                    ShortcutLine {
                        keys: qsTr("Wheel")
                        text: qsTr("Zoom")
                    }
                    ShortcutLine {
                        keys: qsTr("Ctrl+wheel")
                        text: qsTr("Field of view")
                    }
                    ShortcutLine {
                        keys: qsTr("Right drag")
                        text: qsTr("Look around")
                    }
                    ShortcutLine {
                        keys: "W A S D Q E"
                        text: qsTr("Fly, faster with Shift")
                    }
                }
                ShortcutColumn {
                    commands: sheet.commands.ofFiles
                    title: qsTr("File")
                    width: sheet.columnWidth
                }
            }
            Column {
                spacing: 8

                ShortcutColumn {
                    commands: sheet.commands.ofEditing
                    title: qsTr("Edit")
                    width: sheet.columnWidth
                }
                ShortcutColumn {
                    commands: sheet.commands.ofPrograms
                    title: qsTr("Program")
                    width: sheet.columnWidth
                }
            }
            Column {
                spacing: 8

                ShortcutColumn {
                    commands: sheet.commands.ofViewing
                    title: qsTr("View")
                    width: sheet.columnWidth
                }
                ShortcutColumn {
                    commands: sheet.commands.ofMotion
                    title: qsTr("Motion")
                    width: sheet.columnWidth

                    ShortcutLine {
                        keys: qsTr("Ctrl+T in a field")
                        text: qsTr("Set Keyframe")
                    }
                }
            }
        }
    }
    PushButton {
        id: closer
        Keys.forwardTo: [scrollKeys]
        Layout.alignment: Qt.AlignRight
        text: qsTr("Close")

        onClicked: sheet.close()
    }

    onConfirmed: close()
    onDismissed: close()
}
