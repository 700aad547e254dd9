//! Why an object does not show, or not all of it.

use glam::{DVec2, DVec3};

use super::{CheckContext, Finding, Fix, Subject, is_self_lit};
use crate::edit::{KeyEdit, Table};
use crate::explain::lines::{figure, percent, vector};
use crate::scene::material::DOUBLE_SIDED;
use crate::scene::object::SCALE;
use crate::text::tr;

/// The fraction of an object's pixels that the near plane may clip.
const NEAR_LOSS: f64 = 0.02;
/// The fraction of an object's pixels that the far plane may clip. A ground runs out to that plane.
const FAR_LOSS: f64 = 0.15;

pub fn zero_scale(subject: &Subject) -> Option<Finding> {
    let instance = subject.bounds.instance;
    let id = subject.object.id;
    let scale = subject.object.transform().scale;
    let extent = subject.bounds.bounding_box.transformed(instance.inner).half_extent;
    // A flat shape loses nothing across itself.
    (0..3).any(|axis| scale[axis] == 0.0 && extent[axis] > 0.0).then(|| {
        let fixed = scale.map(|factor| if factor == 0.0 { 1.0 } else { factor });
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
        .fixed_by(
            tr!("Mend the Scale"),
            Fix::Keys(vec![KeyEdit::set(Table::Object(id), &SCALE, fixed)]),
        )
    })
}

/// Why an object is out of view or clipped. `has_bad_faces` says that its triangles have a finding
/// already.
pub fn finding<'a>(
    context: &CheckContext<'a>,
    subject: &Subject<'a>,
    has_bad_faces: bool,
) -> Option<Finding> {
    let out_of_sight = |finding| Finding { is_out_of_sight: true, ..finding };
    let framed =
        |finding: Finding| finding.fixed_by(tr!("Frame It"), Fix::Frame(subject.object.id));
    match camera_inside(context, subject) {
        Some(finding) => Some(framed(finding)),
        None if !subject.depths.is_empty() => partly_clipped(context, subject),
        None => match out_of_view(context, subject) {
            Some(finding) => Some(out_of_sight(framed(finding))),
            None => wholly_clipped(context, subject).or_else(|| {
                turned_away(context, subject).filter(|_| !has_bad_faces).map(out_of_sight)
            }),
        },
    }
}

/// Finds a camera inside the object. A room or a sky is no fault: its inside shows, and it glows or
/// has something in it.
fn camera_inside<'a>(context: &CheckContext<'a>, subject: &Subject<'a>) -> Option<Finding> {
    let camera = context.view.camera;
    let is_alone = || context.subjects.iter().filter(|other| !other.pixels.is_empty()).count() <= 1;
    let enclosure =
        context.enclosure(subject, camera.position).filter(|enclosure| enclosure.faces_outward)?;
    let is_trapped = enclosure.batches.iter().any(|batch| context.render_scene.culls(batch))
        || subject.meshes.len() == 1 && !subject.materials().any(is_self_lit) && is_alone();
    (camera.height.is_none() && is_trapped).then(|| {
        let sphere = subject.bounds.sphere();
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

/// The depths of the object's nearest and furthest vertices.
fn depth_range(context: &CheckContext, subject: &Subject) -> (f64, f64) {
    let positions = subject.meshes.iter().flat_map(|(batch, instance)| {
        batch.mesh_asset.mesh.transformed_positions(instance.matrix())
    });
    (positions.map(|position| context.view.camera.depth_of(position)))
        .fold((f64::MAX, f64::MIN), |(low, high), depth| (low.min(depth), high.max(depth)))
}

fn out_of_view(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    let camera = context.view.camera;
    let frustum = context.view.frustum(DVec2::NEG_ONE, DVec2::ONE);
    let sphere = subject.bounds.sphere();
    let is_outside = frustum.misses(sphere)
        || subject.meshes.iter().all(|(batch, instance)| {
            batch.mesh_asset.mesh.elements_in(&frustum.seen_from(instance.matrix())).is_empty()
        });
    let name = subject.name();
    let depth = camera.depth_of(sphere.centre);
    if camera.height.is_none()
        && depth < 0.0
        && (depth < -sphere.radius || depth_range(context, subject).1 <= 0.0)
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
        let in_view = camera.world_from_view().inverse() * (sphere.centre - camera.position);
        let half = camera.half_height_at(depth.max(0.0));
        let cause = tr!(
            "`{name}` is outside the picture. Its middle is {right} to the right of the line of sight and {up} above it, where the picture reaches ±{width} and ±{height}.",
            name = name,
            right = figure(in_view.x),
            up = figure(in_view.y),
            width = figure(half * context.view.aspect),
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
    .fixed_by(tr!("Fit the Clip Planes"), Fix::FitPlanes)
}

fn partly_clipped(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    let camera = context.view.camera;
    let depths = || subject.depths.iter().copied();
    let share = |count: usize| count as f64 / subject.depths.len() as f64;
    let nearer =
        share(depths().filter(|depth| camera.near.is_some_and(|near| *depth < near)).count());
    let further =
        share(depths().filter(|depth| camera.far.is_some_and(|far| *depth > far)).count());
    let cause = if nearer > NEAR_LOSS {
        tr!(
            "The near plane at {near} cuts off {share} of `{name}`, which comes as close as {depth}.",
            near = figure(context.view.near),
            share = percent(nearer),
            name = subject.name(),
            depth = figure(depths().fold(f64::MAX, f64::min))
        )
    } else if further > FAR_LOSS {
        tr!(
            "The far plane at {far} cuts off {share} of `{name}`, which is up to {depth} away.",
            far = figure(context.view.far),
            share = percent(further),
            name = subject.name(),
            depth = figure(depths().fold(0.0, f64::max))
        )
    } else {
        return None;
    };
    Some(clipped(subject, cause))
}

/// Finds an object wholly outside the clip planes, if it is too small for the ID pass or hidden in
/// it by another.
fn wholly_clipped(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    let camera = context.view.camera;
    let (low, high) = camera.near.or(camera.far).map(|_| depth_range(context, subject))?;
    (high < context.view.near || low > context.view.far).then(|| {
        let cause = tr!(
            "`{name}` lies from {low} to {high} in front of the camera, and the clip planes keep {near} to {far}.",
            name = subject.name(),
            low = figure(low),
            high = figure(high),
            near = figure(context.view.near),
            far = figure(context.view.far)
        );
        clipped(subject, cause)
    })
}

/// Finds an open surface that is seen edge-on, or culled from behind.
fn turned_away(context: &CheckContext, subject: &Subject) -> Option<Finding> {
    const EDGE_ON: f64 = 1e-4;
    let camera = context.view.camera;
    let mut any_behind = false;
    for (batch, instance) in &subject.meshes {
        let mesh = &batch.mesh_asset.mesh;
        let matrix = instance.matrix();
        let is_culled = context.render_scene.culls(batch);
        let outward = if instance.mirrors() { -1.0 } else { 1.0 };
        mesh.triangles.first()?;
        for triangle in &mesh.triangles {
            let [a, b, c] =
                mesh.corners(*triangle).map(|corner| matrix.transform_point3(corner.as_dvec3()));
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
    let name = subject.name();
    let eye = vector(camera.position);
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
    let both = KeyEdit::set(Table::Material(subject.object.id, None), &DOUBLE_SIDED, true);
    let finding =
        subject.finding("inside-out", cause, tr!("Turn it round, or make it double-sided."));
    Some(finding.fixed_by(tr!("Show Both Sides"), Fix::Keys(vec![both])))
}
