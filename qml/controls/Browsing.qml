pragma Singleton
import QtQuick

// Every file dialog starts where the last one ended.
QtObject {
    property string folder
}
