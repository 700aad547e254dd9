//! The memory that an image takes, from its header alone.

use std::io::{BufRead, BufReader, Cursor, Seek};

use image::{ColorType, ImageDecoder, ImageFormat, ImageReader};

use super::{check_size, studio, undecodable};
use crate::formats::{builtin, files};
use crate::param::{Content, ImageSource, Reading};
use crate::problem::Result;

/// The most bytes that the result of [`super::load`] holds. No pixel is decoded.
pub fn decoded_bytes(source: &ImageSource) -> Result<u64> {
    let of_file = |path: &std::path::Path| {
        let bytes = BufReader::new(files::open_regular(path)?.0);
        from_header(source, bytes, ImageFormat::from_path(path).ok())
    };
    match source {
        ImageSource::Builtin(builtin::STUDIO) => Ok(16 * studio::SIZE.element_product() as u64),
        ImageSource::Builtin(name) => {
            from_header(source, Cursor::new(builtin::find(builtin::IMAGES, name)?.1), None)
        }
        ImageSource::File(path) => of_file(path),
        ImageSource::OfModel(image) => match &image.content {
            Content::File(path) => of_file(path),
            Content::Embedded(bytes) => from_header(source, Cursor::new(bytes), None),
            Content::Unusable(problem) => Err(problem.clone()),
        },
    }
}

fn from_header(
    source: &ImageSource,
    bytes: impl BufRead + Seek,
    named: Option<ImageFormat>,
) -> Result<u64> {
    let mut reader = ImageReader::new(bytes);
    if let Some(format) = named {
        reader.set_format(format);
    }
    let reader = reader.with_guessed_format().map_err(|error| undecodable(source, &error))?;
    let (size, pixel_bytes) = if reader.format() == Some(ImageFormat::OpenExr) {
        let header = ::exr::meta::MetaData::read_from_buffered(reader.into_inner(), false)
            .map_err(|error| undecodable(source, &error))?;
        let size = header.headers[0].shared_attributes.display_window.size;
        ((size.0 as u32, size.1 as u32), 16)
    } else {
        let is_hdr = reader.format() == Some(ImageFormat::Hdr);
        let decoder = reader.into_decoder().map_err(|error| undecodable(source, &error))?;
        let pixel_bytes = match decoder.color_type() {
            _ if is_hdr => 16,
            kept @ (ColorType::L8 | ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8) => {
                kept.bytes_per_pixel()
            }
            _ => 8,
        };
        (decoder.dimensions(), pixel_bytes)
    };
    check_size(source, size)?;
    // A height map becomes an RGB normal map.
    let is_bump = matches!(source, ImageSource::OfModel(image) if image.reading == Reading::Bump);
    Ok(u64::from(size.0) * u64::from(size.1) * u64::from(pixel_bytes.max(3 * u8::from(is_bump))))
}
