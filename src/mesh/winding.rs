//! Whether triangles agree with their normals, and with each other, on which side is the front.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::Mesh;
use super::disjoint_sets::DisjointSets;

/// A number of triangles, and their fraction of the mesh's area.
#[derive(Clone, Copy, Default)]
pub struct Portion {
    pub triangles: usize,
    pub share: f64,
}

impl Mesh {
    /// The triangles whose vertex normals point behind them, or lie in their plane.
    pub fn against_normals(&self) -> Portion {
        if self.is_flat_shaded {
            return Portion::default();
        }
        let each = self.triangles.par_iter().with_min_len(1 << 14).map(|triangle| {
            let [a, b, c] = self.exact_corners(*triangle);
            let area = (b - a).cross(c - a).length();
            let normal: Vec3 = triangle.iter().map(|corner| self.normals[*corner as usize]).sum();
            let face = self.face_normal(*triangle);
            let disagrees = face != Vec3::ZERO && normal.normalize_or_zero().dot(face) < 0.01;
            if disagrees { (1, area, area) } else { (0, 0.0, area) }
        });
        let (triangles, area, all) =
            each.reduce(|| (0, 0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2));
        Portion { triangles, share: area / all.max(f64::MIN_POSITIVE) }
    }

    /// Whether it is certain that no back face can be seen from outside: the mesh has no boundary,
    /// and each connected part faces outward. This is quick enough to run on every file that opens.
    pub fn hides_back_faces(&self) -> bool {
        let (has_boundary, volumes) =
            rayon::join(|| self.has_boundary(), || self.volumes_of_parts());
        // A part that touches its mirror image is joined to it, and their volumes cancel.
        !has_boundary && volumes.iter().all(|(signed, gross)| *signed >= 1e-7 * gross)
    }

    /// Six times the signed volume of each connected set of triangles, and the sum of the magnitudes
    /// of its terms.
    fn volumes_of_parts(&self) -> Vec<(f64, f64)> {
        let mut sets = DisjointSets::new(self.positions.len());
        for &[a, b, c] in &self.triangles {
            sets.join(a, b, false);
            sets.join(a, c, false);
        }
        // Welding is the slow step, and a smooth mesh is one part without it.
        if (0..self.positions.len() as u32).any(|vertex| sets.find(vertex).0 != 0) {
            let mut firsts = Vec::new();
            for (number, vertex) in self.welded().0.into_iter().zip(0..) {
                match firsts.get(number as usize) {
                    Some(first) => _ = sets.join(*first, vertex, false),
                    None => firsts.push(vertex),
                }
            }
        }
        let parts = sets.into_partition();
        let mut origins: Vec<Option<DVec3>> = vec![None; parts.count];
        let mut volumes = vec![(0.0, 0.0); parts.count];
        for triangle in &self.triangles {
            let part = parts.set_of[triangle[0] as usize] as usize;
            let [a, b, c] = self.exact_corners(*triangle);
            let volume = (b - a).cross(c - a).dot(a - *origins[part].get_or_insert(a));
            volumes[part].0 += volume;
            volumes[part].1 += volume.abs();
        }
        volumes
    }
}
