//! Where a picture shows anything but its background. That does not depend on lights or textures.

use glam::{UVec2, Vec3};

use super::cells::{Cells, around};

/// So many covered cells make an outline that is more than a speck.
const LEAST_COVERED: usize = 30;

/// A coarse grid of cells that are covered or not.
pub struct Outline {
    size: UVec2,
    is_covered: Vec<bool>,
}

impl Outline {
    /// `pixels` is the size of the picture that the cells stand for.
    pub fn of(cells: &Cells, background: Vec3, pixels: UVec2) -> Self {
        let coverage = cells.coverage(background).coarse(pixels);
        Self { size: coverage.size(), is_covered: coverage.colors().map(|it| it.x > 0.1).collect() }
    }

    fn covered(&self) -> usize {
        self.is_covered.iter().filter(|is_covered| **is_covered).count()
    }

    /// The count of its cells that are not even next to one of `other`.
    fn beyond(&self, other: &Self) -> usize {
        let index = |(x, y): (u32, u32)| (y * self.size.x + x) as usize;
        let cells = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y)));
        let covered = cells.filter(|cell| self.is_covered[index(*cell)]);
        covered
            .filter(|cell| around((*cell).into(), self.size).all(|it| !other.is_covered[index(it)]))
            .count()
    }

    /// The count of cells in which two outlines differ by more than a cell's width.
    pub fn distance(&self, other: &Self) -> usize {
        self.beyond(other) + other.beyond(self)
    }

    /// Pictures that are empty or full have no outline to match.
    pub fn matches(&self, other: &Self) -> bool {
        let covered = self.covered();
        covered.min(self.is_covered.len() - covered) >= LEAST_COVERED
            && self.distance(other) <= 1 + covered / 200
    }
}
