//! What is wrong with an object's triangles, normals, UVs and images.

use std::collections::BTreeSet;

use glam::Vec2;

use super::{Case, Finding, Subject};
use crate::explain::lines::{figure, percent};
use crate::frame::{Group, Stage, Surface};
use crate::mesh::{Mesh, Portion, Soundness};
use crate::scene::material::Model;
use crate::text::{grouped, tr};

/// Shares of a mesh's area. Sound models have slivers, and smoothing bends normals over sharp edges.
const TURNED: f64 = 1e-4;
const MISLED: f64 = 0.1;
/// Each costs a look at all other meshes of its model.
const MAX_HOLLOWS: usize = 50;

pub fn missing_environment(stage: &Stage) -> Option<Finding> {
    let problem = stage.environment.as_ref()?.image.problem.clone()?;
    let (cause, advice) = (problem.cause, problem.cure);
    Some(Finding {
        code: "missing-texture",
        object: None,
        cause,
        advice,
        cure: None,
        is_out_of_sight: false,
    })
}

fn groups<'a>(subject: &Subject<'a>) -> Vec<&'a Group> {
    let mut groups: Vec<_> = subject.meshes.iter().map(|(group, _)| *group).collect();
    groups.dedup_by(|a, b| std::ptr::eq(*a, *b));
    groups
}

/// Wrong winding makes the normals seem wrong too, so there is one finding at most.
pub fn faces(case: &Case, subject: &Subject) -> Option<Finding> {
    winding(case, subject)
        .or_else(|| groups(subject).into_iter().find_map(|group| bad_normals(subject, group)))
}

pub fn maps(subject: &Subject) -> Vec<Finding> {
    let groups = groups(subject);
    let mut findings = Vec::from_iter(groups.iter().find_map(|group| no_uvs(subject, group)));
    let images = groups.iter().flat_map(|group| &group.draws).flat_map(|(own, _)| &own.missing);
    let problems = images.filter_map(|image| image.problem.as_ref());
    let missing = problems.map(|own| (&own.cause, &own.cure)).collect::<BTreeSet<_>>();
    findings.extend(missing.into_iter().map(|(cause, cure)| {
        let cause = tr!("`{name}` lacks a texture. {cause}", name = subject.name(), cause = cause);
        subject.finding("missing-texture", cause, cure.clone())
    }));
    findings
}

/// Our own shapes are sound, and a fine one would take long to look through.
fn soundness(subject: &Subject, group: &Group) -> Soundness {
    match subject.object.shape {
        Some(_) => Soundness::default(),
        None => group.solid.soundness(),
    }
}

fn count(portion: Portion, mesh: &Mesh) -> [String; 3] {
    let [some, all] = [portion.triangles, mesh.triangles.len()].map(|own| grouped(own as u64));
    [some, all, percent(portion.share)]
}

fn winding(case: &Case, subject: &Subject) -> Option<Finding> {
    let advice = || {
        tr!(
            "List each triangle's corners counter-clockwise as seen from outside. In Blender, use Mesh > Normals > Recalculate Outside."
        )
    };
    let each = || subject.meshes.iter().map(|mesh| (mesh, soundness(subject, mesh.0)));
    // A double-sided surface looks the same either way, unless its normals are not turned with it.
    let suspects = each().filter(|((group, _), own)| {
        own.misled.triangles > 0 || !group.draws.iter().all(|(own, _)| own.double_sided)
    });
    let inward = suspects.clone().filter_map(|(mesh, own)| {
        Some((mesh, own.volume.filter(|own| *own < -1e-6 * mesh.0.solid.hull.radius.powi(3))?))
    });
    // From within, it is a room or a sky. Within another mesh of its model, it is a hollow.
    let inverted = inward.take(MAX_HOLLOWS).find_map(|(mesh, volume)| {
        let corner =
            mesh.1.matrix(case.time).transform_point3(mesh.0.solid.mesh.positions[0].as_dvec3());
        let is_hollow =
            each().any(|(other, own)| own.volume > Some(0.0) && case.encloses(*other, corner));
        (!is_hollow && !case.encloses(*mesh, case.view.camera.position)).then_some(volume)
    });
    if let Some(volume) = inverted {
        let cause = tr!(
            "`{name}` is inside out: its triangles face inward, and its volume is {volume}. Wherever back faces are culled, its far side shows from within.",
            name = subject.name(),
            volume = figure(volume)
        );
        return Some(subject.finding("inside-out", cause, advice()));
    }
    let ((group, _), own) = suspects.clone().find(|(_, own)| own.turned.share > TURNED)?;
    let [some, all, share] = count(own.turned, &group.solid.mesh);
    let cause = tr!(
        "In `{name}`, {some} of {all} triangles ({share} of the area) are wound against their neighbours. Wherever back faces are culled, they are holes.",
        name = subject.name(),
        some = some,
        all = all,
        share = share
    );
    Some(subject.finding("mixed-winding", cause, advice()))
}

fn bad_normals(subject: &Subject, group: &Group) -> Option<Finding> {
    let misled = soundness(subject, group).misled;
    let is_lit = group.draws.iter().any(|(own, _)| own.model != Model::Unlit);
    (is_lit && misled.share > MISLED).then(|| {
        let [some, all, share] = count(misled, &group.solid.mesh);
        let cause = tr!(
            "In `{name}`, the normals of {some} of {all} triangles ({share} of the area) do not point out of their front, so they are lit from the wrong side.",
            name = subject.name(),
            some = some,
            all = all,
            share = share
        );
        subject.finding("bad-normals", cause, tr!("Recalculate the normals, or export the model without any to have them made."))
    })
}

fn no_uvs(subject: &Subject, group: &Group) -> Option<Finding> {
    let mesh = &group.solid.mesh;
    let unmapped = |(surface, runs): &(Surface, Vec<_>)| {
        let is_stuck = |uvs: &[Vec2]| {
            // One place that is not the origin may be a colour that was picked from the map.
            let all_at = |origin| mesh.indices(runs).iter().all(|at| uvs[*at as usize] == origin);
            uvs.is_empty() || all_at(Vec2::ZERO) || all_at(Vec2::Y)
        };
        let mut maps = surface.maps.iter().flatten().filter(|map| map.image.problem.is_none());
        maps.find(|map| {
            is_stuck(if map.sampling.uses_second_uvs { &mesh.second_uvs } else { &mesh.uvs })
        })
        .map(|map| map.image.source.to_string())
    };
    let image = group.draws.iter().find_map(unmapped)?;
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
