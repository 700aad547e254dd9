import QtQuick
import Shapelight

// The roles of one row of `Inspector`. `Field` in the editor says what each holds.
Item {
    required property Inspector owner
    required property int index
    required property string control
    required property string label
    required property string help
    required property string unit
    required property list<string> texts
    required property int chosen
    required property string preview
    required property bool canReset
    required property string refusal
    required property string remark
}
