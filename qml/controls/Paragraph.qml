import QtQuick
import QtQuick.Layouts

Caption {
    Accessible.name: text
    Accessible.role: Accessible.StaticText
    Layout.fillWidth: true
    elide: Text.ElideNone
    lineHeight: 1.3
    visible: text !== ""
    wrapMode: Text.Wrap
}
