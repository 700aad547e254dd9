//! Why an object does not show, or not all of it.

use glam::{DVec2, DVec3};

use super::{Case, Cure, Finding, Subject, glows};
use crate::edit::Table;
use crate::explain::lines::{figure, percent, vector};
use crate::param::Value;
use crate::scene::material::DOUBLE_SIDED;
use crate::scene::object::SCALE;
use crate::text::tr;

/// The share of an object's pixels that a plane may take. A ground runs out to the far one.
const NEAR_LOSS: f64 = 0.02;
const FAR_LOSS: f64 = 0.15;

pub fn zero_scale(subject: &Subject) -> Option<Finding> {
    let (instance, id) = (subject.body.instance, subject.object.id);
    let (scale, extent) =
        (instance.object.scale, subject.body.bounding_box.transformed(instance.inner).half_extent);
    // A flat shape loses nothing across itself.
    (0..3).any(|axis| scale[axis] == 0.0 && extent[axis] > 0.0).then(|| {
        let mended = Value::Vector(scale.map(|own| if own == 0.0 { 1.0 } else { own }));
        let cause = tr!(
            "`{name}` has a scale of {scale}, which squashes it to nothing along an axis.",
            name = subject.name(),
            scale = vector(scale)
        );
        (subject.finding(
            "zero-scale",
            cause,
            tr!("Use 1, not 0, for an axis that is to stay as it is."),
        ))
        .cured_by(
            tr!("Mend the Scale"),
            Cure::Keys(vec![(Table::Object(id), &SCALE, Some(mended))]),
        )
    })
}

/// `has_bad_faces` says that its triangles have a finding already.
pub fn finding<'a>(case: &Case<'a>, subject: &Subject<'a>, has_bad_faces: bool) -> Option<Finding> {
    let out_of_sight = |finding| Finding { is_out_of_sight: true, ..finding };
    let framed =
        |finding: Finding| finding.cured_by(tr!("Frame It"), Cure::Frame(subject.object.id));
    match camera_inside(case, subject) {
        Some(finding) => Some(framed(finding)),
        None if !subject.depths.is_empty() => partly_clipped(case, subject),
        None => match out_of_view(case, subject) {
            Some(finding) => Some(out_of_sight(framed(finding))),
            None => wholly_clipped(case, subject).or_else(|| {
                turned_away(case, subject).filter(|_| !has_bad_faces).map(out_of_sight)
            }),
        },
    }
}

/// A room or a sky is no fault: its inside shows, and it glows or has something in it.
fn camera_inside<'a>(case: &Case<'a>, subject: &Subject<'a>) -> Option<Finding> {
    let camera = case.view.camera;
    let is_alone = || case.subjects.iter().filter(|own| !own.pixels.is_empty()).count() <= 1;
    let enclosure = case.enclosure(subject, camera.position).filter(|it| it.faces_outward)?;
    let is_trapped = enclosure.batches.iter().any(|batch| case.render_scene.culls(batch))
        || subject.meshes.len() == 1 && !subject.surfaces().any(glows) && is_alone();
    (camera.height.is_none() && is_trapped).then(|| {
        let sphere = subject.body.sphere(case.time);
        let cause = tr!(
            "The camera at {eye} is inside `{name}`, which reaches {radius} from {centre}. From there all its faces are back faces.",
            eye = vector(camera.position),
            name = subject.name(),
            radius = figure(sphere.radius),
            centre = vector(sphere.centre)
        );
        subject.finding("camera-inside", cause, tr!("Move the camera back, or make the object smaller."))
    })
}

/// The nearest and the furthest vertex.
fn depths(case: &Case, subject: &Subject) -> (f64, f64) {
    let places = subject
        .meshes
        .iter()
        .flat_map(|(batch, own)| batch.mesh_asset.mesh.places(own.matrix(case.time)));
    (places.map(|place| case.view.camera.depth_of(place)))
        .fold((f64::MAX, f64::MIN), |(low, high), depth| (low.min(depth), high.max(depth)))
}

fn out_of_view(case: &Case, subject: &Subject) -> Option<Finding> {
    let (camera, frustum) = (case.view.camera, case.view.frustum(DVec2::NEG_ONE, DVec2::ONE));
    let sphere = subject.body.sphere(case.time);
    let is_outside = frustum.misses(sphere)
        || subject.meshes.iter().all(|(batch, own)| {
            batch.mesh_asset.mesh.elements_in(&frustum.seen_from(own.matrix(case.time))).is_empty()
        });
    let (name, depth) = (subject.name(), camera.depth_of(sphere.centre));
    if camera.height.is_none()
        && depth < 0.0
        && (depth < -sphere.radius || depths(case, subject).1 <= 0.0)
    {
        let cause = tr!(
            "`{name}` at {centre} is {distance} behind the camera, which is at {eye} and looks along {front}.",
            name = name,
            centre = vector(sphere.centre),
            distance = figure(-depth),
            eye = vector(camera.position),
            front = vector(camera.front())
        );
        return Some(subject.finding(
            "behind-camera",
            cause,
            tr!("Turn the camera round, or move the object in front of it."),
        ));
    }
    is_outside.then(|| {
        let aside = camera.world_from_view().inverse() * (sphere.centre - camera.position);
        let half = camera.half_height_at(depth.max(0.0));
        let cause = tr!(
            "`{name}` is outside the picture. Its middle is {right} to the right of the line of sight and {up} above it, where the picture reaches ±{width} and ±{height}.",
            name = name,
            right = figure(aside.x),
            up = figure(aside.y),
            width = figure(half * case.view.aspect),
            height = figure(half)
        );
        subject.finding("outside-view", cause, tr!("Aim the camera at it, move back, or widen the view."))
    })
}

fn clipped(subject: &Subject, cause: String) -> Finding {
    (subject.finding(
        "clipped",
        cause,
        tr!("Put `near` before it and `far` behind it, or leave them out to have them fitted."),
    ))
    .cured_by(tr!("Fit the Clip Planes"), Cure::FitPlanes)
}

fn partly_clipped(case: &Case, subject: &Subject) -> Option<Finding> {
    let (camera, depths) = (case.view.camera, || subject.depths.iter().copied());
    let share = |count: usize| count as f64 / subject.depths.len() as f64;
    let nearer = share(depths().filter(|own| camera.near.is_some_and(|near| *own < near)).count());
    let further = share(depths().filter(|own| camera.far.is_some_and(|far| *own > far)).count());
    let cause = if nearer > NEAR_LOSS {
        tr!(
            "The near plane at {near} cuts off {share} of `{name}`, which comes as close as {depth}.",
            near = figure(case.view.near),
            share = percent(nearer),
            name = subject.name(),
            depth = figure(depths().fold(f64::MAX, f64::min))
        )
    } else if further > FAR_LOSS {
        tr!(
            "The far plane at {far} cuts off {share} of `{name}`, which is up to {depth} away.",
            far = figure(case.view.far),
            share = percent(further),
            name = subject.name(),
            depth = figure(depths().fold(0.0, f64::max))
        )
    } else {
        return None;
    };
    Some(clipped(subject, cause))
}

/// For an object that is too small for the survey, or that another hides in it.
fn wholly_clipped(case: &Case, subject: &Subject) -> Option<Finding> {
    let camera = case.view.camera;
    let (low, high) = camera.near.or(camera.far).map(|_| depths(case, subject))?;
    (high < case.view.near || low > case.view.far).then(|| {
        let cause = tr!(
            "`{name}` lies from {low} to {high} in front of the camera, and the clip planes keep {near} to {far}.",
            name = subject.name(),
            low = figure(low),
            high = figure(high),
            near = figure(case.view.near),
            far = figure(case.view.far)
        );
        clipped(subject, cause)
    })
}

/// An open surface that is seen edge-on, or culled from behind.
fn turned_away(case: &Case, subject: &Subject) -> Option<Finding> {
    const EDGE_ON: f64 = 1e-4;
    let (camera, mut any_behind) = (case.view.camera, false);
    for (batch, instance) in &subject.meshes {
        let (mesh, matrix) = (&batch.mesh_asset.mesh, instance.matrix(case.time));
        let is_culled = case.render_scene.culls(batch);
        let outward = if instance.mirrors() { -1.0 } else { 1.0 };
        mesh.triangles.first()?;
        for triangle in &mesh.triangles {
            let [a, b, c] =
                mesh.corners(*triangle).map(|own| matrix.transform_point3(own.as_dvec3()));
            let to_eye =
                if camera.height.is_some() { -camera.front() } else { camera.position - a };
            let facing = outward
                * (b - a).cross(c - a).normalize_or_zero().dot(to_eye.normalize_or(DVec3::Y));
            if facing > EDGE_ON || facing < -EDGE_ON && !is_culled {
                return None;
            }
            any_behind |= facing < -EDGE_ON;
        }
    }
    let (name, eye) = (subject.name(), vector(camera.position));
    if !any_behind {
        let cause = tr!(
            "`{name}` is seen exactly edge-on from {eye}, so it covers no pixel.",
            name = name,
            eye = eye
        );
        return Some(subject.finding(
            "outside-view",
            cause,
            tr!("Turn it, or move the camera out of its plane."),
        ));
    }
    let cause = tr!(
        "All triangles of `{name}` face away from the camera at {eye}, and back faces are culled.",
        name = name,
        eye = eye
    );
    let both = (Table::Material(subject.object.id, None), &DOUBLE_SIDED, Some(Value::Switch(true)));
    let finding =
        subject.finding("inside-out", cause, tr!("Turn it round, or make it double-sided."));
    Some(finding.cured_by(tr!("Show Both Sides"), Cure::Keys(vec![both])))
}
