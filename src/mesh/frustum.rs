//! The view frustum of a rectangle of the picture.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};
use rayon::prelude::*;

use super::{BoundingSphere, Mesh};

/// The four side planes of a view frustum. A point's dot product with a plane is its signed
/// distance from it, positive inside.
#[derive(Clone, Copy)]
pub struct Frustum([DVec4; 4]);

impl Frustum {
    /// The frustum of the rectangle from `low` to `high`, in normalised device coordinates.
    pub fn through(clip: DMat4, low: DVec2, high: DVec2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip.row(row));
        Self::of_planes([x - low.x * w, high.x * w - x, y - low.y * w, high.y * w - y])
    }

    fn of_planes(planes: [DVec4; 4]) -> Self {
        Self(planes.map(|plane| plane / plane.truncate().length().max(1e-150)))
    }

    fn distances(&self, sphere: BoundingSphere) -> impl Iterator<Item = f64> {
        self.0.iter().map(move |plane| plane.dot(sphere.centre.extend(1.0)))
    }

    pub fn misses(&self, sphere: BoundingSphere) -> bool {
        self.distances(sphere).any(|distance| distance < -sphere.radius)
    }

    /// Whether the frustum misses all that a sphere passes through as it moves along `direction`
    /// and grows by `spread` for each unit of the way.
    pub fn misses_cone(&self, sphere: BoundingSphere, direction: DVec3, spread: f64) -> bool {
        self.distances(sphere).zip(self.0).any(|(distance, plane)| {
            distance < -sphere.radius && plane.truncate().dot(direction) + spread <= 0.0
        })
    }

    pub fn holds(&self, sphere: BoundingSphere) -> bool {
        self.distances(sphere).all(|distance| distance > sphere.radius)
    }

    /// This frustum in the local space of a mesh whose model matrix is `matrix`.
    pub fn seen_from(&self, matrix: DAffine3) -> Self {
        Self::of_planes(self.0.map(|plane| DMat4::from(matrix).transpose() * plane))
    }
}

impl Mesh {
    /// The indices of the triangles, lines or points that are not wholly outside any one plane of
    /// the frustum.
    pub fn elements_in(&self, frustum: &Frustum) -> Vec<usize> {
        let distances = DMat4::from_cols_array_2d(&frustum.0.map(Into::into)).transpose();
        let outcodes: Vec<u8> = (self.positions.par_iter().with_min_len(1 << 14))
            .map(|position| {
                (distances * position.as_dvec3().extend(1.0)).cmplt(DVec4::ZERO).bitmask() as u8
            })
            .collect();
        let indices = self.indices(std::slice::from_ref(&(0..self.element_count())));
        (indices.par_chunks_exact(self.topology().corners()).with_min_len(1 << 14).enumerate())
            .filter(|(_, corners)| {
                corners.iter().fold(!0, |all, at| all & outcodes[*at as usize]) == 0
            })
            .map(|(index, _)| index)
            .collect()
    }
}
