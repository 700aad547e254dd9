import QtQuick
import Shapelight

// Something that the user can ask for, by its keys or from a menu.
Shortcut {
    property string title
    // What the menu says just now.
    property string text: title
    // The editor's command, such as `Studio.Undo`. Without one, this has an `onTriggered`.
    property int command: -1
    property bool isEnabled: command < 0 || Array.from(Studio.enabled).includes(command)
    readonly property bool isChecked: Array.from(Studio.checked).includes(command)

    signal triggered

    autoRepeat: false
    // A click that waits for its pick may yet enable the command. The editor then decides in order.
    enabled: isEnabled || command >= 0 && Studio.picking

    onActivated: {
        Typing.interrupted();
        if (command >= 0)
            Studio.run(command);
        triggered();
    }
}
