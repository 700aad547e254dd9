import QtQuick
import QtQuick.Layouts
import Shapelight

Sheet {
    id: sheet
    firstFocus: closer
    title: "Shapelight " + Qt.application.version

    onConfirmed: close()
    onDismissed: close()

    Paragraph {
        text: qsTr("A studio for shapes, materials and light.\nFree software under the MIT or Apache 2.0 licence, built on Qt.\nThe Earth image is from NASA's Visible Earth.\nThe Chinese translation is model-written.")
    }
    PushButton {
        id: closer
        Layout.alignment: Qt.AlignRight
        text: qsTr("Close")

        onClicked: sheet.close()
    }
}
