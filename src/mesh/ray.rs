//! Ray casts. A distance is in multiples of the ray's direction.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::Mesh;

/// A half-line from `origin` along `direction`, which need not be of unit length.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    pub fn transformed(&self, transform: DAffine3) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    /// How far along the ray its nearest point to `centre` is, if it touches that sphere.
    pub fn passes(&self, centre: DVec3, radius: f64) -> Option<f64> {
        let along = (centre - self.origin).dot(self.direction) / self.direction.length_squared();
        let along = along.max(0.0);
        (self.at(along).distance(centre) <= radius).then_some(along)
    }

    /// How far along the ray it comes nearest to a line segment, if it passes within `radius`.
    fn passes_line(&self, [from, to]: [DVec3; 2], radius: f64) -> Option<f64> {
        let [start, along] =
            [from - self.origin, to - from].map(|vector| vector.reject_from(self.direction));
        let t = -start.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.passes(from.lerp(to, t.clamp(0.0, 1.0)), radius)
    }

    /// The distance to a triangle, by the Möller–Trumbore test. `cull` ignores back faces.
    pub(super) fn hits(&self, [a, b, c]: [DVec3; 3], cull: bool) -> Option<f64> {
        // Keeps a ray along a shared edge from slipping between both triangles.
        const EPSILON: f64 = 1e-9;
        let ab = b - a;
        let ac = c - a;
        let to_origin = self.origin - a;
        let p_vec = self.direction.cross(ac);
        let determinant = ab.dot(p_vec);
        if determinant == 0.0 || (cull && determinant < 0.0) {
            return None;
        }
        let q_vec = to_origin.cross(ab);
        let u = to_origin.dot(p_vec) / determinant;
        let v = self.direction.dot(q_vec) / determinant;
        let distance = ac.dot(q_vec) / determinant;
        (u >= -EPSILON && v >= -EPSILON && u + v <= 1.0 + EPSILON && distance > 0.0)
            .then_some(distance)
    }
}

impl Mesh {
    /// The distance to the nearest line or point within `radius` of the ray, and its index.
    pub fn raycast_lines_and_points(&self, ray: Ray, radius: f64) -> Option<(f64, usize)> {
        let lines =
            self.lines.par_iter().copied().chain(self.points.par_iter().map(|point| [*point; 2]));
        (lines.with_min_len(1 << 14).enumerate())
            .filter_map(|(index, line)| {
                let ends = line.map(|end| self.positions[end as usize].as_dvec3());
                Some((ray.passes_line(ends, radius)?, index))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The distance to the nearest triangle on the ray, and that triangle's index.
    pub fn cast(&self, ray: Ray, cull: bool) -> Option<(f64, usize)> {
        (self.triangles.par_iter().with_min_len(1 << 14).enumerate())
            .filter_map(|(index, triangle)| {
                let corners = self.exact_corners(*triangle);
                Some((ray.hits(corners, cull)?, index))
            })
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
