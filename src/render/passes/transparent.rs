//! Alpha-blended objects. They are listed back to front, which is right only where each object is
//! wholly before or behind the others. Where that is not sure, a finished picture peels them.

use crate::frame::{Frame, InjectedBug, InstanceBatch, InstanceTransform, RenderScene};
use crate::gl::{CullFace, State};
use crate::render::draw_list::{
    DrawBatch, DrawCall, DrawList, MaybeOwned, Output, shows_back_faces,
};
use crate::render::viewpoint::Viewpoint;
use crate::scene::material::AlphaMode;

/// Whether the frame's blended surfaces have to be put in order pixel by pixel.
pub fn needs_peeling(frame: &Frame) -> bool {
    let render_scene = &frame.render_scene;
    let mut blended = render_scene.batches.iter().filter(|batch| batch.has_blended());
    let is_in_order = match (blended.next(), blended.next()) {
        (None, _) => true,
        (Some(only), None) => {
            only.instances.len() == 1
                && !only.mesh_asset.mesh.triangles.is_empty()
                && only.mesh_asset.is_convex()
                && !render_scene.is_displaced
        }
        _ => false,
    };
    let lacks_depth_test =
        render_scene.injected_bugs.iter().any(|bug| matches!(bug, InjectedBug::NoDepthTest { .. }));
    !is_in_order && !lacks_depth_test && !frame.quality.is_draft()
}

pub fn list<'a>(viewpoint: &Viewpoint<'a>) -> DrawList<'a> {
    let render_scene = &*viewpoint.frame.render_scene;
    let objects = back_to_front(viewpoint);
    let is_peeled = needs_peeling(viewpoint.frame);
    let can_sort = !is_peeled && !objects.is_empty() && render_scene.can_sort_blended();
    let is_one_call = |batch: &InstanceBatch| {
        is_peeled
            || !batch.is_sorted(can_sort)
                && matches!(&batch.draws[..], [(only, _)] if !shows_back_faces(render_scene, only))
    };
    let runs = objects.chunk_by(|a, b| {
        std::ptr::eq(a.0, b.0) && a.1.mirrors() == b.1.mirrors() && is_one_call(a.0)
    });
    let batches = runs.map(|run| {
        let (batch, first) = run[0];
        let is_sorted = batch.is_sorted(can_sort);
        let instances = run.iter().map(|(_, instance)| MaybeOwned::Borrowed(*instance)).collect();
        let calls = if is_peeled {
            blended_calls(render_scene, batch).collect()
        } else {
            ordered_calls(render_scene, batch, is_sorted)
        };
        let sort_direction = is_sorted.then(|| {
            let axes = first.matrix().matrix3;
            (axes.transpose() * viewpoint.view.camera.front()).as_vec3()
        });
        let culled = DrawBatch::culled(batch, instances, calls).mirrored(first.mirrors());
        // Streaming would undo the sort of the triangles.
        let may_cull = culled.may_cull && !is_sorted;
        DrawBatch { sort_direction, may_cull, is_front_to_back: false, ..culled }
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
        let sphere = instance.sphere(&batch.mesh_asset.bounding_box);
        (-viewpoint.view.camera.depth_of(sphere.centre), sphere.radius)
    };
    let mut keyed: Vec<_> = objects.map(|object| (sort_key(object), object)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    keyed.into_iter().map(|(_, object)| object).collect()
}

/// A call for each of a batch's blended parts.
fn blended_calls<'a>(
    render_scene: &RenderScene,
    batch: &'a InstanceBatch,
) -> impl Iterator<Item = DrawCall<'a>> {
    let parts = batch.draws.iter().filter(|(material, _)| material.alpha == AlphaMode::Blend);
    parts.map(|part| {
        let mut call = DrawCall::new(render_scene, part, Output::Shaded);
        call.state = call.state.blended();
        if render_scene.mixes_linearly() {
            call.blend_linearly();
        }
        call
    })
}

/// The calls for a batch's blended parts: back faces first, unless sorting its triangles does that.
fn ordered_calls<'a>(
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
        for call in blended_calls(render_scene, batch) {
            if cull_face == Some(CullFace::Back) || shows_back_faces(render_scene, &call.material) {
                calls.push(DrawCall { state: State { cull_face, ..call.state }, ..call });
            }
        }
    }
    calls
}
