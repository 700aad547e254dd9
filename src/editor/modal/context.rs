//! What a form needs of the rest of the editor.

use super::options::{MOTION, Purpose};
use crate::editor::capture::CaptureSession;
use crate::editor::document::Document;
use crate::editor::inspector::Inspector;
use crate::editor::viewport::Viewport;
use crate::output::Motion;
use crate::param::{Name, Settings};

/// What a form's defaults and its result depend on.
pub struct FormContext<'a> {
    pub document: &'a Document,
    pub viewport: &'a Viewport,
    /// The part of the selected object whose material the sidebar shows.
    pub part: Option<Name>,
    pub capture: Option<&'a CaptureSession>,
}

impl<'a> FormContext<'a> {
    pub fn new(
        document: &'a Document,
        viewport: &'a Viewport,
        inspector: &Inspector,
        capture: &'a Option<CaptureSession>,
    ) -> Self {
        Self { document, viewport, part: inspector.part(document), capture: capture.as_ref() }
    }

    /// The time of a form's picture, or of its first frame. Keyframes and clips play from their start.
    pub(super) fn start_time(&self, purpose: Purpose, options: &Settings) -> f64 {
        let plays = purpose == Purpose::Animation && options.get(&MOTION) == Motion::Spin;
        if plays && self.viewport.playback().length().is_some() {
            0.0
        } else {
            self.viewport.time()
        }
    }
}
