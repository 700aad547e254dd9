import QtQuick
import Shapelight

ListMenu {
    enabled: Studio.hasObject
    list: Studio.ChangeShape
    title: qsTr("Change Shape")
}
