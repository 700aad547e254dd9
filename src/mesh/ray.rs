//! Ray casts. A distance is in multiples of the ray's direction.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::Mesh;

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

    /// As [`Self::passes`], for the nearest point of a line.
    fn passes_line(&self, [from, to]: [DVec3; 2], radius: f64) -> Option<f64> {
        let [start, way] =
            [from - self.origin, to - from].map(|own| own.reject_from(self.direction));
        let share = -start.dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
        self.passes(from.lerp(to, share.clamp(0.0, 1.0)), radius)
    }

    /// The Möller–Trumbore test.
    pub(super) fn hits(&self, [a, b, c]: [DVec3; 3], cull: bool) -> Option<f64> {
        // Keeps a ray along a shared edge from slipping between both triangles.
        const SLACK: f64 = 1e-9;
        let (ab, ac, to_origin) = (b - a, c - a, self.origin - a);
        let across = self.direction.cross(ac);
        let facing = ab.dot(across);
        if facing == 0.0 || (cull && facing < 0.0) {
            return None;
        }
        let lifted = to_origin.cross(ab);
        let u = to_origin.dot(across) / facing;
        let v = self.direction.dot(lifted) / facing;
        let distance = ac.dot(lifted) / facing;
        (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance > 0.0).then_some(distance)
    }
}

impl Mesh {
    /// The distance to the nearest line or point within `radius` of the ray, and its index.
    pub fn graze(&self, ray: Ray, radius: f64) -> Option<(f64, usize)> {
        let lines =
            self.lines.par_iter().copied().chain(self.points.par_iter().map(|own| [*own; 2]));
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
