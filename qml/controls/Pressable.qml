import QtQuick
import QtQuick.Templates as T
import Shapelight

// What all buttons share.
T.AbstractButton {
    id: button
    // `visualFocus` forgets this when a popup gives the focus back.
    property bool reachedByKeys
    readonly property bool showsFocus: activeFocus && reachedByKeys

    Accessible.name: text
    Accessible.role: Accessible.Button
    hoverEnabled: true
    implicitHeight: Theme.row

    background: Well {
        focused: button.showsFocus
        hovered: button.hovered
    }

    Keys.onEnterPressed: clicked()
    Keys.onReturnPressed: clicked()
    // Space plays and pauses, except on a button that was reached by keyboard.
    Keys.onShortcutOverride: event => event.accepted = button.showsFocus && event.key === Qt.Key_Space
    onFocusReasonChanged: reachedByKeys = reachedByKeys && focusReason !== Qt.MouseFocusReason
    onVisualFocusChanged: reachedByKeys = reachedByKeys || visualFocus
}
