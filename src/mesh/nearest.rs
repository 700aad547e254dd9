//! The point of a mesh that is nearest to another point.

use glam::DVec3;
use rayon::prelude::*;

use super::Mesh;

impl Mesh {
    /// The triangle that is nearest to `point`, and the barycentric weights of its nearest point.
    pub fn nearest_triangle(&self, point: DVec3) -> Option<(usize, DVec3)> {
        let candidates = self.triangles.par_iter().enumerate().map(|(index, triangle)| {
            let (distance, weights) =
                nearest_on(self.exact_corners(*triangle).map(|corner| corner - point));
            (distance, index, weights)
        });
        let (distance, index, weights) =
            candidates.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        distance.is_finite().then_some((index, weights))
    }
}

/// The squared distance of a triangle from the origin, and the weights of its nearest point.
fn nearest_on([a, b, c]: [DVec3; 3]) -> (f64, DVec3) {
    let with_distance = |weights: DVec3| {
        ((a * weights.x + b * weights.y + c * weights.z).length_squared(), weights)
    };
    let normal = (b - a).cross(c - a);
    let areas = DVec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
    if areas.min_element() > 0.0 {
        return with_distance(areas / areas.element_sum());
    }
    let on_edges = [(a, b), (b, c), (c, a)].into_iter().enumerate().map(|(edge, (from, to))| {
        let along = (-from.dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
        with_distance(DVec3::AXES[edge].lerp(DVec3::AXES[(edge + 1) % 3], along))
    });
    on_edges.fold(
        (f64::INFINITY, DVec3::X),
        |nearest, next| if next.0 < nearest.0 { next } else { nearest },
    )
}
