//! All gizmos together: the strokes that draw them, and the one under the pointer.

use glam::{DVec2, DVec3};

use super::colors::{HIGHLIGHT, PLAIN};
use super::context::GizmoContext;
use super::handles::{HandleKind, Subject};
use super::{axes, divider, guides};
use crate::editor::document::Document;
use crate::frame::Stroke;

/// A gizmo that the pointer can grab.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Handle(HandleKind),
    /// A tip of the axes gizmo, by the direction in which it points.
    Tip(DVec3),
    /// The split view's divider.
    Divider,
}

pub fn target_at(document: &Document, context: GizmoContext, at: DVec2) -> Option<Target> {
    let screen = context.screen(document);
    let handle = || Subject::of(document)?.handle_at(context.tool, &screen, at);
    (axes::tip_at(&screen, at).map(Target::Tip))
        .or_else(|| handle().map(Target::Handle))
        .or_else(|| divider::is_at(at, document, context).then_some(Target::Divider))
}

/// The strokes of all gizmos from back to front, with `hovered` highlighted.
pub fn strokes(
    document: &Document,
    context: GizmoContext,
    hovered: Option<Target>,
    probe: Vec<Stroke>,
) -> Vec<Stroke> {
    let screen = context.screen(document);
    let mut strokes = guides::strokes(document, &screen);
    let subject = Subject::of(document);
    for handle in subject.iter().flat_map(|subject| subject.handles(context.tool, &screen)) {
        let is_hovered = hovered == Some(Target::Handle(handle.kind));
        strokes.extend(handle.strokes.into_iter().map(|stroke| Stroke {
            color: if is_hovered { HIGHLIGHT } else { stroke.color },
            ..stroke
        }));
    }
    strokes.extend(probe);
    let divider_color = if hovered == Some(Target::Divider) { HIGHLIGHT } else { PLAIN };
    strokes.extend(divider::strokes(divider_color, document, context));
    let hovered_tip =
        if let Some(Target::Tip(direction)) = hovered { Some(direction) } else { None };
    strokes.extend(axes::strokes(&screen, hovered_tip));
    strokes
}
