//! Alpha-blended objects, which are drawn back to front.

use crate::frame::{InstanceBatch, InstanceTransform, RenderScene};
use crate::gl::{CullFace, State};
use crate::render::draw_list::{
    DrawBatch, DrawCall, DrawList, MaybeOwned, Output, shows_back_faces,
};
use crate::render::viewpoint::Viewpoint;
use crate::scene::material::AlphaMode;

pub fn list<'a>(viewpoint: &Viewpoint<'a>) -> DrawList<'a> {
    let render_scene = &*viewpoint.frame.render_scene;
    let objects = back_to_front(viewpoint);
    let can_sort = !objects.is_empty() && render_scene.can_sort_blended();
    let is_one_call = |batch: &InstanceBatch| {
        !batch.is_sorted(can_sort)
            && matches!(&batch.draws[..], [(only, _)] if !shows_back_faces(render_scene, only))
    };
    let runs = objects.chunk_by(|a, b| {
        std::ptr::eq(a.0, b.0) && a.1.mirrors() == b.1.mirrors() && is_one_call(a.0)
    });
    let batches = runs.map(|run| {
        let (batch, first) = run[0];
        let is_sorted = batch.is_sorted(can_sort);
        let sort_direction = is_sorted.then(|| {
            let axes = first.matrix(viewpoint.frame.time).matrix3;
            (axes.transpose() * viewpoint.view.camera.front()).as_vec3()
        });
        let instances = run.iter().map(|(_, instance)| MaybeOwned::Borrowed(*instance)).collect();
        let unsorted =
            DrawBatch::new(&batch.mesh_asset, instances, calls(render_scene, batch, is_sorted));
        DrawBatch { sort_direction, ..unsorted.mirrored(first.mirrors()) }
    });
    batches.collect()
}

/// The instances that have a blended part, the farthest first.
fn back_to_front<'a>(viewpoint: &Viewpoint<'a>) -> Vec<(&'a InstanceBatch, &'a InstanceTransform)> {
    let frame = viewpoint.frame;
    let batches = frame.render_scene.batches.iter().filter(|batch| batch.has_blended());
    let objects = batches
        .flat_map(|batch| batch.instances.iter().map(move |(_, instance)| (batch, instance)));
    // Of two objects at one depth, the smaller is inside the other.
    let sort_key = |(batch, instance): (&InstanceBatch, &InstanceTransform)| {
        let sphere = instance.sphere(&batch.mesh_asset.bounding_box, frame.time);
        (-viewpoint.view.camera.depth_of(sphere.centre), sphere.radius)
    };
    let mut keyed: Vec<_> = objects.map(|object| (sort_key(object), object)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    keyed.into_iter().map(|(_, object)| object).collect()
}

/// The calls for a batch's blended parts: back faces first, unless sorting its triangles does that.
fn calls<'a>(
    render_scene: &RenderScene,
    batch: &'a InstanceBatch,
    is_sorted: bool,
) -> Vec<DrawCall<'a>> {
    let cull_faces: &[_] = match &batch.draws[..] {
        // Culling does nothing to points and lines, which would be drawn twice.
        _ if batch.mesh_asset.mesh.triangles.is_empty() => &[Some(CullFace::Back)],
        [(only, _)] if is_sorted && shows_back_faces(render_scene, only) => &[None],
        _ => &[Some(CullFace::Front), Some(CullFace::Back)],
    };
    let mut calls = Vec::with_capacity(1);
    for &cull_face in cull_faces {
        for part @ (material, _) in &batch.draws {
            let shows =
                cull_face == Some(CullFace::Back) || shows_back_faces(render_scene, material);
            if material.alpha == AlphaMode::Blend && shows {
                let call = DrawCall::new(render_scene, part, Output::Shaded);
                calls.push(DrawCall { state: State { cull_face, ..call.state.blended() }, ..call });
            }
        }
    }
    calls
}
