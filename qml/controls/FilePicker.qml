pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Dialogs
import Shapelight

// A file dialog that is made when first needed, which keeps the start quick.
Item {
    id: picker
    property string title
    // What it offers, such as `Studio.ImageFile`.
    property int kind: Studio.AnyFile
    property var dialog

    signal picked(url file)

    function open(): void {
        const isFirst = !picker.dialog;
        picker.dialog = picker.dialog ?? maker.createObject(picker);
        if (picker.kind === Studio.FontFile && isFirst)
            picker.dialog.currentFolder = "file:///usr/share/fonts";
        else if (Browsing.folder !== "")
            picker.dialog.currentFolder = Browsing.folder;
        picker.dialog.open();
    }

    Component {
        id: maker
        FileDialog {
            nameFilters: Studio.fileFilters(picker.kind)
            title: picker.title

            onAccepted: {
                Browsing.folder = String(selectedFile).replace(/[^/]*$/, "");
                picker.picked(selectedFile);
            }
        }
    }
}
