//! Images at another size.

use glam::{UVec2, Vec3};
use image::{DynamicImage, GenericImage, GenericImageView, Rgba32FImage};
use rayon::prelude::*;

/// Shrinks an image. Floats are point-sampled, since the `image` crate's filters would clip linear
/// light at 1, or round it as if it were an integer.
pub fn shrunk(image: &DynamicImage, width: u32, height: u32) -> DynamicImage {
    match image.as_rgba32f() {
        Some(_) => point_sampled(image, UVec2::new(width, height)),
        None => image.thumbnail_exact(width, height),
    }
}

/// Resizes by point sampling, in the same pixel format. The cost does not depend on the source's
/// size.
pub fn point_sampled(image: &DynamicImage, size: UVec2) -> DynamicImage {
    let middle = |at: u32, from: u32, to: u32| {
        ((f64::from(at) + 0.5) * f64::from(from) / f64::from(to)) as u32
    };
    let place = |x, y| (middle(x, image.width(), size.x), middle(y, image.height(), size.y));
    if let Some(light) = image.as_rgba32f() {
        return Rgba32FImage::from_par_fn(size.x, size.y, |x, y| light[place(x, y)]).into();
    }
    let mut sampled = DynamicImage::new(size.x, size.y, image.color());
    for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
        let (from_x, from_y) = place(x, y);
        sampled.put_pixel(x, y, image.get_pixel(from_x, from_y));
    }
    sampled
}

/// Resizes with a box filter, and returns the texels row by row. Each is the mean of the area that
/// it covers, so no light is lost or added.
pub fn averaged(from: UVec2, to: UVec2, read: impl Fn(u32, u32) -> Vec3 + Sync) -> Vec<Vec3> {
    let mean = |index: u32| {
        let columns = cover(index % to.x, from.x, to.x);
        let row = |y| columns.clone().map(|(x, share)| read(x, y) * share).sum::<Vec3>();
        cover(index / to.x, from.y, to.y).map(|(y, share)| row(y) * share).sum()
    };
    (0..to.element_product()).into_par_iter().with_min_len(1024).map(mean).collect()
}

/// The source texels that the resampled texel `index` covers, each with its weight.
fn cover(index: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, f32)> + Clone {
    let [index, from, to] = [index, from, to].map(u64::from);
    let (start, end) = (index * from, (index + 1) * from);
    (start / to..end.div_ceil(to)).map(move |old| {
        (old as u32, (end.min((old + 1) * to) - start.max(old * to)) as f32 / from as f32)
    })
}
