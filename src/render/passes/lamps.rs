//! The markers that show where the lights are.

use crate::frame::Frame;
use crate::gl::State;
use crate::render::draw_list::{DrawBatch, DrawList, Output};

pub fn list(frame: &Frame) -> DrawList<'_> {
    let batches = frame.lamps().into_iter().map(|lamp| {
        let mesh = (&lamp.mesh_asset, lamp.transform.into());
        DrawBatch::single(&frame.render_scene, mesh, lamp.material, Output::Ungraded, State::OPAQUE)
    });
    batches.collect()
}
