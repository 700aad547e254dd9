//! Opens an image's bytes, tells their format, and hands them to that format's decoder.

use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};

use super::error::{self, DecodeError};
use super::{Encoding, Header, exr, hdr, jpeg, ktx2, raster, tiff};
use crate::formats::{builtin, files};
use crate::param::{ImageContent, ImageSource};
use crate::problem::Result;
use crate::text::tr;

/// Formats that the `image` crate does not recognise: the place of the signature, and its bytes.
const FOREIGN_FORMATS: [(&str, usize, &[u8]); 8] = [
    ("Photoshop", 0, b"8BPS"),
    ("HEIF", 4, b"ftyphei"),
    ("HEIF", 4, b"ftypmif1"),
    ("JPEG XL", 0, b"\xff\x0a"),
    ("JPEG XL", 4, b"JXL "),
    ("JPEG 2000", 4, b"jP  "),
    ("KTX 1", 0, b"\xabKTX"),
    ("SVG", 0, b"<svg"),
];

/// A buffered, seekable source of an image's bytes.
pub trait Stream: BufRead + Seek {}

impl<T: BufRead + Seek> Stream for T {}

/// An image's undecoded bytes, from which its format is told.
pub struct ImageFile<'a> {
    bytes: Box<dyn Stream + 'a>,
    /// The format that the file's name claims.
    named: Option<ImageFormat>,
}

/// What a decoder gives: the pixels as the file stores them, with their encoding and orientation.
pub struct Stored {
    pub pixels: DynamicImage,
    pub encoding: Encoding,
    /// How the file's metadata ask for `pixels` to be turned.
    pub orientation: Orientation,
}

impl<'a> ImageFile<'a> {
    pub fn open(source: &'a ImageSource) -> Result<Self> {
        let in_memory = |bytes: &'a [u8]| Self { bytes: Box::new(Cursor::new(bytes)), named: None };
        let on_disk = |path: &Path| {
            let bytes = Box::new(BufReader::new(files::open_regular(path)?.0));
            Ok(Self { bytes, named: ImageFormat::from_path(path).ok() })
        };
        match source {
            ImageSource::Builtin(name) => Ok(in_memory(builtin::find(builtin::IMAGES, name)?.1)),
            ImageSource::File(path) => on_disk(path),
            ImageSource::OfModel(image) => match &image.content {
                ImageContent::File(path) => on_disk(path),
                // A TGA file has no signature.
                ImageContent::Embedded(bytes) => {
                    Ok(Self { named: ImageFormat::from_path(&image.name).ok(), ..in_memory(bytes) })
                }
                ImageContent::Unusable(problem) => Err(problem.clone()),
            },
        }
    }

    pub fn header(mut self) -> error::Result<Header> {
        if self.is_ktx2()? {
            return ktx2::header(&mut *self.bytes);
        }
        match self.format()? {
            ImageFormat::OpenExr => exr::header(&mut *self.bytes),
            ImageFormat::Hdr => hdr::header(&mut *self.bytes),
            ImageFormat::Tiff => tiff::header(&mut *self.bytes),
            ImageFormat::Jpeg => jpeg::header(&mut *self.bytes),
            format => raster::header(&mut *self.bytes, format),
        }
    }

    pub fn decode(mut self) -> error::Result<Stored> {
        if self.is_ktx2()? {
            return ktx2::decode(&mut *self.bytes);
        }
        match self.format()? {
            ImageFormat::OpenExr => exr::decode(&mut *self.bytes),
            ImageFormat::Hdr => hdr::decode(&mut *self.bytes),
            ImageFormat::Tiff => tiff::decode(&mut *self.bytes),
            ImageFormat::Jpeg => jpeg::decode(&mut *self.bytes),
            format => raster::decode(&mut *self.bytes, format),
        }
    }

    fn is_ktx2(&mut self) -> error::Result<bool> {
        Ok(self.bytes.fill_buf()?.starts_with(ktx2::SIGNATURE))
    }

    /// The image's format. A signature wins over the file's name.
    fn format(&mut self) -> error::Result<ImageFormat> {
        let start = self.bytes.fill_buf()?;
        let unsupported = |format: &str| {
            Err(DecodeError::Unsupported(tr!("its format is {format}", format = format)))
        };
        let is_signed = |(_, at, signature): &&(&str, usize, &[u8])| {
            start.get(*at..).is_some_and(|rest| rest.starts_with(signature))
        };
        if let Some((format, ..)) = FOREIGN_FORMATS.iter().find(is_signed) {
            return unsupported(format);
        }
        let signed = match start {
            // The name of the program that wrote the file follows, such as RADIANCE or RGBE.
            [b'#', b'?', ..] => Some(ImageFormat::Hdr),
            // BigTIFF.
            [b'I', b'I', 43, 0, ..] | [b'M', b'M', 0, 43, ..] => Some(ImageFormat::Tiff),
            _ => image::guess_format(start).ok(),
        };
        match signed.or(self.named) {
            Some(format) if format.reading_enabled() => Ok(format),
            Some(format) => unsupported(&format!("{format:?}").to_uppercase()),
            None => Err(DecodeError::Damaged(tr!("its format is not known"))),
        }
    }
}
