//! The space that a rectangle of the picture looks into.

use glam::{DAffine3, DMat4, DVec4};
use rayon::prelude::*;

use super::{Bounds, Mesh};

/// Four planes. A point is inside where its product with each is positive.
pub struct Beam(pub [DVec4; 4]);

impl Beam {
    fn heights(&self, sphere: Bounds) -> impl Iterator<Item = f64> {
        let height =
            move |plane: &DVec4| plane.dot(sphere.centre.extend(1.0)) / plane.truncate().length();
        self.0.iter().map(height)
    }

    pub fn misses(&self, sphere: Bounds) -> bool {
        self.heights(sphere).any(|height| height < -sphere.radius)
    }

    /// In the space of a mesh that `matrix` places.
    pub fn seen_from(&self, matrix: DAffine3) -> Self {
        Self(self.0.map(|plane| DMat4::from(matrix).transpose() * plane))
    }
}

impl Mesh {
    /// The triangles, lines or points that no one plane of the beam has wholly outside.
    pub fn elements_in(&self, beam: &Beam) -> Vec<usize> {
        let heights = DMat4::from_cols_array_2d(&beam.0.map(Into::into)).transpose();
        let outside: Vec<u8> = (self.positions.par_iter().with_min_len(1 << 14))
            .map(|own| (heights * own.as_dvec3().extend(1.0)).cmplt(DVec4::ZERO).bitmask() as u8)
            .collect();
        let indices = self.indices(std::slice::from_ref(&(0..self.element_count())));
        (indices.par_chunks_exact(self.topology().corners()).with_min_len(1 << 14).enumerate())
            .filter(|(_, corners)| {
                corners.iter().fold(!0, |all, at| all & outside[*at as usize]) == 0
            })
            .map(|(index, _)| index)
            .collect()
    }
}
