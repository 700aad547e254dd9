pragma ComponentBehavior: Bound
import QtQuick
import Shapelight

// The cells of one row of the mesh table, or its headings.
Row {
    id: row
    property var cells: []
    property color ink: Theme.text
    // The width of one digit.
    required property real digit

    height: 20

    Repeater {
        model: [7, 22, 21, 14]

        Caption {
            required property int index
            required property int modelData

            color: row.ink
            font.family: Theme.codeFamily
            font.pixelSize: Theme.fontSize - 2
            height: row.height
            text: row.cells[index] ?? ""
            width: Math.ceil(modelData * row.digit)
        }
    }
}
