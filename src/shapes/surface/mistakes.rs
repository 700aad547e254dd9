//! Warnings for the usual mistakes with the ranges of angles.

use std::f64::consts::FRAC_PI_2;

use super::{Surface, U, V};
use crate::mesh::Mesh;
use crate::problem::Problem;
use crate::text::{number, tr};

/// An end of a range that misses a multiple of π/2 by a share within these is a π with too few digits.
const ROUGH_PI: std::ops::Range<f64> = 1e-5..2e-3;

impl Surface {
    /// What looks unintended about this surface, whose mesh is `mesh`.
    pub fn mistake(&self, mesh: &Mesh) -> Option<Problem> {
        let angles = || {
            [&U, &V]
                .into_iter()
                .zip(self.ranges)
                .zip(self.formulas.angles())
                .filter(|(_, is_angle)| *is_angle)
        };
        let in_degrees = angles().find_map(|((param, [from, to]), _)| {
            ((to - from) % 90.0 == 0.0).then(|| {
                Problem::new(
                    tr!(
                        "`{key}` runs from {from} to {to}, which look like degrees.",
                        key = param.key(),
                        from = number(from),
                        to = number(to)
                    ),
                    tr!("Angles are in radians, so a whole turn is 2*pi."),
                )
            })
        });
        let is_rough = |end: &f64| {
            ROUGH_PI.contains(&(end / ((end / FRAC_PI_2).round() * FRAC_PI_2) - 1.0).abs())
                && end.abs() < 7.0
        };
        let rough = || {
            angles().find_map(|((param, ends), _)| {
            let end = ends.into_iter().find(is_rough).filter(|_| mesh.has_boundary())?;
            Some(Problem::new(
                tr!("`{key}` has an end at {end}, which may leave a gap, since π has more digits.", key = param.key(), end = number(end)),
                tr!("Write it with pi, such as 2*pi."),
            ))
        })
        };
        let doubled = || {
            (angles().count() > 0 && covers_itself(mesh)).then(|| {
                Problem::new(
                    tr!("The surface covers itself more than once."),
                    tr!("Narrow a range. On a sphere, one angle takes a whole turn, and the other only half a turn."),
                )
            })
        };
        in_degrees.or_else(rough).or_else(doubled)
    }
}

/// Whether each of some inner vertices has another in its place.
fn covers_itself(mesh: &Mesh) -> bool {
    let has_twin = |[u, v]: [f32; 2]| {
        let distance = |at: &usize| mesh.uvs[*at].distance_squared([u, v].into());
        let nearest = (0..mesh.uvs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map(|at| mesh.positions[at]).is_some_and(|own| {
            let is_twin = |other: &&glam::Vec3| other.abs_diff_eq(own, 1e-6 * own.length());
            mesh.positions.iter().filter(is_twin).count() > 1
        })
    };
    mesh.triangles.len() >= 200
        && [[0.31, 0.19], [0.62, 0.71], [0.83, 0.37]].into_iter().all(has_twin)
}
