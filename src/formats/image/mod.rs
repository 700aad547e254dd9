//! Decoding textures.

mod encode;
mod exr;
mod jpeg;
mod of_model;
mod resample;
mod size;
mod studio;

use std::f32::consts::{PI, TAU};
use std::io::{BufRead, BufReader, Cursor, Seek};

use glam::{DVec3, Vec2, Vec3};
use image::{
    ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgba,
    Rgba32FImage, RgbaImage,
};

pub use encode::{png_url, thumbnail_url, write_png};
pub use resample::{averaged, point_sampled, shrunk};
pub use size::decoded_bytes;

use super::{builtin, files};
use crate::color::ColorSpace;
use crate::param::ImageSource;
use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

const MAX_PIXELS: u64 = 16_384 * 16_384;
/// Far above any sun, and low enough that sums of it stay finite.
const MAX_LIGHT: f32 = 1e12;

/// Decodes an image and turns it upright by its EXIF orientation. The first row is the top.
///
/// The result has 8 bits a channel, or is RGBA: of floats if the file holds linear light, or else of 16 bits.
pub fn load(source: &ImageSource) -> Result<DynamicImage> {
    match source {
        ImageSource::Builtin(builtin::STUDIO) => Ok(studio::panorama().into()),
        ImageSource::Builtin(name) => {
            decode(source, Cursor::new(builtin::find(builtin::IMAGES, name)?.1), None)
        }
        ImageSource::File(path) => {
            let (file, _) = files::open_regular(path)?;
            decode(source, BufReader::new(file), ImageFormat::from_path(path).ok())
        }
        ImageSource::OfModel(own) => of_model::load(source, own),
    }
}

/// `named` is the format that the file's name claims. The content wins where it has a signature.
fn decode(
    source: &ImageSource,
    bytes: impl BufRead + Seek,
    named: Option<ImageFormat>,
) -> Result<DynamicImage> {
    let broken = |error: ImageError| undecodable(source, &error);
    let mut reader = ImageReader::new(bytes);
    if let Some(format) = named {
        reader.set_format(format);
    }
    let mut reader = reader.with_guessed_format().map_err(|error| broken(error.into()))?;
    let format = reader.format();
    if format == Some(ImageFormat::OpenExr) {
        return exr::decode(source, reader.into_inner()).map(finite);
    }
    if format == Some(ImageFormat::Jpeg) {
        let mut bytes = reader.into_inner();
        jpeg::check_is_whole(&mut bytes).map_err(|error| broken(error.into()))?;
        reader = ImageReader::with_format(bytes, ImageFormat::Jpeg);
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);

    let mut decoder = reader.into_decoder().map_err(broken)?;
    check_size(source, decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(broken)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    if !source.is_of_model() {
        image.apply_orientation(orientation);
    }
    Ok(match image.color() {
        _ if format == Some(ImageFormat::Hdr) => finite(image.into_rgba32f()),
        ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => image,
        _ => image.into_rgba16().into(),
    })
}

/// One infinite texel would spoil all that it is averaged with.
fn finite(mut image: Rgba32FImage) -> DynamicImage {
    for number in image.iter_mut() {
        *number = if number.is_nan() { 0.0 } else { number.clamp(0.0, MAX_LIGHT) };
    }
    image.into()
}

/// A texel from 0 to 1 as the file has it, with linear light made ready for a screen if `is_color`.
pub fn texel(image: &DynamicImage, x: u32, y: u32, is_color: bool) -> [f32; 4] {
    match image {
        DynamicImage::ImageRgba32F(own) if is_color => {
            let [red, green, blue, alpha] = own[(x, y)].0;
            let linear = DVec3::new(red.into(), green.into(), blue.into());
            ColorSpace::Srgb.encode(linear.min(DVec3::ONE)).as_vec3().extend(alpha).into()
        }
        DynamicImage::ImageRgba32F(own) => own[(x, y)].0,
        DynamicImage::ImageRgba16(own) => own[(x, y)].0.map(|own| f32::from(own) / 65_535.0),
        _ => image::GenericImageView::get_pixel(image, x, y).0.map(|own| f32::from(own) / 255.0),
    }
}

fn check_size(source: &ImageSource, (width, height): (u32, u32)) -> Result<()> {
    let found = u64::from(width) * u64::from(height);
    if (1..=MAX_PIXELS).contains(&found) {
        return Ok(());
    }
    Err(Problem::new(
        tr!(
            "`{image}` has {found} pixels ({width} × {height}), and the limit is {limit}.",
            image = source,
            found = grouped(found),
            width = width,
            height = height,
            limit = grouped(MAX_PIXELS)
        ),
        tr!("Resize it in an image editor."),
    ))
}

fn undecodable(source: &ImageSource, error: &dyn std::error::Error) -> Problem {
    let error = error.to_string();
    let error = error.trim_end().trim_end_matches('.');
    Problem::new(
        tr!("`{image}` cannot be read as an image: {error}.", image = source, error = error),
        tr!("Use an undamaged PNG, JPEG, WebP, BMP, TGA, TIFF, HDR or EXR file."),
    )
}

/// Where a place in an equirectangular image lies. Places run from 0 to 1, from the top left.
pub fn panorama_direction(place: Vec2) -> Vec3 {
    let (right, ahead) = ((place.x - 0.5) * TAU).sin_cos();
    let (level, up) = (place.y * PI).sin_cos();
    Vec3::new(level * right, up, -level * ahead)
}

pub fn has_image_extension(path: &std::path::Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled())
}

/// `*.png *.PNG …`, for every format that is read.
pub fn name_patterns() -> String {
    let formats = ImageFormat::all().filter(ImageFormat::reading_enabled);
    super::files::name_patterns(formats.flat_map(ImageFormat::extensions_str).copied())
}

/// Stands in for an image that cannot be loaded.
pub fn placeholder() -> RgbaImage {
    RgbaImage::from_fn(128, 128, |x, y| match (x / 16 + y / 16) % 2 {
        0 => Rgba([255, 0, 255, 255]),
        _ => Rgba([40, 40, 40, 255]),
    })
}
