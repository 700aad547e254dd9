//! The fast path for normals, where one nearly flat ring of triangles surrounds a position. In a
//! fine mesh that is almost everywhere. It gives the same result as a fan, without sorting any
//! corners.

use std::f64::consts::{FRAC_PI_2, PI};
use std::hash::BuildHasher;
use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use wide::f64x2;

use super::Smoothing;
use crate::mesh::Mesh;

/// The fewest positions in a thread's chunk. It is large because each thread reads all triangles.
const MIN_CHUNK: usize = 1 << 15;

/// Sums over the triangles around one position.
#[derive(Clone, Copy, Default)]
struct Ring {
    /// The sum of the face normals, each weighted by area × angle.
    sum: DVec3,
    /// The sum of the corner angles: about 2π for one ring, and twice that for two that touch.
    angle: f32,
    /// A checksum in which each edge cancels its opposite.
    edge_checksum: u32,
}

/// The normal at each welded position, or zero where a fan is needed.
pub fn normals(mesh: &Mesh, welded: &[u32], count: usize, smoothing: Smoothing) -> Vec<Vec3> {
    let crease = match smoothing {
        Smoothing::Groups([first, rest @ ..])
            if *first != 0 && rest.iter().all(|group| group == first) =>
        {
            PI
        }
        _ => smoothing.crease(),
    };
    // Faces within half the crease of their mean are within the crease of each other.
    let min_cosine = (crease.min(FRAC_PI_2) / 2.0).cos();
    let mut normals = vec![Vec3::ZERO; count];
    let chunk_size = count.div_ceil(rayon::current_num_threads()).max(MIN_CHUNK);
    normals.par_chunks_mut(chunk_size).enumerate().for_each(|(index, normals)| {
        let positions = (index * chunk_size) as u32..(index * chunk_size + normals.len()) as u32;
        Chunk { mesh, welded, positions }.fill(normals, min_cosine);
    });
    normals
}

/// The range of welded positions that one thread handles.
struct Chunk<'a> {
    mesh: &'a Mesh,
    welded: &'a [u32],
    positions: Range<u32>,
}

impl Chunk<'_> {
    /// Visits the triangles that touch the chunk, with their corners and their position indices
    /// relative to the chunk's start.
    #[inline]
    fn each_triangle(&self, mut visit: impl FnMut([DVec3; 3], [usize; 3])) {
        let local_index =
            |index: u32| self.welded[index as usize].wrapping_sub(self.positions.start);
        for &triangle @ [a, b, c] in &self.mesh.triangles {
            let [a, b, c] =
                [local_index(a) as usize, local_index(b) as usize, local_index(c) as usize];
            if a.min(b).min(c) < self.positions.len() {
                visit(self.mesh.exact_corners(triangle), [a, b, c]);
            }
        }
    }

    fn rings(&self) -> Vec<Ring> {
        let mut rings = vec![Ring::default(); self.positions.len()];
        let hasher = foldhash::quality::FixedState::default();
        let hash = |local_index: usize| hasher.hash_one(local_index) as u32;
        self.each_triangle(|[a, b, c], local_indices| {
            let cross = (b - a).cross(c - a);
            let cosines = [(b - a).dot(c - a), (c - b).dot(a - b)];
            let [at_a, at_b] = f64x2::splat(cross.length()).atan2(cosines.into()).to_array();
            let hashes = [hash(local_indices[0]), hash(local_indices[1]), hash(local_indices[2])];
            for (corner, angle) in [at_a, at_b, PI - at_a - at_b].into_iter().enumerate() {
                if let Some(ring) = rings.get_mut(local_indices[corner]) {
                    let edges = hashes[(corner + 1) % 3].wrapping_sub(hashes[(corner + 2) % 3]);
                    ring.sum += cross * angle;
                    ring.angle += angle as f32;
                    ring.edge_checksum = ring.edge_checksum.wrapping_add(edges);
                }
            }
        });
        rings
    }

    fn fill(&self, normals: &mut [Vec3], min_cosine: f64) {
        for (normal, ring) in normals.iter_mut().zip(self.rings()) {
            if ring.edge_checksum == 0 && f64::from(ring.angle) < 3.0 * PI {
                *normal = ring.sum.normalize_or_zero().as_vec3() + 0.0;
            }
        }
        self.each_triangle(|[a, b, c], local_indices| {
            let cross = (b - a).cross(c - a);
            let threshold = min_cosine * cross.length();
            for local_index in local_indices {
                // A face without area fails too.
                if let Some(normal) = normals
                    .get_mut(local_index)
                    .filter(|normal| normal.as_dvec3().dot(cross) <= threshold)
                {
                    *normal = Vec3::ZERO;
                }
            }
        });
    }
}
