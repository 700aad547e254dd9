import QtQuick
import Shapelight

FilePicker {
    filters: [qsTr("Models (%1)").arg(Studio.modelPatterns()), qsTr("All files (*)")]
}
