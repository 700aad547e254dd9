//! The edges and arrows that are drawn over the surfaces, and the UV layout.

use glam::Vec3;

use crate::frame::{FLOOR, InstanceTransform, Layout, Overlays, RenderScene, ResolvedMaterial};
use crate::gl::{DepthFunc, PolygonMode, State};
use crate::render::draw_list::{DrawBatch, DrawCall, DrawList, Output, list_batches};
use crate::scene::material::AlphaMode;

const EDGES: Vec3 = Vec3::new(0.0, 1.0, 1.0);
const ARROWS: Vec3 = Vec3::new(1.0, 0.0, 1.0);

/// The edges and the normal arrows, which objects can hide.
pub fn list<'a>(render_scene: &'a RenderScene, overlays: &Overlays) -> DrawList<'a> {
    let mut list =
        if render_scene.debug_settings.edges { edges(render_scene) } else { DrawList::new() };
    if let Some((mesh_asset, instance)) = &overlays.arrows {
        let material = ResolvedMaterial::flat_color(ARROWS);
        // They may reach past the clip planes, which fit the objects.
        let state = State::OPAQUE.depth_clamped();
        list.push(DrawBatch::single(
            render_scene,
            (mesh_asset, *instance),
            material,
            Output::Ungraded,
            state,
        ));
    }
    list
}

fn edges(render_scene: &RenderScene) -> DrawList<'_> {
    list_batches(&render_scene.batches, |part| {
        let mut call = DrawCall::new(render_scene, part, Output::FlatColor(EDGES));
        call.state.polygon_mode = PolygonMode::Line;
        call.state.polygon_offset_line = true;
        call.state.depth_func = DepthFunc::LessEqual;
        Some(call)
    })
}

/// The UV layout's texture and triangles, for a viewpoint whose eye space is UV space.
pub fn uv_layout<'a>(render_scene: &RenderScene, layout: &'a Layout) -> DrawList<'a> {
    let identity = InstanceTransform::IDENTITY;
    let batch = |mesh_asset, material, state| {
        DrawBatch::single(render_scene, (mesh_asset, identity), material, Output::UvSpace, state)
    };
    let mut list = vec![batch(&*FLOOR, layout.texture.clone(), State::default())];
    for (mesh_asset, runs, sampling) in &layout.meshes {
        let material = ResolvedMaterial {
            sampling: *sampling,
            alpha: AlphaMode::Blend,
            opacity: layout.opacity,
            ..ResolvedMaterial::flat_color(EDGES)
        };
        let state = State { polygon_mode: PolygonMode::Line, ..State::default().blended() };
        let mut lines = batch(mesh_asset, material, state);
        lines.calls[0].runs = runs.into();
        list.push(lines);
    }
    list
}
