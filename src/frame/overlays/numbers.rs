//! The index of each vertex of a small mesh, written in strokes.

use std::sync::Arc;

use std::collections::HashMap;

use glam::{DVec2, DVec3, dvec2};

use crate::frame::{Frame, InstanceTransform, MeshAsset, Stroke, View, ViewMode};
use crate::mesh::Ray;
use crate::scene::debug_settings::MAX_NUMBERED;

/// The limit on vertex numbers over the whole scene.
const MAX_NUMBERS: usize = 2 * MAX_NUMBERED;
/// Meshes with more triangles occlude no numbers, since each number would cost a test of them all.
const MAX_OCCLUDER_TRIANGLES: usize = 20_000;
const COLOR: [f32; 3] = [1.0, 0.92, 0.45];
/// The distance from one digit to the next, in pixels.
const ADVANCE: f64 = 8.0;
/// The spacing of the grid that digits are drawn on, in pixels.
const GRID: DVec2 = dvec2(1.2, 1.5);
/// Each digit is one line, through points of a grid 4 wide and 6 high: x and y, from the top left.
const DIGITS: [&str; 10] = [
    "10 30 41 45 36 16 05 01 10",
    "11 20 26",
    "01 10 30 41 42 06 46",
    "00 40 22 32 43 45 36 16 05",
    "36 30 04 44",
    "40 00 02 32 43 45 36 06",
    "30 20 02 05 16 36 45 43 32 02",
    "00 40 16",
    "13 02 01 10 30 41 42 33 13 04 05 16 36 45 44 33",
    "16 26 44 41 30 10 01 03 14 44",
];

struct MeshInstance<'a> {
    mesh_asset: &'a Arc<MeshAsset>,
    instance: &'a InstanceTransform,
    is_culled: bool,
}

struct Label {
    vertex: u32,
    position: DVec3,
    /// A point on the surface beside the vertex. The number is written toward it, so that copies of
    /// a vertex on different faces do not cover each other.
    inward: DVec3,
}

pub fn of_vertices(frame: &Frame, view: &View, size: DVec2) -> Vec<Stroke> {
    let pixel = |point| Some((view.project(point)? * dvec2(1.0, -1.0) + 1.0) / 2.0 * size);
    let small = mesh_instances(frame)
        .filter(|instance| instance.mesh_asset.mesh.positions.len() <= MAX_NUMBERED);
    let labels = small.flat_map(|instance| labels(view, &instance));
    let occluders = occluders(frame);
    let mut strokes = Vec::new();
    let in_picture = labels.filter_map(|label| {
        let at = pixel(label.position).filter(|at| at.clamp(DVec2::ZERO, size) == *at)?;
        Some((at, pixel(label.inward).unwrap_or(at), label))
    });
    for (at, inward, label) in in_picture.take(MAX_NUMBERS) {
        let ray = ray_to(view, label.position.lerp(label.inward, 0.05));
        let occludes = |MeshInstance { mesh_asset, instance, is_culled }: &MeshInstance| {
            let sphere = instance.sphere(&mesh_asset.bounding_box);
            let local = || ray.transformed(instance.matrix().inverse());
            ray.passes(sphere.centre, sphere.radius).is_some()
                && mesh_asset
                    .raycaster()
                    .triangle(local(), *is_culled)
                    .is_some_and(|(far, _)| far < 0.998)
        };
        if frame.render_scene.wireframe || !occluders.iter().any(occludes) {
            let text = label.vertex.to_string();
            let half = dvec2(ADVANCE * text.len() as f64 / 2.0, 3.0 * GRID.y);
            let middle = at + (inward - at).normalize_or(DVec2::NEG_Y) * (half + 11.0);
            strokes.push(Stroke::line(at, at, 2.0, COLOR));
            strokes.extend(digit_strokes(&text, (middle - half).round() + 0.5));
        }
    }
    strokes
}

fn mesh_instances(frame: &Frame) -> impl Iterator<Item = MeshInstance<'_>> {
    frame.render_scene.batches.iter().flat_map(|batch| {
        let is_culled = frame.render_scene.culls(batch)
            && frame.render_scene.debug_settings.view_mode != ViewMode::Faces;
        batch.instances.iter().map(move |(_, instance)| MeshInstance {
            mesh_asset: &batch.mesh_asset,
            instance,
            is_culled,
        })
    })
}

fn occluders(frame: &Frame) -> Vec<MeshInstance<'_>> {
    let mut left = 10 * MAX_OCCLUDER_TRIANGLES;
    mesh_instances(frame)
        .filter(|instance| instance.mesh_asset.mesh.triangles.len() <= MAX_OCCLUDER_TRIANGLES)
        .take_while(|instance| {
            left = left.saturating_sub(instance.mesh_asset.mesh.triangles.len().max(200));
            left > 0
        })
        .collect()
}

/// The ray from the camera that reaches `point` at a distance of 1.
fn ray_to(view: &View, point: DVec3) -> Ray {
    let origin = match view.camera.height {
        Some(_) => point - view.camera.front() * (view.camera.depth_of(point) - view.near),
        None => view.camera.position,
    };
    Ray { origin, direction: point - origin }
}

/// The labels of the vertices of the triangles that are not culled.
fn labels(
    view: &View,
    MeshInstance { mesh_asset, instance, is_culled }: &MeshInstance,
) -> Vec<Label> {
    let mesh = &mesh_asset.mesh;
    let mut sums = HashMap::new();
    let positions: Vec<_> = mesh.transformed_positions(instance.matrix()).collect();
    let indices = mesh.indices(&mesh.parts);
    for corners in indices.chunks(mesh.topology().corners()) {
        let points: Vec<_> = corners.iter().map(|vertex| positions[*vertex as usize]).collect();
        let is_hidden = matches!(points[..], [a, b, c] if *is_culled
            && ((b - a).cross(c - a).dot(ray_to(view, a).direction) >= 0.0) != instance.mirrors());
        for vertex in corners.iter().filter(|_| !is_hidden) {
            let (sum, count) = sums.entry(*vertex).or_insert((DVec3::ZERO, 0.0));
            (*sum, *count) = (*sum + points.iter().sum::<DVec3>(), *count + points.len() as f64);
        }
    }
    let label = |vertex: u32| {
        let (sum, count) = sums.get(&vertex)?;
        Some(Label { vertex, position: positions[vertex as usize], inward: sum / count })
    };
    (0..positions.len() as u32).filter_map(label).collect()
}

fn digit_strokes(digits: &str, top_left: DVec2) -> Vec<Stroke> {
    let mut strokes = Vec::new();
    for (column, digit) in (0..).zip(digits.bytes()) {
        let point = |pair: &str| {
            let [x, y] = [0, 1].map(|axis| f64::from(pair.as_bytes()[axis] - b'0'));
            top_left + dvec2(x, y) * GRID + dvec2(ADVANCE * f64::from(column) + 1.0, 0.0)
        };
        let points: Vec<_> = DIGITS[usize::from(digit - b'0')].split(' ').map(point).collect();
        strokes.extend(points.windows(2).map(|ends| Stroke::line(ends[0], ends[1], 0.7, COLOR)));
    }
    strokes
}
