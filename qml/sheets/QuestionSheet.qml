pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Shapelight

Sheet {
    id: sheet
    title: Prompt.question
    visible: title !== ""
    z: 1

    onConfirmed: Prompt.answer(0)
    onDismissed: Prompt.answer(-1)

    Paragraph {
        text: Prompt.explanation
    }
    Row {
        Layout.alignment: Qt.AlignRight
        spacing: 8

        Repeater {
            model: Prompt.answers

            PushButton {
                required property int index
                required property string modelData

                focus: index === 0
                primary: index === 0
                text: modelData

                Keys.onLeftPressed: nextItemInFocusChain(false).forceActiveFocus(Qt.BacktabFocusReason)
                Keys.onRightPressed: nextItemInFocusChain(true).forceActiveFocus(Qt.TabFocusReason)
                onClicked: Prompt.answer(index)
            }
        }
    }
}
