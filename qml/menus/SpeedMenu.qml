import QtQuick
import Shapelight

ListMenu {
    current: Studio.speed.toString()
    implicitWidth: 100
    list: "speeds"
    title: qsTr("Speed")
}
