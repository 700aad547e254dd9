import QtQuick
import QtQuick.Layouts
import Shapelight

Rectangle {
    id: sidebar
    required property Commands commands

    Accessible.name: qsTr("Sidebar")
    Accessible.role: Accessible.Pane
    color: Theme.panel
    // Qt redraws the whole window for each frame. A software renderer is quicker with a cached picture.
    layer.enabled: true

    layer.effect: ShaderEffect {
        blending: false
    }

    MouseArea {
        anchors.fill: parent

        onPressed: sidebar.forceActiveFocus()
    }
    CapturePanel {
        anchors.fill: parent
        commands: sidebar.commands
        visible: Capture.isOpen
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0
        visible: !Capture.isOpen

        ScenePanel {
            Layout.fillWidth: true
            Layout.maximumHeight: sidebar.height * 0.38
            commands: sidebar.commands
        }
        Rectangle {
            Layout.fillWidth: true
            color: Theme.line
            implicitHeight: 1
        }
        FieldPanel {
            Layout.fillHeight: true
            Layout.fillWidth: true
        }
    }
}
