//! PNG, JPEG, WebP, BMP and TGA through the `image` crate, and the metadata that it passes over.

use std::io::{self, Read, SeekFrom};

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::Header;
use super::error::{Result, check_size};
use super::file::{Stored, Stream};
use super::{Encoding, MAX_PIXELS, alpha};

pub fn header(bytes: &mut dyn Stream, format: ImageFormat) -> Result<Header> {
    let decoder = decoder(bytes, format)?;
    let color = match decoder.color_type() {
        ColorType::La16 => ColorType::Rgba16,
        color => color,
    };
    Ok(Header::new(decoder.dimensions(), color))
}

pub fn decode(bytes: &mut dyn Stream, format: ImageFormat) -> Result<Stored> {
    let is_premultiplied =
        format == ImageFormat::Tga && is_premultiplied_tga(bytes).unwrap_or(false);
    let bmp_profile = (format == ImageFormat::Bmp).then(|| bmp_profile(bytes).ok()).flatten();
    bytes.rewind()?;
    let mut decoder = decoder(bytes, format)?;
    let profile = bmp_profile.or_else(|| decoder.icc_profile().ok()?);
    let encoding = Encoding::of_profile(profile.as_deref(), !decoder.color_type().has_color());
    let orientation = decoder.orientation()?;
    let mut pixels = DynamicImage::from_decoder(decoder)?;
    if pixels.color() == ColorType::La16 {
        pixels = pixels.into_rgba16().into();
    }
    if is_premultiplied {
        alpha::unpremultiply(&mut pixels);
    }
    Ok(Stored { pixels, encoding, orientation })
}

fn decoder(bytes: &mut dyn Stream, format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(bytes, format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    check_size(decoder.dimensions())?;
    Ok(decoder)
}

fn read_at<const N: usize>(bytes: &mut dyn Stream, place: SeekFrom) -> io::Result<[u8; N]> {
    let mut read = [0; N];
    bytes.seek(place)?;
    bytes.read_exact(&mut read)?;
    Ok(read)
}

fn number_at(bytes: &mut dyn Stream, place: SeekFrom) -> io::Result<u64> {
    Ok(u32::from_le_bytes(read_at(bytes, place)?).into())
}

/// The ICC profile that a `BITMAPV5HEADER` embeds.
fn bmp_profile(bytes: &mut dyn Stream) -> io::Result<Vec<u8>> {
    const HEADER_START: u64 = 14;
    const V5_HEADER_SIZE: u64 = 124;
    let mut field = |at: u64| number_at(bytes, SeekFrom::Start(HEADER_START + at));
    if field(0)? < V5_HEADER_SIZE || field(56)? != u64::from(u32::from_be_bytes(*b"MBED")) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let (start, length) = (field(112)?, field(116)?);
    bytes.seek(SeekFrom::Start(HEADER_START + start))?;
    let mut profile = Vec::new();
    bytes.take(length).read_to_end(&mut profile)?;
    Ok(profile)
}

/// The footer of TGA 2.0 points to an extension area, whose last byte says what the alpha is.
fn is_premultiplied_tga(bytes: &mut dyn Stream) -> io::Result<bool> {
    const ATTRIBUTES_TYPE: u64 = 494;
    const PREMULTIPLIED: u8 = 4;
    let extension = number_at(bytes, SeekFrom::End(-26))?;
    Ok(extension != 0
        && read_at(bytes, SeekFrom::End(-18))? == *b"TRUEVISION-XFILE"
        && read_at(bytes, SeekFrom::Start(extension + ATTRIBUTES_TYPE))? == [PREMULTIPLIED])
}
