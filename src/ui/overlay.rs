//! The crosshair and the camera readout, painted with `QPainter`. They are two small items,
//! because one that covers the viewport takes longer to repaint than the scene.

use std::pin::Pin;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{
    QColor, QFont, QFontStyleHint, QFontStyleStrategy, QPainter, QPen, QPoint, QRectF, QString,
};

use unicode_width::UnicodeWidthStr;

use super::hub;
use crate::editor::{Views, status};

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qpainter.h");
        type QPainter = cxx_qt_lib::QPainter;
        include!(<QtQuick/QQuickPaintedItem>);
        type QQuickPaintedItem;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        /// The crosshair, 30 logical pixels a side.
        #[qobject]
        #[qml_element]
        #[base = QQuickPaintedItem]
        type Crosshair = super::CrosshairRust;

        /// # Safety
        /// `painter` is valid and active.
        #[cxx_override]
        unsafe fn paint(self: Pin<&mut Crosshair>, painter: *mut QPainter);

        #[qobject]
        #[qml_element]
        #[base = QQuickPaintedItem]
        #[qproperty(i32, text_width)]
        type Readout = super::ReadoutRust;

        /// # Safety
        /// `painter` is valid and active.
        #[cxx_override]
        unsafe fn paint(self: Pin<&mut Readout>, painter: *mut QPainter);
    }

    unsafe extern "RustQt" {
        #[inherit]
        fn update(self: Pin<&mut Readout>);
    }

    impl cxx_qt::Initialize for Crosshair {}
    impl cxx_qt::Threading for Readout {}
    impl cxx_qt::Initialize for Readout {}
}

const FONT_PIXELS: i32 = 12;
const LINE_PIXELS: i32 = 17;
/// The greatest width of a monospaced letter, as a fraction of the font's size.
const LETTER_WIDTH: f64 = 0.605;

/// The state behind the QML item `Crosshair`, which needs none.
#[derive(Default)]
pub struct CrosshairRust;

/// The state behind the QML item `Readout`: the camera's two lines of text.
#[derive(Default)]
pub struct ReadoutRust {
    lines: [String; 2],
    text_width: i32,
}

/// A constructor without arguments, since the base takes no plain `QObject` as its parent.
impl cxx_qt::Initialize for qobject::Crosshair {
    fn initialize(self: Pin<&mut Self>) {}
}

impl qobject::Crosshair {
    unsafe fn paint(self: Pin<&mut Self>, painter: *mut QPainter) {
        // SAFETY: Qt lends the painter for this call, and does not move it.
        let mut painter = unsafe { Pin::new_unchecked(&mut *painter) };
        let green = QColor::from_rgb(0, 255, 0);
        painter.as_mut().translate(&QPoint::new(15, 15));
        for _ in 0..4 {
            painter.as_mut().fill_rect(&QRectF::new(5.0, -1.0, 10.0, 2.0), &green);
            painter.as_mut().rotate(90.0);
        }
    }
}

impl cxx_qt::Initialize for qobject::Readout {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::READOUT, Self::refresh);
    }
}

impl qobject::Readout {
    fn refresh(mut self: Pin<&mut Self>) {
        let lines = hub::read(status::readout);
        if lines != self.lines {
            // A Chinese character is as wide as two letters.
            let letters = lines.iter().map(|line| line.width()).max().unwrap_or(0);
            self.as_mut().set_text_width(
                (letters as f64 * LETTER_WIDTH * f64::from(FONT_PIXELS)).ceil() as i32,
            );
            self.as_mut().rust_mut().lines = lines;
            self.update();
        }
    }

    unsafe fn paint(self: Pin<&mut Self>, painter: *mut QPainter) {
        // SAFETY: Qt lends the painter for this call, and does not move it.
        let mut painter = unsafe { Pin::new_unchecked(&mut *painter) };
        let mut font = QFont::default();
        font.set_family(&"monospace".into());
        font.set_style_hint(QFontStyleHint::Monospace, QFontStyleStrategy::NoSubpixelAntialias);
        font.set_pixel_size(FONT_PIXELS);
        painter.as_mut().set_font(&font);
        painter.as_mut().set_pen(&QPen::from(QColor::from_rgb(240, 243, 247)));
        for (row, line) in (0..).zip(&self.lines) {
            painter.as_mut().draw_text(
                &QPoint::new(0, FONT_PIXELS + 1 + row * LINE_PIXELS),
                &QString::from(line),
            );
        }
    }
}
