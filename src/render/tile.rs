//! The tiles of a large picture.

use std::ops::Range;

use glam::{DMat4, IVec2, UVec2};

use crate::frame::Stroke;
use crate::gl::Area;

/// The part of a picture that one destination holds. Pixels are counted from the top left.
#[derive(Clone, Copy)]
pub struct Tile {
    pub picture: UVec2,
    pub corner: UVec2,
    pub size: UVec2,
    /// The screen's scale factor, which gizmos and overlays follow.
    pub pixel_ratio: f64,
}

impl Tile {
    pub fn whole(size: UVec2, pixel_ratio: f64) -> Self {
        Self { picture: size, corner: UVec2::ZERO, size, pixel_ratio }
    }

    /// The matrix that stretches clip space so that the tile fills it.
    pub fn zoom(&self) -> DMat4 {
        let whole = self.picture.as_dvec2();
        let tile = self.size.as_dvec2();
        let centre = (2.0 * self.corner.as_dvec2() + tile) / whole - 1.0;
        DMat4::from_scale((whole / tile).extend(1.0))
            * DMat4::from_translation((-centre.x, centre.y, 0.0).into())
    }

    /// The tile's lower left corner in the picture, as `gl_FragCoord` counts. The last row of tiles
    /// reaches below the picture.
    pub fn lower_left(&self) -> IVec2 {
        IVec2::new(
            self.corner.x as i32,
            self.picture.y as i32 - (self.corner.y + self.size.y) as i32,
        )
    }

    /// The part of the tile that shows the picture's `columns`, or `None` if they span the whole
    /// picture.
    pub fn area_of(&self, columns: &Range<u32>) -> Option<Area> {
        let [from, to] = [columns.start, columns.end]
            .map(|column| column.saturating_sub(self.corner.x).min(self.size.x));
        (*columns != (0..self.picture.x))
            .then(|| (UVec2::new(from, 0), UVec2::new(to - from, self.size.y)))
    }

    /// The part of the tile that shows the picture's `columns`, cut into `count` bands of rows.
    pub fn bands_of(&self, columns: &Range<u32>, count: u32) -> Vec<Option<Area>> {
        let area = self.area_of(columns);
        if count == 1 {
            return vec![area];
        }
        let (corner, size) = area.unwrap_or((UVec2::ZERO, self.size));
        let height = size.y.div_ceil(count);
        let bottoms = (0..size.y).step_by(height as usize);
        bottoms.map(|bottom| Some((corner.with_y(bottom), size.with_y(height)))).collect()
    }

    /// The area in the tile of one of the picture's pixels, which has to lie in the tile.
    pub fn area_of_pixel(&self, pixel: UVec2) -> Area {
        let within = pixel - self.corner;
        (within.with_y(self.size.y - 1 - within.y), UVec2::ONE)
    }

    /// Moves strokes from the picture's coordinates to the tile's.
    pub fn shifted(&self, strokes: &[Stroke]) -> Vec<Stroke> {
        let corner = (self.corner.as_dvec2() / self.pixel_ratio).as_vec2();
        let shift = |[x, y]: [f32; 2]| [x - corner.x, y - corner.y];
        strokes.iter().map(|stroke| Stroke { ends: stroke.ends.map(shift), ..*stroke }).collect()
    }
}

pub fn aspect(size: UVec2) -> f64 {
    f64::from(size.x) / f64::from(size.y)
}
