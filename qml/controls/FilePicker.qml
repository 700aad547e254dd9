pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Dialogs
import Shapelight

// A file dialog that is made when first needed, which keeps the start quick.
Item {
    id: picker
    property string title
    // "image", "model" or "shader". Without one, it offers all that can be opened.
    property string kind
    property var dialog

    signal picked(url file)

    function open(): void {
        picker.dialog = picker.dialog ?? maker.createObject(picker);
        if (Browsing.folder !== "")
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
