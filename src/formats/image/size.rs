//! The memory that an image takes, from its header alone.

use glam::UVec2;
use image::ColorType;

use super::file::ImageFile;
use super::studio;
use crate::formats::builtin;
use crate::param::{ImageInterpretation, ImageSource};
use crate::problem::Result;

/// The size and the bytes per pixel of the image that [`super::decode`] will give.
#[derive(Clone, Copy)]
pub struct Header {
    /// The width and height as stored. Turning the image upright may swap the two.
    pub size: UVec2,
    /// The most bytes that a pixel takes, also after [`super::Encoding::convert`].
    pub pixel_bytes: u8,
}

impl Header {
    pub(super) fn new(size: (u32, u32), color: ColorType) -> Self {
        Self { size: size.into(), pixel_bytes: color.bytes_per_pixel() }
    }

    pub fn is_float(&self) -> bool {
        self.pixel_bytes == ColorType::Rgba32F.bytes_per_pixel()
    }
}

/// Reads an image's header, and decodes no pixel.
pub fn header(source: &ImageSource) -> Result<Header> {
    if *source == ImageSource::Builtin(builtin::STUDIO) {
        return Ok(Header::new(studio::SIZE.as_uvec2().into(), ColorType::Rgba32F));
    }
    let mut header = ImageFile::open(source)?.header().map_err(|error| error.problem(source))?;
    if matches!(source, ImageSource::OfModel(image) if image.interpretation == ImageInterpretation::Bump)
    {
        // A height map becomes an RGB normal map.
        header.pixel_bytes = header.pixel_bytes.max(3);
    }
    Ok(header)
}
