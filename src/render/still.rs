//! A frame as an image of any size, drawn in tiles.

use glam::{DMat4, UVec2};
use image::{DynamicImage, GenericImage, RgbaImage};

use super::{Pass, Renderer, aspect};
use crate::frame::Frame;
use crate::gl::Target;
use crate::problem::{Problem, Result};
use crate::progress::Progress;

pub const MAX_SIDE: u32 = 16_384;
const TILE_SIDE: u32 = 2048;

impl Renderer {
    /// The top left corner of each tile, and their size.
    fn tiles(&self, size: UVec2) -> (Vec<UVec2>, UVec2) {
        let side = TILE_SIDE.min(self.gl.max_texture_size());
        let starts = |length| (0..length).step_by(side as usize);
        let corners = starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y)));
        (corners.collect(), size.min(UVec2::splat(side)))
    }

    /// How many steps of progress a picture takes.
    pub fn steps_of_still(&self, size: UVec2) -> usize {
        self.tiles(size).0.len()
    }

    /// The picture has alpha only if the frame is transparent. What there is to say about it is
    /// added to `notices`.
    pub fn still(
        &mut self,
        frame: &Frame,
        size: UVec2,
        progress: &Progress,
        notices: &mut Vec<Problem>,
    ) -> Result<DynamicImage> {
        let (view, (corners, tile_size)) = (frame.view(aspect(size)), self.tiles(size));
        let tile = Target::flat(&self.gl, tile_size)?;
        let mut picture = match frame.is_transparent {
            true => DynamicImage::new_rgba8(size.x, size.y),
            false => DynamicImage::new_rgb8(size.x, size.y),
        };
        let shadows = frame.shadow_views();
        for corner in corners {
            let pass = Pass::new(frame, view, &shadows, tile_from_clip(size, corner, tile_size));
            notices.extend(progress.step(|| self.draw_scene(&pass, tile.destination()))??.notices);
            paste(&mut picture, &tile.read(), corner);
        }
        self.gl.check().map(|()| picture)
    }
}

/// Averaging the samples darkens an edge by its share of empty background. Dividing by alpha
/// gives the object's own colour back, so that it has no fringe on another background.
fn paste(picture: &mut DynamicImage, tile: &RgbaImage, corner: UVec2) {
    let (width, height) = (picture.width(), picture.height());
    for (x, y, pixel) in tile.enumerate_pixels() {
        let (x, y, mut pixel) = (corner.x + x, corner.y + y, *pixel);
        if let alpha @ 1..255 = u32::from(pixel[3]) {
            for channel in &mut pixel.0[..3] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        if x < width && y < height {
            picture.put_pixel(x, y, pixel);
        }
    }
}

/// Stretches clip space so that one tile fills it.
fn tile_from_clip(whole: UVec2, top_left: UVec2, tile: UVec2) -> DMat4 {
    let (whole, tile) = (whole.as_dvec2(), tile.as_dvec2());
    let centre = (2.0 * top_left.as_dvec2() + tile) / whole - 1.0;
    DMat4::from_scale((whole / tile).extend(1.0))
        * DMat4::from_translation((-centre.x, centre.y, 0.0).into())
}
