import QtQuick
import Shapelight

ListMenu {
    enabled: Studio.hasObject
    list: "shapes"
    title: qsTr("Change Shape")
}
