//! The handle of the split view's divider.

use glam::DVec2;

use super::colors::Color;
use super::context::GizmoContext;
use crate::editor::document::{Document, render_keys};
use crate::frame::Stroke;
use crate::problem::Result;
use crate::scene::debug_settings::SPLIT;
use crate::text::rounded;

/// How far beside the divider the pointer still grabs it, in pixels.
const PICK_TOLERANCE: f64 = 8.0;
/// The divider's least distance from an edge, as a fraction of the width. It keeps the handle in
/// the picture, and the split off 0, which would remove it.
const MIN_SPLIT: f64 = 0.01;

/// The divider's distance from the left edge in pixels, or `None` without a split view.
fn offset(document: &Document, context: GizmoContext) -> Option<f64> {
    Some(render_keys::split(document.scene())? * context.size.x)
}

pub fn is_at(at: DVec2, document: &Document, context: GizmoContext) -> bool {
    offset(document, context).is_some_and(|offset| (offset - at.x).abs() <= PICK_TOLERANCE)
}

pub fn move_to(at: DVec2, document: &mut Document, context: GizmoContext) -> Result<()> {
    let fraction = (at.x / context.size.x).clamp(MIN_SPLIT, 1.0 - MIN_SPLIT);
    render_keys::set(document, &SPLIT, rounded(fraction, 3))
}

/// The strokes of the handle: a knob with two arrowheads, above the crosshair.
pub fn strokes(color: Color, document: &Document, context: GizmoContext) -> Vec<Stroke> {
    let Some(offset) = offset(document, context) else { return Vec::new() };
    let middle = DVec2::new(offset.round(), 84.0);
    let head = |sign: f64| {
        let [from, to] = [2.0, 8.0].map(|distance| middle + DVec2::X * distance * sign);
        Stroke { radii: [4.0, 0.0], ..Stroke::line(from, to, 0.0, [0.1; 3]) }
    };
    vec![Stroke::line(middle, middle, 11.0, color), head(-1.0), head(1.0)]
}
