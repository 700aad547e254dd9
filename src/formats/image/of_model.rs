//! The images that a model names or holds.

use std::io::{BufReader, Cursor};

use glam::Vec3;
use image::{DynamicImage, GrayImage, ImageFormat, Luma, Rgb, RgbImage};

use super::{decode, texel};
use crate::formats::files;
use crate::param::{Content, ImageSource, ModelImage, Reading};
use crate::problem::Result;

/// From black to white, a height map rises by this share of its width.
const RELIEF: f32 = 0.01;

/// An EXIF orientation is ignored, since the UVs were laid out on the pixels as they are stored.
pub fn load(source: &ImageSource, own: &ModelImage) -> Result<DynamicImage> {
    let image = match &own.content {
        Content::File(path) => decode(
            source,
            BufReader::new(files::open_regular(path)?.0),
            ImageFormat::from_path(path).ok(),
        )?,
        Content::Embedded(bytes) => decode(source, Cursor::new(bytes), None)?,
        Content::Unusable(problem) => return Err(problem.clone()),
    };
    let mut texels = (0..image.height())
        .flat_map(|y| (0..image.width()).map(move |x| (x, y)))
        .map(|(x, y)| texel(&image, x, y, false));
    Ok(match own.reading {
        Reading::Bump if texels.all(|[red, _, blue, _]| (red - blue).abs() < 0.1) => {
            normals_of_heights(&image).into()
        }
        Reading::Opacity if texels.any(|own| own[3] < 1.0) => {
            GrayImage::from_par_fn(image.width(), image.height(), |x, y| {
                Luma([(texel(&image, x, y, false)[3] * 255.0).round() as u8])
            })
            .into()
        }
        _ => image,
    })
}

fn normals_of_heights(image: &DynamicImage) -> RgbImage {
    let (width, height) = (image.width(), image.height());
    let at = |x: u32, y: u32| {
        texel(image, x % width, y % height, false)[0] * RELIEF * width as f32 / 2.0
    };
    RgbImage::from_par_fn(width, height, |x, y| {
        // Rows run downward, and +Y is up.
        let normal = Vec3::new(
            at(x + width - 1, y) - at(x + 1, y),
            at(x, y + 1) - at(x, y + height - 1),
            1.0,
        );
        Rgb(normal.normalize().to_array().map(|own| (127.5 + 127.5 * own).round() as u8))
    })
}
