//! Alpha-blended objects, which are drawn back to front.

use super::draw_submitter::{DrawCall, DrawSubmitter};
use super::{Pass, PassKind};
use crate::frame::{AlphaMode, InstanceBatch, InstanceTransform};
use crate::gl::{Cull, State};
use crate::problem::Result;

/// Draws the pass's alpha-blended objects, back to front.
pub fn draw(submitter: &mut DrawSubmitter, pass: &Pass) -> Result<()> {
    let render_scene = &pass.frame.render_scene;
    let camera = &pass.view.camera;
    let batches = render_scene
        .batches
        .iter()
        .filter(|batch| batch.has_blended() && !render_scene.debug_settings.look.is_data());
    let objects = batches
        .flat_map(|batch| batch.instances.iter().map(move |(_, instance)| (batch, instance)));
    // Of two objects at one depth, the smaller is inside the other.
    let sort_key = |(batch, instance): (&InstanceBatch, &InstanceTransform)| {
        let sphere = instance.sphere(&batch.mesh_asset.bounding_box, pass.frame.time);
        (-camera.depth_of(sphere.centre), sphere.radius)
    };
    let mut keyed: Vec<_> = objects.map(|object| (sort_key(object), object)).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let objects: Vec<_> = keyed.into_iter().map(|(_, object)| object).collect();

    let can_sort = !objects.is_empty() && render_scene.can_sort_blended();
    let is_sorted = |batch: &InstanceBatch| batch.is_sorted(can_sort);
    let is_one_call = |batch: &InstanceBatch| {
        !is_sorted(batch) && matches!(&batch.draws[..], [(only, _)] if !pass.shows_back_faces(only))
    };
    for run in objects.chunk_by(|a, b| {
        std::ptr::eq(a.0, b.0) && a.1.mirrors() == b.1.mirrors() && is_one_call(a.0)
    }) {
        let batch = run[0].0;
        let transforms = Vec::from_iter(run.iter().map(|(_, instance)| *instance));
        submitter.load_transforms(&transforms, pass);
        draw_loaded(submitter, pass, batch, &transforms, is_sorted(batch))?;
    }
    Ok(())
}

/// Draws the blended parts of the loaded instances. With `is_sorted`, their triangles are sorted
/// back to front.
fn draw_loaded(
    submitter: &mut DrawSubmitter,
    pass: &Pass,
    InstanceBatch { mesh_asset, draws, .. }: &InstanceBatch,
    transforms: &[&InstanceTransform],
    is_sorted: bool,
) -> Result<()> {
    let axes = transforms[0].matrix(pass.frame.time).matrix3;
    let sort_direction = is_sorted.then(|| (axes.transpose() * pass.view.camera.front()).as_vec3());
    let culls: &[Cull] = match &draws[..] {
        // Culling does nothing to points and lines, which would be drawn twice.
        _ if mesh_asset.mesh.triangles.is_empty() => &[Cull::BackFaces],
        [(only, _)] if is_sorted && pass.shows_back_faces(only) => &[Cull::Nothing],
        _ => &[Cull::FrontFaces, Cull::BackFaces],
    };
    for &cull in culls {
        let state = State {
            depth_test: true,
            blend: true,
            cull,
            mirrored: transforms[0].mirrors(),
            wireframe: pass.frame.render_scene.wireframe,
            ..State::default()
        };
        for (material, runs) in
            draws.iter().filter(|(material, _)| material.alpha == AlphaMode::Blend)
        {
            if cull == Cull::BackFaces || pass.shows_back_faces(material) {
                submitter.draw(
                    pass,
                    DrawCall {
                        mesh_asset,
                        material,
                        runs,
                        transforms,
                        pass_kind: PassKind::Object,
                        state,
                        sort_direction,
                    },
                )?;
            }
        }
    }
    Ok(())
}
