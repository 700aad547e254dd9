//! Area, volume, and whether a mesh is convex or has a boundary.

use std::hash::BuildHasher;

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::Mesh;

/// The surface area and the volume of a mesh or a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub area: f64,
    pub volume: f64,
}

impl Mesh {
    /// The area and volume after the linear transform `axes`. The volume is meaningful only for a
    /// closed mesh, and is negative if the mesh is inside out.
    pub fn size(&self, axes: DMat3) -> Size {
        let origin = self.positions.first().map_or(DVec3::ZERO, |first| first.as_dvec3());
        let mut size = Size::default();
        for triangle in &self.triangles {
            let [a, b, c] = self.exact_corners(*triangle);
            let [a, b, c] = [axes * (a - origin), axes * (b - origin), axes * (c - origin)];
            let face = (b - a).cross(c - a);
            size.area += face.length();
            size.volume += face.dot(a);
        }
        Size { area: size.area / 2.0, volume: size.volume / 6.0 * axes.determinant().signum() }
    }

    /// The signed volume of the cone from `apex` to the mesh.
    pub fn volume_from(&self, apex: DVec3) -> f64 {
        let of_triangle = |triangle: &[u32; 3]| {
            let [a, b, c] = self.exact_corners(*triangle).map(|corner| corner - apex);
            a.dot(b.cross(c)) / 6.0
        };
        let chunks = self.triangles.par_chunks(1 << 16);
        Vec::<f64>::from_par_iter(chunks.map(|chunk| chunk.iter().map(of_triangle).sum::<f64>()))
            .iter()
            .sum()
    }

    /// Whether no vertex lies in front of any triangle. A flat mesh is convex too. Takes O(vertices
    /// × triangles) time.
    pub fn is_convex(&self) -> bool {
        let epsilon = self.bounding_box_about_origin().radius as f32 * 1e-5;
        self.triangles.iter().all(|triangle| {
            let normal = self.face_normal(*triangle);
            let corner = self.corners(*triangle)[0];
            self.positions.iter().all(|position| (position - corner).dot(normal) <= epsilon)
        })
    }

    /// Whether the mesh has a boundary: some edge is used more often in one direction. A checksum
    /// in which opposite edges cancel makes this far quicker than [`Self::is_closed`].
    pub fn has_boundary(&self) -> bool {
        let hasher = foldhash::quality::FixedState::default();
        let hashes = Vec::from_iter(
            self.positions.iter().map(|position| hasher.hash_one(super::weld::bits(*position))),
        );
        let edge = |from: u64, to: u64| {
            from.wrapping_mul(to.rotate_left(32))
                .wrapping_sub(to.wrapping_mul(from.rotate_left(32)))
        };
        let checksums = self.triangles.iter().map(|&[a, b, c]| {
            let [a, b, c] = [hashes[a as usize], hashes[b as usize], hashes[c as usize]];
            edge(a, b).wrapping_add(edge(b, c)).wrapping_add(edge(c, a))
        });
        checksums.fold(0, u64::wrapping_add) != 0
    }
}
