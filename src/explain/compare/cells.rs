//! Pictures as grids of mean colours, and how two of them differ beyond what is only noise.

use glam::{Mat3, UVec2, Vec3};
use image::{Rgb, RgbImage};

/// About so many cells span a picture's shorter side, when two are judged. An edge may be one off.
const COARSE_CELLS: u32 = 72;
/// In levels of 255: what rounding, JPEG and a gamma of 2.2 in place of sRGB can do to a cell.
const NOISE: f32 = 8.0;
/// Only something that is not the same thing differs by this much.
const GLARING: f32 = 50.0;

/// Brightness and two colour differences, in levels of 255. JPEG treats colour more roughly, so that
/// counts for less.
#[derive(Clone, PartialEq)]
pub struct Cells {
    size: UVec2,
    colors: Vec<Vec3>,
}

/// How far each cell is from all that lies round it in the other picture.
pub struct Difference {
    size: UVec2,
    excess: Vec<f32>,
    /// The count of cells that are not the background in both.
    covered: usize,
}

fn weighed(rgb: Vec3) -> Vec3 {
    const ROWS: [[f32; 3]; 3] = [[0.299, 0.587, 0.114], [-0.1, -0.2, 0.3], [0.3, -0.25, -0.05]];
    Mat3::from_cols_array_2d(&ROWS).transpose() * rgb
}

pub fn apart(a: Vec3, b: Vec3) -> f32 {
    (a - b).abs().max_element()
}

/// A cell and its neighbours.
fn around(cell: UVec2, size: UVec2) -> impl Iterator<Item = (u32, u32)> {
    let (low, high) = (cell.saturating_sub(UVec2::ONE), (cell + 2).min(size));
    (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| (x, y)))
}

fn averaged(from: UVec2, size: UVec2, read: impl Fn(u32, u32) -> Vec3 + Sync) -> Cells {
    Cells { size, colors: crate::formats::image::averaged(from, size, read) }
}

impl Cells {
    pub fn of(picture: &RgbImage, size: UVec2) -> Self {
        let mut cells = averaged(picture.dimensions().into(), size, |x, y| {
            picture[(x, y)].0.map(f32::from).into()
        });
        cells.colors.iter_mut().for_each(|color| *color = weighed(*color));
        cells
    }

    fn at(&self, x: u32, y: u32) -> Vec3 {
        self.colors[(y * self.size.x + x) as usize]
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn colors(&self) -> impl Iterator<Item = Vec3> {
        self.colors.iter().copied()
    }

    /// `pixels` is the size of the picture that it stands for.
    pub fn coarse(&self, pixels: UVec2) -> Self {
        let side = (pixels.min_element() as f32 / COARSE_CELLS as f32).max(3.0);
        let size = (pixels.as_vec2() / side).round().as_uvec2().clamp(UVec2::ONE, self.size);
        averaged(self.size, size, |x, y| self.at(x, y))
    }

    pub fn mean_error(&self, other: &Self) -> f32 {
        self.colors().zip(other.colors()).map(|(a, b)| apart(a, b)).sum::<f32>()
            / self.colors.len() as f32
    }

    /// In each cell, the blend of itself and `other` that is nearest to `wanted`.
    pub fn or_nearer(&self, other: &Self, wanted: &Self) -> Self {
        let nearer = |((a, b), wanted): ((Vec3, Vec3), Vec3)| wanted.clamp(a.min(b), a.max(b));
        let colors = self.colors().zip(other.colors()).zip(wanted.colors()).map(nearer).collect();
        Self { size: self.size, colors }
    }

    /// The share of its cells that have a colour.
    pub fn share_of(&self, rgb: Vec3) -> f32 {
        self.colors().filter(|own| apart(*own, weighed(rgb)) < 3.0).count() as f32
            / self.colors.len() as f32
    }

    /// How far a colour is outside the range of the cells round one.
    fn excess(&self, x: u32, y: u32, color: Vec3) -> f32 {
        let near = around(UVec2::new(x, y), self.size).map(|(x, y)| self.at(x, y));
        let (low, high) =
            near.fold((Vec3::MAX, Vec3::MIN), |(low, high), own| (low.min(own), high.max(own)));
        apart(color, color.clamp(low, high))
    }

    pub fn difference(&self, other: &Self, background: Vec3) -> Difference {
        let places = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y)));
        let excess = places
            .map(|(x, y)| self.excess(x, y, other.at(x, y)).max(other.excess(x, y, self.at(x, y))));
        let is_covered = |own: Vec3| apart(own, weighed(background)) > NOISE / 2.0;
        let covered =
            self.colors().zip(other.colors()).filter(|(a, b)| is_covered(*a) || is_covered(*b));
        Difference { size: self.size, excess: excess.collect(), covered: covered.count() }
    }
}

impl Difference {
    pub fn count(&self) -> usize {
        self.excess.iter().filter(|own| **own > NOISE).count()
    }

    pub fn share(&self) -> f64 {
        self.count() as f64 / self.excess.len() as f64
    }

    /// A highlight may lie a little otherwise on another mesh, and a corner may be cut.
    pub fn is_noise(&self) -> bool {
        let glaring = self.excess.iter().filter(|own| **own > GLARING).count();
        self.count() <= 2 + self.covered / 50 && glaring <= 1 + self.covered / 1000
    }

    /// Their picture in dim grey. What counts as a difference is red, and the rest blue.
    pub fn map(&self, ours: &RgbImage, theirs: &RgbImage) -> RgbImage {
        let size = UVec2::from(theirs.dimensions());
        RgbImage::from_par_fn(size.x, size.y, |x, y| {
            let [a, b] = [ours, theirs].map(|own| Vec3::from(own[(x, y)].0.map(f32::from)));
            let cell = UVec2::new(x, y) * self.size / size;
            let (gap, grey) = (apart(a, b), Vec3::splat(0.25 * weighed(b).x));
            // The cells round one that differs would too, but for the allowance for edges.
            let color = match around(cell, self.size)
                .any(|(x, y)| self.excess[(y * self.size.x + x) as usize] > NOISE)
            {
                true => grey.lerp(Vec3::new(255.0, 40.0, 0.0), (gap / (3.0 * NOISE)).min(1.0)),
                false => grey.lerp(Vec3::new(40.0, 90.0, 200.0), (gap / 64.0).min(1.0)),
            };
            Rgb(color.to_array().map(|channel| channel as u8))
        })
    }
}
