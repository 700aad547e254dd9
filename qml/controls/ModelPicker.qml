import QtQuick
import Shapelight

FilePicker {
    property bool takesShaders

    filters: [takesShaders ? qsTr("Shaders (%1)").arg(Studio.shaderPatterns()) : qsTr("Models (%1)").arg(Studio.modelPatterns()), qsTr("All files (*)")]
}
