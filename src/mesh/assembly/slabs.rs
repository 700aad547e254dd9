//! The separating axis test, for shells of a few triangles.

use glam::DVec3;

use super::contact::unit_normal;

/// A shell's extent along each of its distinct face normals.
pub struct Slabs {
    corners: Vec<DVec3>,
    /// Each unit normal, with the minimum and maximum of the corners projected onto it.
    axes: Vec<(DVec3, [f64; 2])>,
}

impl Slabs {
    pub fn of(triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let mut corners = Vec::new();
        let mut normals = Vec::<DVec3>::new();
        for triangle in triangles {
            for corner in triangle {
                if !corners.contains(&corner) {
                    corners.push(corner);
                }
            }
            let normal = unit_normal(triangle);
            let is_new =
                |normal: &DVec3| normals.iter().all(|axis| axis.cross(*normal).length() > 1e-9);
            normals.extend(normal.filter(is_new));
        }
        let axes = normals.into_iter().map(|normal| (normal, span(&corners, normal))).collect();
        Self { corners, axes }
    }

    /// Whether a plane parallel to a face of either shell separates the two.
    pub fn are_apart(&self, other: &Self, tolerance: f64) -> bool {
        let separates = |a: &Self, b: &Self| {
            a.axes.iter().any(|(normal, [low, high])| {
                let [other_low, other_high] = span(&b.corners, *normal);
                *high <= other_low + tolerance || other_high <= low + tolerance
            })
        };
        separates(self, other) || separates(other, self)
    }
}

fn span(corners: &[DVec3], axis: DVec3) -> [f64; 2] {
    let heights = corners.iter().map(|corner| corner.dot(axis));
    heights.fold([f64::MAX, f64::MIN], |[low, high], height| [low.min(height), high.max(height)])
}
