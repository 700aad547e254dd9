//! The silhouette of a picture: where it shows anything but its background. That does not depend on
//! lights or textures.

use glam::{UVec2, Vec3};

use super::cells::{Cells, neighborhood};

/// The least count of covered cells for an outline that is more than a speck.
const LEAST_COVERED: usize = 30;

/// A coarse grid of cells that are covered or not.
pub struct Outline {
    size: UVec2,
    is_covered: Vec<bool>,
}

impl Outline {
    /// The outline of `cells`, which stand for a picture of size `pixels`.
    pub fn of(cells: &Cells, background: Vec3, pixels: UVec2) -> Self {
        let coverage = cells.coverage(background).coarse(pixels);
        Self {
            size: coverage.size(),
            is_covered: coverage.colors().map(|share| share.x > 0.1).collect(),
        }
    }

    fn covered(&self) -> usize {
        self.is_covered.iter().filter(|is_covered| **is_covered).count()
    }

    /// The count of covered cells that are neither on nor next to a covered cell of `other`.
    fn beyond(&self, other: &Self) -> usize {
        let index = |(x, y): (u32, u32)| (y * self.size.x + x) as usize;
        let cells = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y)));
        let covered = cells.filter(|cell| self.is_covered[index(*cell)]);
        covered
            .filter(|cell| {
                neighborhood((*cell).into(), self.size)
                    .all(|neighbor| !other.is_covered[index(neighbor)])
            })
            .count()
    }

    /// The count of cells in which two outlines differ by more than a cell's width.
    pub fn distance(&self, other: &Self) -> usize {
        self.beyond(other) + other.beyond(self)
    }

    /// Whether two outlines nearly coincide. An empty or full picture has no outline to match.
    pub fn matches(&self, other: &Self) -> bool {
        let covered = self.covered();
        covered.min(self.is_covered.len() - covered) >= LEAST_COVERED
            && self.distance(other) <= 1 + covered / 200
    }
}
