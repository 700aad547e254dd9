//! The floor, which shows only the shadows that fall on it.

use crate::frame::{FLOOR, Frame};
use crate::gl::{CullFace, State};
use crate::render::draw_list::{DrawBatch, DrawList, Output};

pub fn list(frame: &Frame) -> DrawList<'_> {
    let Some((transform, material)) = frame.floor_in_shadow() else { return DrawList::new() };
    // The clip planes fit the objects, and would cut the floor short.
    let state =
        State { cull_face: Some(CullFace::Back), ..State::OPAQUE.blended().depth_clamped() };
    let mesh = (&*FLOOR, transform.into());
    vec![DrawBatch::single(&frame.render_scene, mesh, material, Output::ShadowCatcher, state)]
}
