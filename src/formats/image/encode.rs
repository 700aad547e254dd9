//! Pictures as PNG: for files, and as URLs for the window.

use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::webp::WebPEncoder;
use image::{DynamicImage, Rgba, Rgba32FImage};

use super::texel;
use crate::formats::files::has_extension;

pub fn write_png(picture: &DynamicImage, out: &mut dyn Write) -> io::Result<()> {
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive);
    picture.write_with_encoder(encoder).map_err(io::Error::other)
}

/// The file format of a saved picture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StillFormat {
    Png,
    Jpeg,
    /// Lossless WebP.
    WebP,
}

impl StillFormat {
    pub fn of(path: &Path) -> Option<Self> {
        let all =
            [("png", Self::Png), ("jpg", Self::Jpeg), ("jpeg", Self::Jpeg), ("webp", Self::WebP)];
        all.into_iter()
            .find(|(extension, _)| has_extension(path, extension))
            .map(|(_, format)| format)
    }

    pub fn write(self, picture: &DynamicImage, out: &mut dyn Write) -> io::Result<()> {
        const JPEG_QUALITY: u8 = 92;
        match self {
            Self::Png => return write_png(picture, out),
            Self::Jpeg => {
                picture.write_with_encoder(JpegEncoder::new_with_quality(out, JPEG_QUALITY))
            }
            Self::WebP => picture.write_with_encoder(WebPEncoder::new_lossless(out)),
        }
        .map_err(io::Error::other)
    }
}

pub fn png_url(image: &DynamicImage) -> String {
    let mut png = Vec::new();
    write_png(image, &mut png).expect("a PNG of 8 bits can always be written to memory");
    format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))
}

pub fn thumbnail_url(image: &DynamicImage) -> String {
    const SIDE: u32 = 64;
    // Reading a grid of texels costs the same for every size of image. Halving then smooths it.
    let place =
        |at: u32, length: u32| (u64::from(at) * u64::from(length) / u64::from(2 * SIDE)) as u32;
    let grid = Rgba32FImage::from_fn(2 * SIDE, 2 * SIDE, |x, y| {
        Rgba(texel(image, place(x, image.width()), place(y, image.height()), true))
    });
    png_url(&DynamicImage::from(DynamicImage::from(grid).into_rgb8()).thumbnail(SIDE, SIDE))
}
