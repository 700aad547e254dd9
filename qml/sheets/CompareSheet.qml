import QtQuick
import QtQuick.Layouts
import QtQuick.Templates as T
import Shapelight

Sheet {
    id: sheet
    firstFocus: closer
    implicitWidth: Math.min(1400, (T.Overlay.overlay?.width ?? 0) - 2 * Theme.margin)
    title: qsTr("Comparison")
    visible: Comparison.ours !== ""

    onConfirmed: verdict.lines.close()
    onDismissed: verdict.lines.close()

    Row {
        id: pictures
        readonly property real aspect: Math.max(map.sourceSize.width, 1) / Math.max(map.sourceSize.height, 1)

        Layout.alignment: Qt.AlignHCenter
        spacing: Theme.margin

        Wipe {
            height: map.height
            width: map.width
        }
        Image {
            id: map
            Accessible.name: mapLabel.text
            Accessible.role: Accessible.Graphic
            cache: false
            height: Math.min((sheet.availableWidth - pictures.spacing) / 2 / pictures.aspect, Math.max(Window.height - 330, 100))
            mipmap: true
            source: Comparison.map
            width: height * pictures.aspect

            SideLabel {
                id: mapLabel
                text: qsTr("Red: different. Blue: only noise")
                x: 8
                y: 8
            }
        }
    }
    LineList {
        id: verdict
        Layout.fillWidth: true
        implicitHeight: Math.max(Math.min(contentHeight, Window.height - map.height - 160), 40)
        topic: Explanation.Comparison
    }
    Row {
        Layout.alignment: Qt.AlignRight
        spacing: 8

        PushButton {
            text: qsTr("Copy")

            onClicked: verdict.lines.copy(-1)
        }
        PushButton {
            id: closer
            Keys.forwardTo: [verdict]
            primary: true
            text: qsTr("Close")

            onClicked: verdict.lines.close()
        }
    }
}
