//! Whether triangles agree with their neighbours, and with their normals, on which side is the front.

use glam::{DMat3, Vec3};
use rayon::prelude::*;

use super::Mesh;

/// Some triangles, and their share of the mesh's area.
#[derive(Clone, Copy, Default)]
pub struct Portion {
    pub triangles: usize,
    pub share: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Soundness {
    /// Only a mesh without a rim has one. It is negative if the mesh is inside out.
    pub volume: Option<f64>,
    /// Wound against their neighbours.
    pub turned: Portion,
    /// With normals that point behind them.
    pub misled: Portion,
}

impl Mesh {
    pub fn soundness(&self) -> Soundness {
        if self.triangles.is_empty() {
            return Soundness::default();
        }
        let has_rim = self.has_rim();
        Soundness {
            volume: (!has_rim).then(|| self.size(DMat3::IDENTITY).volume),
            turned: if has_rim { self.against_neighbours() } else { Portion::default() },
            misled: self.against_normals(),
        }
    }

    fn portion(&self, is_among: impl Fn(usize) -> bool + Sync) -> Portion {
        let each = self.triangles.par_iter().with_min_len(1 << 14).enumerate().map(|(at, own)| {
            let [a, b, c] = self.corners(*own).map(|corner| corner.as_dvec3());
            let area = (b - a).cross(c - a).length();
            if is_among(at) { (1, area, area) } else { (0, 0.0, area) }
        });
        let (triangles, area, all) =
            each.reduce(|| (0, 0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2));
        Portion { triangles, share: area / all.max(f64::MIN_POSITIVE) }
    }

    /// A normal that lies in its triangle is as bad as one behind it.
    fn against_normals(&self) -> Portion {
        self.portion(|at| {
            let own = self.triangles[at];
            let normal: Vec3 = own.iter().map(|corner| self.normals[*corner as usize]).sum();
            let face = self.face_normal(own);
            face != Vec3::ZERO && normal.normalize_or_zero().dot(face) < 0.01
        })
    }

    /// The fewest that have to be turned round for all to agree with their neighbours.
    fn against_neighbours(&self) -> Portion {
        let mut sides = self.sides();
        sides.par_sort_unstable();
        // Where more than two meet there is no telling, and a triangle's double is no neighbour.
        let pairs = sides.chunk_by(|a, b| a.ends == b.ends).filter_map(|uses| match uses {
            [a, b] if a.opposite != b.opposite => Some((a, b)),
            _ => None,
        });
        if pairs.clone().all(|(a, b)| a.rises != b.rises) {
            return Portion::default();
        }
        let mut neighbours = vec![Vec::new(); self.triangles.len()];
        for (a, b) in pairs {
            neighbours[a.triangle as usize].push((b.triangle as usize, a.rises == b.rises));
            neighbours[b.triangle as usize].push((a.triangle as usize, a.rises == b.rises));
        }
        let mut is_turned = vec![None; self.triangles.len()];
        for first in 0..is_turned.len() {
            if is_turned[first].is_none() {
                turn_patch(first, &neighbours, &mut is_turned);
            }
        }
        self.portion(|at| is_turned[at] == Some(true))
    }
}

/// Marks the smaller side of the patch that `first` belongs to.
fn turn_patch(first: usize, neighbours: &[Vec<(usize, bool)>], is_turned: &mut [Option<bool>]) {
    let (mut patch, mut done) = (vec![first], 0);
    is_turned[first] = Some(false);
    while let Some(&own) = patch.get(done) {
        for &(other, disagrees) in &neighbours[own] {
            if is_turned[other].is_none() {
                is_turned[other] = is_turned[own].map(|turned| turned != disagrees);
                patch.push(other);
            }
        }
        done += 1;
    }
    if 2 * patch.iter().filter(|own| is_turned[**own] == Some(true)).count() > patch.len() {
        patch.iter().for_each(|own| is_turned[*own] = is_turned[*own].map(|turned| !turned));
    }
}
