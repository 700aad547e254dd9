//! What is wrong with an object's triangles, normals, UVs and images.

use std::collections::BTreeSet;

use glam::Vec2;

use super::{CheckContext, Finding, Subject, shells};
use crate::explain::lines::percent;
use crate::frame::{InstanceBatch, RenderScene, ResolvedMaterial};
use crate::scene::material::ShadingModel;
use crate::text::{grouped, tr};

/// The fraction of a mesh's area that may have normals against its winding, since smoothing bends
/// normals over sharp edges.
const MAX_BAD_NORMAL_AREA: f64 = 0.1;

pub fn missing_environment(render_scene: &RenderScene) -> Option<Finding> {
    let problem = render_scene.environment.as_ref()?.image.problem.clone()?;
    let (cause, advice) = (problem.cause, problem.cure);
    Some(Finding {
        code: "missing-texture",
        object: None,
        cause,
        advice,
        fix: None,
        is_out_of_sight: false,
        shader: None,
    })
}

fn batches<'a>(subject: &Subject<'a>) -> Vec<&'a InstanceBatch> {
    let mut batches: Vec<_> = subject.meshes.iter().map(|(batch, _)| *batch).collect();
    batches.dedup_by(|a, b| std::ptr::eq(*a, *b));
    batches
}

/// The findings about winding and normals. Wrong winding makes the normals seem wrong too, so they
/// are checked only if the winding is right.
pub fn faces<'a>(context: &CheckContext<'a>, subject: &Subject<'a>) -> Vec<Finding> {
    // Our shapes and solids are sound, and a fine one would take long to look through.
    if subject.object.file().is_none() {
        return Vec::new();
    }
    let mut findings = shells::winding(context, subject);
    if findings.is_empty() {
        findings.extend(batches(subject).into_iter().find_map(|batch| bad_normals(subject, batch)));
    }
    findings
}

pub fn maps(subject: &Subject) -> Vec<Finding> {
    let batches = batches(subject);
    let mut findings = Vec::from_iter(batches.iter().find_map(|batch| no_uvs(subject, batch)));
    let images =
        batches.iter().flat_map(|batch| &batch.draws).flat_map(|(material, _)| &material.missing);
    let problems = images.filter_map(|image| image.problem.as_ref());
    let missing = problems.map(|problem| (&problem.cause, &problem.cure)).collect::<BTreeSet<_>>();
    findings.extend(missing.into_iter().map(|(cause, cure)| {
        let cause = tr!("`{name}` lacks a texture. {cause}", name = subject.name(), cause = cause);
        subject.finding("missing-texture", cause, cure.clone())
    }));
    findings
}

fn bad_normals(subject: &Subject, batch: &InstanceBatch) -> Option<Finding> {
    let opposed = batch.mesh_asset.against_normals();
    let is_lit = batch.draws.iter().any(|(material, _)| material.model != ShadingModel::Unlit);
    (is_lit && opposed.share > MAX_BAD_NORMAL_AREA).then(|| {
        let cause = tr!(
            "In `{name}`, the normals of {some} of {all} triangles ({share} of the area) do not point out of their front, so they are lit from the wrong side.",
            name = subject.name(),
            some = grouped(opposed.triangles as u64),
            all = grouped(batch.mesh_asset.mesh.triangles.len() as u64),
            share = percent(opposed.share)
        );
        subject.finding("bad-normals", cause, tr!("Recalculate the normals, or export the model without any to have them made."))
    })
}

fn no_uvs(subject: &Subject, batch: &InstanceBatch) -> Option<Finding> {
    let mesh = &batch.mesh_asset.mesh;
    let unmapped = |(material, runs): &(ResolvedMaterial, Vec<_>)| {
        let is_degenerate = |uvs: &[Vec2]| {
            // One place that is not the origin may be a colour that was picked from the map.
            let all_at = |origin| mesh.indices(runs).iter().all(|at| uvs[*at as usize] == origin);
            uvs.is_empty() || all_at(Vec2::ZERO) || all_at(Vec2::Y)
        };
        let mut maps = material.maps.values().filter(|map| map.image.problem.is_none());
        maps.find(|map| {
            is_degenerate(if map.sampling.uses_second_uvs { &mesh.second_uvs } else { &mesh.uvs })
        })
        .map(|map| map.image.source.to_string())
    };
    let image = batch.draws.iter().find_map(unmapped)?;
    let cause = tr!(
        "`{name}` has the map `{image}` and no UVs to lay it by, so one texel covers it all.",
        name = subject.name(),
        image = image
    );
    Some(subject.finding(
        "no-uvs",
        cause,
        tr!("Unwrap the model, and export it with its UVs. STL cannot hold any."),
    ))
}
