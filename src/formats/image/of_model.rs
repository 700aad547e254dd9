//! The images that a model names or holds.

use glam::Vec3;
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};

use super::{Encoding, texel};
use crate::param::ImageInterpretation;

/// The height of white above black in a height map, as a fraction of its width.
const RELIEF: f32 = 0.01;

/// Converts a decoded image as the model's format says to read it.
pub fn interpret(
    interpretation: ImageInterpretation,
    image: DynamicImage,
    encoding: Encoding,
) -> (DynamicImage, Encoding) {
    let mut texels = (0..image.height())
        .flat_map(|y| (0..image.width()).map(move |x| (x, y)))
        .map(|(x, y)| texel(&image, x, y, false));
    match interpretation {
        ImageInterpretation::Bump if texels.all(|[red, _, blue, _]| (red - blue).abs() < 0.1) => {
            (normals_of_heights(&image).into(), Encoding::default())
        }
        ImageInterpretation::Opacity if texels.any(|[.., alpha]| alpha < 1.0) => {
            let alpha = GrayImage::from_par_fn(image.width(), image.height(), |x, y| {
                Luma([(texel(&image, x, y, false)[3] * 255.0).round() as u8])
            });
            (alpha.into(), Encoding::default())
        }
        ImageInterpretation::WithoutProfile => (image, encoding.as_srgb()),
        _ => (image, encoding),
    }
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
        Rgb(normal.normalize().to_array().map(|axis| (127.5 + 127.5 * axis).round() as u8))
    })
}
