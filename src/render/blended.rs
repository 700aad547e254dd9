//! See-through objects, which are drawn from the back.

use super::draw_submitter::{DrawCall, DrawSubmitter};
use super::{Pass, PassKind};
use crate::frame::{Alpha, InstanceBatch, InstanceTransform};
use crate::gl::{Cull, State};
use crate::problem::Result;

pub fn draw(submitter: &mut DrawSubmitter, pass: &Pass) -> Result<()> {
    let (render_scene, camera) = (&pass.frame.render_scene, &pass.view.camera);
    let batches = render_scene
        .batches
        .iter()
        .filter(|own| own.has_blended() && !render_scene.debug_settings.look.is_data());
    let objects =
        batches.flat_map(|batch| batch.instances.iter().map(move |(_, own)| (batch, own)));
    // Of two at one depth, the smaller is inside the other.
    let rank = |(batch, own): (&InstanceBatch, &InstanceTransform)| {
        let sphere = own.sphere(&batch.mesh_asset.bounding_box, pass.frame.time);
        (-camera.depth_of(sphere.centre), sphere.radius)
    };
    let mut ranked: Vec<_> = objects.map(|own| (rank(own), own)).collect();
    ranked.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let objects: Vec<_> = ranked.into_iter().map(|(_, own)| own).collect();

    let can_sort = !objects.is_empty() && render_scene.can_sort_blended();
    let is_sorted = |batch: &InstanceBatch| batch.is_sorted(can_sort);
    let is_one_call = |batch: &InstanceBatch| {
        !is_sorted(batch) && matches!(&batch.draws[..], [(only, _)] if !pass.shows_back_faces(only))
    };
    for batch in objects.chunk_by(|a, b| {
        std::ptr::eq(a.0, b.0) && a.1.mirrors() == b.1.mirrors() && is_one_call(a.0)
    }) {
        let (batch, places) = (batch[0].0, Vec::from_iter(batch.iter().map(|(_, own)| *own)));
        submitter.load_places(&places, pass);
        draw_loaded(submitter, pass, batch, &places, is_sorted(batch))?;
    }
    Ok(())
}

fn draw_loaded(
    submitter: &mut DrawSubmitter,
    pass: &Pass,
    InstanceBatch { mesh_asset, draws, .. }: &InstanceBatch,
    places: &[&InstanceTransform],
    is_sorted: bool,
) -> Result<()> {
    let axes = places[0].matrix(pass.frame.time).matrix3;
    let away = is_sorted.then(|| (axes.transpose() * pass.view.camera.front()).as_vec3());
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
            mirrored: places[0].mirrors(),
            wireframe: pass.frame.render_scene.wireframe,
            ..State::default()
        };
        for (surface, runs) in draws.iter().filter(|(own, _)| own.alpha == Alpha::Blend) {
            if cull == Cull::BackFaces || pass.shows_back_faces(surface) {
                submitter.draw(
                    pass,
                    DrawCall {
                        mesh_asset,
                        surface,
                        runs,
                        places,
                        pass_kind: PassKind::Object,
                        state,
                        away,
                    },
                )?;
            }
        }
    }
    Ok(())
}
