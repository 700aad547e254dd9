// The Qt side of the automation socket: its place in the event loop, and the window's description.
#pragma once

#include <QtCore/QString>

#include "rust/cxx.h"

struct AutomationSocket;

void serveSocket(int descriptor, rust::Box<AutomationSocket> socket);
QString describeWindow();
