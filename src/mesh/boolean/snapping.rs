//! Makes faces that are meant to be coplanar exactly so. A gap of one rounding error would leave a skin
//! over a hole, or keep letters from joining their plate.

use foldhash::HashMap;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use manifold_rust::impl_mesh::ManifoldImpl;

use super::Source;
use crate::mesh::Mesh;

/// Planes closer than this fraction of the largest coordinate are one. It is a few steps of a 32-bit float.
const ROUNDING: f32 = 4e-7;
/// A mesh is far from the origin at so many times its radius.
const FAR: f64 = 20.0;

/// Drops what rounding leaves of the zeros in a quarter turn.
pub fn tidied(transform: DAffine3) -> DAffine3 {
    let tidy =
        |axis: DVec3| axis.map(|part| if part.abs() < 1e-12 * axis.length() { 0.0 } else { part });
    let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
    DAffine3 { matrix3: DMat3::from_cols(tidy(x_axis), tidy(y_axis), tidy(z_axis)), ..transform }
}

/// A space in which the first mesh lies along the axes and near the origin, as a transform to the given one.
pub fn working_space(&(mesh, transform): &(&Mesh, DAffine3)) -> DAffine3 {
    let axes = tidied(transform).matrix3;
    let is_aligned = axes.to_cols_array().iter().filter(|part| **part != 0.0).count() <= 3;
    let x = axes.x_axis.normalize_or(DVec3::X);
    let z = x.cross(axes.y_axis).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    let bounds = mesh.bounding_box().transformed(transform);
    DAffine3 {
        matrix3: if is_aligned { DMat3::IDENTITY } else { DMat3::from_cols(x, z.cross(x), z) },
        translation: if bounds.centre.length() > FAR * bounds.radius {
            bounds.centre
        } else {
            DVec3::ZERO
        },
    }
}

/// Moves the faces that are perpendicular to an axis, and nearly in one plane, into the first one's plane.
pub fn align_faces(sources: &mut [Source]) {
    let mut planes = [const { Vec::new() }; 3];
    let points = sources.iter().flat_map(|source| &source.positions);
    let reach = points.fold(Vec3::ZERO, |reach, point| reach.max(point.abs()));
    for (index, source) in sources.iter_mut().enumerate() {
        // Floats are so dense round 0 that rounding leaves many values of it.
        for point in &mut source.positions {
            *point = Vec3::select(point.abs().cmplt(reach * 1e-9), Vec3::ZERO, *point);
        }
        for triangle in &source.mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| source.positions[vertex as usize]);
            for axis in (0..3).filter(|axis| a[*axis] == b[*axis] && a[*axis] == c[*axis]) {
                planes[axis].push((a[axis], index));
            }
        }
    }
    for (axis, mut planes) in planes.into_iter().enumerate() {
        planes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        planes.dedup();
        let mut moves = HashMap::<usize, HashMap<u32, f32>>::default();
        for close in planes.chunk_by(|a, b| b.0 - a.0 <= ROUNDING * reach[axis]) {
            let Some(&(target, first)) = close.iter().min_by_key(|(_, source)| *source) else {
                continue;
            };
            let is_near = |height: f32| {
                height != target && (height - target).abs() <= 2.0 * ROUNDING * reach[axis]
            };
            for (height, source) in
                close.iter().filter(|(height, source)| *source != first && is_near(*height))
            {
                moves.entry(*source).or_default().insert(height.to_bits(), target);
            }
        }
        for (source, moves) in moves {
            for point in &mut sources[source].positions {
                point[axis] = moves.get(&point[axis].to_bits()).copied().unwrap_or(point[axis]);
            }
        }
    }
}

/// Puts the new vertices of a boolean back into the planes that its 64-bit rounding has left, for the next one.
pub fn restore_planes(solid: &mut ManifoldImpl) {
    let noise = 1e-13 * solid.bbox.scale();
    let mut has_moved = false;
    for part in
        solid.vert_pos.iter_mut().flat_map(|point| [&mut point.x, &mut point.y, &mut point.z])
    {
        let plane = if part.abs() < noise { 0.0 } else { f64::from(*part as f32) };
        if plane != *part && (plane - *part).abs() < noise {
            (*part, has_moved) = (plane, true);
        }
    }
    if has_moved {
        solid.calculate_bbox();
        solid.sort_geometry();
    }
}
