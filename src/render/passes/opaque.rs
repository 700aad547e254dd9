//! The objects that are not blended.

use crate::frame::RenderScene;
use crate::render::draw_list::{DrawCall, DrawList, Output, list_batches};
use crate::scene::material::AlphaMode;

pub fn list(render_scene: &RenderScene) -> DrawList<'_> {
    list_batches(&render_scene.batches, |part @ (material, _)| {
        (material.alpha != AlphaMode::Blend)
            .then(|| DrawCall::new(render_scene, part, Output::Shaded))
    })
}
