//! The quick way to a normal, where one nearly flat ring of triangles surrounds a position. In a
//! fine mesh that is almost everywhere. It gives what a fan would, without sorting any corners.

use std::f64::consts::{FRAC_PI_2, PI};
use std::hash::BuildHasher;
use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use wide::f64x2;

use super::Smoothing;
use crate::mesh::Mesh;

/// Each thread reads all triangles for its share of the positions, so a share is not small.
const LEAST_SHARE: usize = 1 << 15;

#[derive(Clone, Copy, Default)]
struct Ring {
    /// Of its faces, each weighted by area × angle.
    sum: DVec3,
    /// One ring has about 2π, and two that touch have twice that.
    angle: f32,
    /// A checksum in which each edge cancels its opposite.
    rim: u32,
}

/// For each welded position. Zero where it takes a fan.
pub fn normals(mesh: &Mesh, welded: &[u32], count: usize, smoothing: Smoothing) -> Vec<Vec3> {
    let crease = match smoothing {
        Smoothing::Groups([first, rest @ ..])
            if *first != 0 && rest.iter().all(|own| own == first) =>
        {
            PI
        }
        _ => smoothing.crease(),
    };
    // Faces within half the crease of their mean are within the crease of each other.
    let least_cosine = (crease.min(FRAC_PI_2) / 2.0).cos();
    let mut normals = vec![Vec3::ZERO; count];
    let share = count.div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
    normals.par_chunks_mut(share).enumerate().for_each(|(index, normals)| {
        let positions = (index * share) as u32..(index * share + normals.len()) as u32;
        Share { mesh, welded, positions }.fill(normals, least_cosine);
    });
    normals
}

struct Share<'a> {
    mesh: &'a Mesh,
    welded: &'a [u32],
    positions: Range<u32>,
}

impl Share<'_> {
    /// Those that touch the share: their corners, and their positions counted from its first.
    #[inline]
    fn each_triangle(&self, mut take: impl FnMut([DVec3; 3], [usize; 3])) {
        let place = |index: u32| self.welded[index as usize].wrapping_sub(self.positions.start);
        for &triangle @ [a, b, c] in &self.mesh.triangles {
            let [a, b, c] = [place(a) as usize, place(b) as usize, place(c) as usize];
            if a.min(b).min(c) < self.positions.len() {
                take(self.mesh.exact_corners(triangle), [a, b, c]);
            }
        }
    }

    fn rings(&self) -> Vec<Ring> {
        let mut rings = vec![Ring::default(); self.positions.len()];
        let hasher = foldhash::quality::FixedState::default();
        let mark = |place: usize| hasher.hash_one(place) as u32;
        self.each_triangle(|[a, b, c], places| {
            let cross = (b - a).cross(c - a);
            let cosines = [(b - a).dot(c - a), (c - b).dot(a - b)];
            let [at_a, at_b] = f64x2::splat(cross.length()).atan2(cosines.into()).to_array();
            let marks = [mark(places[0]), mark(places[1]), mark(places[2])];
            for (corner, angle) in [at_a, at_b, PI - at_a - at_b].into_iter().enumerate() {
                if let Some(ring) = rings.get_mut(places[corner]) {
                    let edges = marks[(corner + 1) % 3].wrapping_sub(marks[(corner + 2) % 3]);
                    ring.sum += cross * angle;
                    ring.angle += angle as f32;
                    ring.rim = ring.rim.wrapping_add(edges);
                }
            }
        });
        rings
    }

    fn fill(&self, normals: &mut [Vec3], least_cosine: f64) {
        for (normal, ring) in normals.iter_mut().zip(self.rings()) {
            if ring.rim == 0 && f64::from(ring.angle) < 3.0 * PI {
                *normal = ring.sum.normalize_or_zero().as_vec3() + 0.0;
            }
        }
        self.each_triangle(|[a, b, c], places| {
            let cross = (b - a).cross(c - a);
            let least = least_cosine * cross.length();
            for place in places {
                // A face without area fails too.
                if let Some(own) =
                    normals.get_mut(place).filter(|own| own.as_dvec3().dot(cross) <= least)
                {
                    *own = Vec3::ZERO;
                }
            }
        });
    }
}
