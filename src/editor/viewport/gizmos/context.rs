//! What the gizmos depend on, besides the document.

use glam::DVec2;

use crate::editor::document::Document;
use crate::frame::Screen;

/// The active viewport tool, which decides the selection's handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Turn,
    Move,
    Scale,
    /// A click explains a pixel. Lights can still be moved.
    Probe,
}

/// Something over the picture that the View menu switches on and off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overlay {
    Crosshair,
    Readout,
    Lamps,
    Grid,
}

/// The viewport's size in logical pixels, its tool and its animation time.
#[derive(Clone, Copy)]
pub struct GizmoContext {
    pub size: DVec2,
    pub tool: Tool,
}

impl GizmoContext {
    pub fn screen(self, document: &Document) -> Screen {
        Screen::new(document.camera().live(), self.size)
    }
}
