pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Shapelight

// A file's name and a picture's options, in the same fields as the sidebar's.
Sheet {
    id: sheet
    function submit(): void {
        Typing.interrupted();
        Prompt.submitForm();
    }

    implicitWidth: 480
    title: Prompt.formTitle
    visible: title !== ""

    onConfirmed: submit()
    onDismissed: Prompt.cancelForm()
    onOpened: afterRows.start()

    Timer {
        id: afterRows
        interval: 0

        onTriggered: rows.nextItemInFocusChain().forceActiveFocus(Qt.TabFocusReason)
    }
    Inspector {
        id: fields
        form: true
    }
    Column {
        id: rows
        Layout.leftMargin: -Theme.margin
        Layout.preferredWidth: sheet.availableWidth + Theme.margin

        Repeater {
            model: fields

            FieldRow {
                labelWidth: 130
                owner: fields
                width: sheet.availableWidth + 2 * Theme.margin
            }
        }
    }
    Paragraph {
        color: Theme.muted
        text: Prompt.formNote
    }
    Paragraph {
        Accessible.role: Accessible.AlertMessage
        color: Theme.danger
        text: Prompt.formRefusal
    }
    Row {
        Layout.alignment: Qt.AlignRight
        Layout.rightMargin: Theme.margin + 2
        spacing: 8

        PushButton {
            primary: true
            text: Prompt.formButton

            onClicked: sheet.submit()
        }
        PushButton {
            text: qsTr("Cancel")

            onClicked: Prompt.cancelForm()
        }
    }
}
