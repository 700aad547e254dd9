//! Pictures as grids of mean colours, and how two of them differ beyond what is only noise.

use glam::{Mat3, UVec2, Vec3};
use image::{Rgb, RgbImage};

/// About so many cells span a picture's shorter side, when two are judged. An edge may be one off.
const COARSE_CELLS: u32 = 72;
/// In levels of 255: what rounding, JPEG and a gamma of 2.2 in place of sRGB can do to a cell.
const NOISE: f32 = 8.0;
/// Only something that is not the same thing differs by this much.
const GLARING: f32 = 50.0;

/// A square of so many cells a side is a region, whose median difference no edge or texel sways.
const REGION_CELLS: u32 = 5;
/// In levels of 255: what rounding and JPEG can do to a region.
const REGION_NOISE: f32 = 4.0;
/// In cells: how far another tessellation can move the shading of a curved surface.
const REGION_SLIP: f32 = 0.2;
/// In levels of 255: how much more a gamma of 2.2 in place of sRGB can do to black, and the
/// brightness from which it does nothing more.
const GAMMA_NOISE: f32 = 6.0;
const GAMMA_REACH: f32 = 100.0;
/// In levels of 255. A cell that is further from the background shows something.
const COVERED: f32 = 6.0;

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

fn weights() -> Mat3 {
    const ROWS: [[f32; 3]; 3] = [[0.299, 0.587, 0.114], [-0.1, -0.2, 0.3], [0.3, -0.25, -0.05]];
    Mat3::from_cols_array_2d(&ROWS).transpose()
}

fn weighed(rgb: Vec3) -> Vec3 {
    weights() * rgb
}

/// Of each channel. There is at least one colour.
fn median(colors: &[Vec3]) -> Vec3 {
    let mut values = Vec::with_capacity(colors.len());
    Vec3::from_array([0, 1, 2].map(|channel| {
        values.clear();
        values.extend(colors.iter().map(|color| color[channel]));
        *values.select_nth_unstable_by(colors.len() / 2, f32::total_cmp).1
    }))
}

pub fn apart(a: Vec3, b: Vec3) -> f32 {
    (a - b).abs().max_element()
}

/// A cell and its neighbours.
pub fn around(cell: UVec2, size: UVec2) -> impl Iterator<Item = (u32, u32)> {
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

    /// Whether all cells have nearly one colour.
    pub fn is_blank(&self) -> bool {
        self.colors().all(|color| apart(color, self.colors[0]) < 3.0)
    }

    /// 1 in each cell that is not the background, and 0 in the others.
    pub fn coverage(&self, background: Vec3) -> Self {
        let is_covered = |color| f32::from(apart(color, weighed(background)) > COVERED);
        Self { size: self.size, colors: self.colors().map(is_covered).map(Vec3::splat).collect() }
    }

    /// The colour from 0 to 255 that it has nearly everywhere that `ours` shows its background.
    pub fn background_beside(&self, ours: &Self, background: Vec3) -> Option<Vec3> {
        let bare =
            self.colors().zip(ours.colors()).filter(|it| apart(it.1, weighed(background)) < 1.0);
        let colors: Vec<_> = bare.map(|(color, _)| color).collect();
        if colors.len() < self.colors.len().div_ceil(20) {
            return None;
        }
        let middle = median(&colors);
        let alike = colors.iter().filter(|color| apart(**color, middle) < 3.0).count();
        let rgb = (weights().inverse() * middle).round().clamp(Vec3::ZERO, Vec3::splat(255.0));
        (4 * alike > 3 * colors.len()).then_some(rgb)
    }

    /// Whether it differs from `ours` by hardly anything but showing the background in more cells.
    pub fn only_lacks(&self, ours: &Self, background: Vec3) -> bool {
        let (mut bare, mut other) = (0, 0);
        for (x, y) in self.places().filter(|&(x, y)| ours.excess(x, y, self.at(x, y)) > NOISE / 2.0)
        {
            let is_bare = |(x, y)| apart(self.at(x, y), weighed(background)) < 3.0;
            if is_bare((x, y)) {
                bare += 1;
            } else if !around(UVec2::new(x, y), self.size).any(is_bare) {
                other += 1;
            }
        }
        bare > 20 * other
    }

    /// Whether two coarse pictures differ by no more than noise. `is_converted` says that they
    /// convert between linear light and sRGB.
    pub fn matches(&self, other: &Self, background: Vec3, is_converted: bool) -> bool {
        let difference = self.difference(other, background);
        difference.is_noise()
            && self.shifted_regions(other, is_converted) <= 4 + difference.covered / 100
    }

    /// The count of regions that are brighter, darker or tinted as a whole. A broad highlight can be
    /// missing though no cell is far from all those round it.
    fn shifted_regions(&self, other: &Self, is_converted: bool) -> usize {
        let gap = |(x, y)| {
            let (color, wanted) = (self.at(x, y), other.at(x, y));
            let [low, high] = self.range_round(x, y).map(|end| color.lerp(end, REGION_SLIP));
            wanted - wanted.max(low).min(high)
        };
        let gaps: Vec<_> = self.places().map(gap).collect();
        let starts = |length: u32| 0..(length + 1).saturating_sub(REGION_CELLS);
        let corners = starts(self.size.y).flat_map(|y| starts(self.size.x).map(move |x| (x, y)));
        let is_shifted = |&(left, top): &(u32, u32)| {
            let gaps: [Vec3; (REGION_CELLS * REGION_CELLS) as usize] = std::array::from_fn(|at| {
                let (x, y) = (left + at as u32 % REGION_CELLS, top + at as u32 / REGION_CELLS);
                gaps[(y * self.size.x + x) as usize]
            });
            let brightness = self.at(left + REGION_CELLS / 2, top + REGION_CELLS / 2).x;
            let darkness = (1.0 - brightness / GAMMA_REACH).max(0.0) * f32::from(is_converted);
            median(&gaps).abs().max_element() > REGION_NOISE + GAMMA_NOISE * darkness
        };
        corners.filter(is_shifted).count()
    }

    /// Row by row.
    fn places(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| (x, y)))
    }

    /// The lowest and the highest of each channel, in a cell and its neighbours.
    fn range_round(&self, x: u32, y: u32) -> [Vec3; 2] {
        let near = around(UVec2::new(x, y), self.size).map(|(x, y)| self.at(x, y));
        near.fold([Vec3::MAX, Vec3::MIN], |[low, high], color| [low.min(color), high.max(color)])
    }

    /// How far a colour is outside the range of the cells round one.
    fn excess(&self, x: u32, y: u32, color: Vec3) -> f32 {
        let [low, high] = self.range_round(x, y);
        apart(color, color.clamp(low, high))
    }

    pub fn difference(&self, other: &Self, background: Vec3) -> Difference {
        let excess = self
            .places()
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
    fn is_noise(&self) -> bool {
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
