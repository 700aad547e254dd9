//! The objects that are not blended.

use crate::frame::{AlphaMode, RenderScene};
use crate::render::draw_list::{DrawCall, DrawList, Output, list_batches};

pub fn list(render_scene: &RenderScene) -> DrawList<'_> {
    list_batches(&render_scene.batches, |part @ (material, _)| {
        (material.alpha != AlphaMode::Blend)
            .then(|| DrawCall::new(render_scene, part, Output::Shaded))
    })
}
