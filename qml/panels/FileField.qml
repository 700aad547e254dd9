import QtQuick
import Shapelight

// A file's name. A click asks for another file, and one can be dropped on it.
Pressable {
    id: control
    required property Field field

    function fileKind(kind: int): int {
        switch (kind) {
        case Inspector.ShaderFile:
            return Studio.ShaderFile;
        case Inspector.SvgFile:
            return Studio.SvgFile;
        case Inspector.FontFile:
            return Studio.FontFile;
        default:
            return Studio.ModelFile;
        }
    }

    horizontalPadding: 6
    text: field.label

    background: Well {
        focused: control.showsFocus || drop.containsDrag
        hovered: control.hovered
    }
    contentItem: Caption {
        elide: Text.ElideMiddle
        maximumLineCount: 1
        color: control.field.text ? Theme.text : Theme.muted
        text: control.field.text || qsTr("Choose or drop…")
    }

    onClicked: picker.open()

    DropArea {
        id: drop
        anchors.fill: parent
        keys: ["text/uri-list"]

        onDropped: event => event.hasUrls && control.field.owner.pickFile(control.field.index, event.urls[0])
    }
    FilePicker {
        id: picker
        kind: control.fileKind(control.field.control)
        title: control.field.label

        onPicked: file => control.field.owner.pickFile(control.field.index, file)
    }
}
