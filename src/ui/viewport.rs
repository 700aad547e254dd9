//! The viewport item: it holds the frame to draw, and passes input on to the editor.

use std::pin::Pin;
use std::time::Instant;

use cxx_qt::CxxQtType;
use cxx_qt_lib::{MouseButton, QList, QPointF, QUrl};
use glam::DVec2;

use super::convert::{self, point, to_modifiers};
use super::hub;
use super::render_thread::{RenderThread, is_waiting_for_picture, new_render_thread};
use crate::editor::{Button, Fly, Input, Message, PointerEvent, Views, Workspace};
use crate::frame::{Activity, Frame};
use crate::render::PictureView;

#[cxx_qt::bridge]
pub mod qobject {
    unsafe extern "C++" {
        include!("cxx-qt-lib/qpointf.h");
        type QPointF = cxx_qt_lib::QPointF;
        include!("cxx-qt-lib/qurl.h");
        type QUrl = cxx_qt_lib::QUrl;
        include!("cxx-qt-lib/core/qlist/qlist_QUrl.h");
        type QList_QUrl = cxx_qt_lib::QList<QUrl>;

        include!("shapelight/shim.h");
        type QQuickFramebufferObject;
        type FramebufferRenderer;
        #[cxx_name = "newViewportRenderer"]
        fn new_viewport_renderer() -> *mut FramebufferRenderer;
        #[cxx_name = "glFunction"]
        fn gl_function(name: &str) -> usize;
    }

    extern "Rust" {
        type RenderThread;
        #[cxx_name = "newRenderThread"]
        fn new_render_thread() -> Box<RenderThread>;
        fn synchronize(self: &mut RenderThread, viewport: &Viewport, pixel_ratio: f64);
        /// Draws the frame, and returns whether the context is lost.
        fn render(self: &mut RenderThread, width: u32, height: u32) -> bool;
    }

    #[auto_cxx_name]
    extern "RustQt" {
        #[qobject]
        #[qml_element]
        #[base = QQuickFramebufferObject]
        #[qproperty(bool, moving)]
        #[qproperty(bool, ready)]
        type Viewport = super::ViewportRust;

        /// A right click has been handled, and the context menu should open.
        #[qsignal]
        fn context_menu_requested(self: Pin<&mut Viewport>);

        #[cxx_override]
        fn create_renderer(self: &Viewport) -> *mut FramebufferRenderer;
        #[qinvokable]
        fn tick(self: &Viewport);
        #[qinvokable]
        fn resized(self: &Viewport, width: f64, height: f64);
        #[qinvokable]
        fn press(self: &Viewport, button: i32, modifiers: i32, at: QPointF);
        #[qinvokable]
        fn drag(self: &Viewport, modifiers: i32, at: QPointF);
        #[qinvokable]
        fn release(self: &Viewport, button: i32, at: QPointF);
        #[qinvokable]
        fn lose_pointer(self: &Viewport);
        /// Handles the mouse wheel. `angle` is in eighths of a degree, as Qt gives it.
        #[qinvokable]
        fn wheel(self: &Viewport, angle: f64, modifiers: i32, at: QPointF);
        #[qinvokable]
        fn pinch(self: &Viewport, scale: f64, at: QPointF);
        #[qinvokable]
        fn drop_files(self: &Viewport, urls: &QList_QUrl, at: QPointF);
        /// Handles a key's press or release, and returns whether it is a fly key.
        #[qinvokable]
        fn key(self: &Viewport, key: i32, modifiers: i32, is_down: bool) -> bool;
        #[qinvokable]
        fn stop_flying(self: &Viewport);
    }

    unsafe extern "RustQt" {
        #[inherit]
        fn update(self: Pin<&mut Viewport>);
    }

    impl cxx_qt::Threading for Viewport {}
    impl cxx_qt::Initialize for Viewport {}
}

/// The state behind the QML item `Viewport`: the frame to draw.
#[derive(Default)]
pub struct ViewportRust {
    pub frame: Option<Frame>,
    /// What is shown in place of the frame, while a program is open.
    pub pictures: Option<PictureView>,
    pub activity: Activity,
    moving: bool,
    ready: bool,
    /// How many of the editor's requests for the context menu have been passed on.
    context_menu_requests: u32,
}

impl cxx_qt::Initialize for qobject::Viewport {
    fn initialize(self: Pin<&mut Self>) {
        hub::subscribe(self, Views::FRAME, Self::refresh);
    }
}

impl qobject::Viewport {
    fn refresh(mut self: Pin<&mut Self>) {
        let (frame, activity, requests) = hub::read(|Workspace { document, viewport, .. }| {
            (
                viewport.frame(document),
                viewport.activity(document),
                viewport.context_menu_requests(),
            )
        });
        self.as_mut().set_moving(activity != Activity::Rest);
        self.as_mut().set_ready(frame.is_some());
        if std::mem::replace(&mut self.as_mut().rust_mut().context_menu_requests, requests)
            != requests
        {
            self.as_mut().context_menu_requested();
        }
        let pictures = hub::read(Workspace::picture_view);
        if pictures != self.pictures {
            self.as_mut().rust_mut().pictures = pictures;
            self.as_mut().rust_mut().frame = None;
            self.as_mut().update();
        }
        if self.pictures.is_some() || frame == self.frame && activity == self.activity {
            return;
        }
        // A repaint with the old picture would only take time from the worker.
        let can_wait = activity == Activity::Spin
            && is_waiting_for_picture()
            && frame.as_ref().zip(self.frame.as_ref()).is_some_and(|(new, old)| new.is_later(old));
        self.as_mut().rust_mut().frame = frame;
        self.as_mut().rust_mut().activity = activity;
        if !can_wait {
            self.update();
        }
    }

    fn create_renderer(&self) -> *mut qobject::FramebufferRenderer {
        qobject::new_viewport_renderer()
    }

    fn tick(&self) {
        hub::update(Message::Tick(Instant::now()));
    }

    fn resized(&self, width: f64, height: f64) {
        hub::update(Message::Resize(DVec2::new(width, height)));
    }

    fn press(&self, button: i32, modifiers: i32, at: QPointF) {
        let event = PointerEvent::Press(to_button(button), to_modifiers(modifiers), point(at));
        hub::send(Input::Pointer(event));
    }

    fn drag(&self, modifiers: i32, at: QPointF) {
        hub::send(Input::Pointer(PointerEvent::Move(to_modifiers(modifiers), point(at))));
    }

    fn release(&self, button: i32, at: QPointF) {
        hub::send(Input::Pointer(PointerEvent::Release(to_button(button), point(at))));
    }

    fn lose_pointer(&self) {
        hub::send(Input::Pointer(PointerEvent::Lost));
    }

    fn wheel(&self, angle: f64, modifiers: i32, at: QPointF) {
        const NOTCH: f64 = 120.0;
        let modifiers = to_modifiers(modifiers);
        hub::send(Input::Wheel { notches: angle / NOTCH, modifiers, at: point(at) });
    }

    fn pinch(&self, scale: f64, at: QPointF) {
        hub::send(Input::Pinch { scale, at: point(at) });
    }

    fn drop_files(&self, urls: &QList<QUrl>, at: QPointF) {
        hub::send(Input::Drop(urls.iter().map(convert::local_path).collect(), point(at)));
    }

    fn key(&self, key: i32, modifiers: i32, is_down: bool) -> bool {
        let Some(key) = to_fly(key) else { return false };
        hub::send(Input::FlyKey { key, modifiers: to_modifiers(modifiers), is_down });
        true
    }

    fn stop_flying(&self) {
        hub::send(Input::StopFlying);
    }
}

fn to_button(button: i32) -> Button {
    match (MouseButton { repr: button as u32 }) {
        MouseButton::LeftButton => Button::Left,
        MouseButton::RightButton => Button::Right,
        _ => Button::Middle,
    }
}

fn to_fly(key: i32) -> Option<Fly> {
    const KEY_SHIFT: i32 = 0x0100_0020;
    // Qt numbers a letter's key by its capital.
    Some(match u8::try_from(key) {
        Ok(b'W') => Fly::Forward,
        Ok(b'S') => Fly::Back,
        Ok(b'A') => Fly::Left,
        Ok(b'D') => Fly::Right,
        Ok(b'Q') => Fly::Down,
        Ok(b'E') => Fly::Up,
        _ if key == KEY_SHIFT => Fly::Faster,
        _ => return None,
    })
}
