import QtQuick
import Shapelight

ListMenu {
    implicitWidth: 100
    list: Studio.Speeds
    title: qsTr("Speed")
}
