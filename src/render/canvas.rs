//! The sides of a split picture, and the tiles of a large one.

use std::ops::Range;

use glam::{DMat4, IVec2, UVec2};

use super::{Pass, aspect};
use crate::frame::{Frame, Overlays, ShadowView, Stroke, View};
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

/// One side of a split picture: a frame, with what is computed once for all its tiles.
pub struct Side {
    pub frame: Frame,
    pub view: View,
    pub shadows: Vec<ShadowView>,
    pub overlays: Overlays,
    pub columns: Range<u32>,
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

impl Side {
    /// The picture's sides from the left: without the scene's injected bugs, and with them. Empty
    /// sides are left out.
    pub fn all(frame: &Frame, size: UVec2, pixel_ratio: f64) -> Vec<Self> {
        let mistaken = frame.mistaken(aspect(size));
        let divider = match mistaken {
            Some(_) => (frame.render_scene.debug_settings.split * f64::from(size.x)).round() as u32,
            None => size.x,
        };
        let sides = [(Some(frame.clone()), 0..divider), (mistaken, divider..size.x)];
        let side = |(frame, columns): (Option<Frame>, Range<u32>)| {
            let frame = frame.filter(|_| !columns.is_empty())?;
            let view = frame.view(aspect(size));
            let shadows = frame.shadow_views();
            let overlays = frame.overlays(&view, size.as_dvec2() / pixel_ratio);
            Some(Self { frame, view, shadows, overlays, columns })
        };
        sides.into_iter().filter_map(side).collect()
    }

    pub(super) fn pass(&self, tile: &Tile) -> Pass<'_> {
        Pass::new(&self.frame, self.view, &self.shadows, *tile)
    }
}
