//! The viewport's renderer. Qt calls it on the render thread, with the context current.

use glam::UVec2;

use super::hub;
use super::viewport::qobject::{Viewport, gl_function};
use crate::editor::Message;
use crate::frame::Frame;
use crate::gl::{Destination, Gl};
use crate::problem::{Result, catching_panics};
use crate::render::Renderer;

/// The viewport's GL context and renderer, and the frame to draw next.
pub struct RenderThread {
    graphics: Result<(Gl, Renderer)>,
    frame: Option<Frame>,
    pixel_ratio: f64,
}

pub fn new_render_thread() -> Box<RenderThread> {
    // SAFETY: Qt makes, calls and drops the shim's renderer, which owns this, with its context current.
    let gl = unsafe { Gl::new(|name| gl_function(name) as *const _) };
    let graphics = gl.and_then(|gl| Renderer::new(&gl).map(|renderer| (gl, renderer)));
    Box::new(RenderThread { graphics, frame: None, pixel_ratio: 1.0 })
}

impl RenderThread {
    /// Copies the frame from the viewport item, which is safe to read because the GUI thread waits
    /// meanwhile.
    pub fn synchronize(&mut self, viewport: &Viewport, pixel_ratio: f64) {
        (self.frame, self.pixel_ratio) = (viewport.frame.clone(), pixel_ratio);
    }

    /// Draws the frame, and returns whether the context is lost. Qt then makes a new one, and a new
    /// `RenderThread`.
    pub fn render(&mut self, width: u32, height: u32) -> bool {
        let outcome = match (&mut self.graphics, &self.frame) {
            (Err(problem), _) => Err(problem.clone()),
            (Ok(_), None) => return false,
            (Ok((gl, renderer)), Some(frame)) => {
                // The context is Qt's too, and its errors should not fail our frame.
                _ = gl.check();
                let destination = Destination::current(gl, UVec2::new(width, height));
                let drawn = catching_panics(|| renderer.draw(frame, destination, self.pixel_ratio));
                if gl.is_lost() {
                    return true;
                }
                drawn
            }
        };
        hub::post(Message::FrameDrawn(outcome.map(Box::new)));
        false
    }
}
