//! The floor, which shows only the shadows that fall on it.

use crate::frame::{FLOOR, Frame};
use crate::gl::{CullFace, State};
use crate::render::draw_list::{DrawBatch, DrawList, Output};

/// The floor for the picture, or with [`Output::Values`] for the probe.
pub fn list(frame: &Frame, output: Output) -> DrawList<'_> {
    let Some((transform, material)) = frame.floor_in_shadow() else { return DrawList::new() };
    // The clip planes fit the objects, and would cut the floor short.
    let state = State { cull_face: Some(CullFace::Back), ..State::OPAQUE.depth_clamped() };
    let mesh = (&*FLOOR, transform.into());
    let mut batch = DrawBatch::single(&frame.render_scene, mesh, material, output, state);
    let call = &mut batch.calls[0];
    call.shading.is_occluded = true;
    if output == Output::ShadowCatcher {
        call.state = call.state.blended();
        // Other programs put a PNG over its background by encoded values.
        if frame.render_scene.mixes_linearly() && !frame.is_transparent {
            call.blend_linearly();
        }
    }
    vec![batch]
}
