//! An arrow along the normal of each vertex.

use std::sync::Arc;

use glam::Vec3;

use crate::frame::{Frame, InstanceTransform, MeshAsset, View};
use crate::mesh::Mesh;
use crate::scene::Transform;

/// The limit on arrows over the whole scene. More would hide it.
const MAX_ARROWS: usize = 2000;
/// An arrow's length, as a share of its mesh's radius.
const LENGTH: f64 = 0.16;
/// An arrowhead's length, as a share of the arrow.
const HEAD: f64 = 0.25;

pub fn of_normals(frame: &Frame, view: &View) -> Option<(Arc<MeshAsset>, InstanceTransform)> {
    let render_scene = &frame.render_scene;
    let meshes =
        render_scene.meshes().filter(|(mesh_asset, ..)| !mesh_asset.mesh.normals.is_empty());
    let count = meshes.clone().count();
    let per_mesh = (MAX_ARROWS / count.max(1)).max(24);
    let origin = render_scene.bounds.centre;
    let mut lines = Mesh::default();
    for (mesh_asset, _, instance) in
        meshes.step_by((count * per_mesh).div_ceil(10 * MAX_ARROWS).max(1))
    {
        let matrix = instance.matrix();
        let mesh = &mesh_asset.mesh;
        let length = LENGTH * mesh_asset.bounding_box.transformed(matrix).radius;
        let normal_matrix = render_scene.normal_matrix(matrix.matrix3);
        for (position, normal) in sample_normals(mesh, per_mesh) {
            let from = matrix.transform_point3(position.as_dvec3());
            let normal = normal_matrix * normal.as_dvec3();
            let shaft = length
                * if render_scene.normalizes() { normal.normalize_or_zero() } else { normal };
            let aside = shaft.cross(view.camera.front()).normalize_or_zero() * shaft.length() / 3.0;
            let tip = from + shaft;
            let first = lines.positions.len() as u32;
            let points = [tip, from, tip - HEAD * (shaft + aside), tip - HEAD * (shaft - aside)];
            lines.positions.extend(points.map(|point| (point - origin).as_vec3()));
            lines.lines.extend([1, 2, 3].map(|other| [first, first + other]));
        }
    }
    lines.parts.push(0..lines.lines.len());
    let instance = Transform { position: origin, ..Transform::IDENTITY }.into();
    (count > 0).then(|| (Arc::new(MeshAsset::new(lines.bounding_box(), lines)), instance))
}

/// Up to `most` positions with their normals. A flat-shaded mesh has one at each triangle's corners.
fn sample_normals(mesh: &Mesh, most: usize) -> Vec<(Vec3, Vec3)> {
    if !mesh.is_flat_shaded {
        let of_vertex = |vertex: usize| (mesh.positions[vertex], mesh.normals[vertex]);
        return spread(mesh.normals.len(), most).map(of_vertex).collect();
    }
    let of_corner = |corner: usize| {
        let triangle = mesh.triangles[corner / 3];
        (mesh.corners(triangle)[corner % 3], mesh.face_normal(triangle))
    };
    spread(3 * mesh.triangles.len(), most).map(of_corner).collect()
}

/// All indices, or `most` that the golden ratio spreads, so that they form no stripes on a grid.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    (0..count.min(most)).map(move |step| {
        if count <= most { step } else { ((step as f64 * GOLDEN).fract() * count as f64) as usize }
    })
}
