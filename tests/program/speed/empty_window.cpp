// What any QQuickFramebufferObject costs: a window that is filled by one, which only clears itself.

#include <QtCore/QTimer>
#include <QtGui/QGuiApplication>
#include <QtGui/QOpenGLContext>
#include <QtGui/QOpenGLFunctions>
#include <QtQuick/QQuickFramebufferObject>
#include <QtQuick/QQuickWindow>

struct Clearer : QQuickFramebufferObject::Renderer {
    void render() override {
        QOpenGLFunctions *gl = QOpenGLContext::currentContext()->functions();
        gl->glClearColor(0.2f, 0.2f, 0.2f, 1.0f);
        gl->glClear(GL_COLOR_BUFFER_BIT);
    }
};

struct Empty : QQuickFramebufferObject {
    using QQuickFramebufferObject::QQuickFramebufferObject;
    Renderer *createRenderer() const override { return new Clearer; }
};

// Its arguments are the width and the height.
int main(int count, char **arguments) {
    QQuickWindow::setGraphicsApi(QSGRendererInterface::OpenGL);
    QGuiApplication application(count, arguments);
    QQuickWindow window;
    window.resize(application.arguments().value(1).toInt(), application.arguments().value(2).toInt());
    Empty item(window.contentItem());
    item.setSize(window.size());
    QTimer timer;
    QObject::connect(&timer, &QTimer::timeout, &item, &QQuickItem::update);
    timer.start(16);
    window.show();
    return application.exec();
}
