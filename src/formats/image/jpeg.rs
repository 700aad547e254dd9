//! JPEG: what the `image` crate's decoder does not check, and CMYK with an ICC profile.

use std::io;

use image::metadata::Orientation;
use image::{ColorType, ImageFormat, RgbImage};
use rayon::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::Header;
use super::cmyk::Inks;
use super::error::{DecodeError, Result, check_size};
use super::file::{Stored, Stream};
use super::{Encoding, raster};
use crate::text::tr;

const START_OF_IMAGE: u8 = 0xd8;
const END_OF_IMAGE: u8 = 0xd9;
const PROGRESSIVE_HUFFMAN: u8 = 0xc2;

/// A start-of-frame segment.
struct Frame {
    /// The segment's marker, which names the coding process.
    marker: u8,
    bits: u8,
    size: (u32, u32),
    components: u8,
}

pub fn header(bytes: &mut dyn Stream) -> Result<Header> {
    let frame = first_frame(bytes)?;
    let color = if frame.components == 1 { ColorType::L8 } else { ColorType::Rgb8 };
    Ok(Header::new(frame.size, color))
}

pub fn decode(bytes: &mut dyn Stream) -> Result<Stored> {
    let frame = first_frame(bytes)?;
    // The decoder fills what a cut-off file lacks with grey, and says nothing.
    while next_frame(bytes).map_err(|_| cut_off())?.is_some() {}
    bytes.rewind()?;
    if frame.components != 4 {
        return raster::decode(bytes, ImageFormat::Jpeg);
    }
    decode_cmyk(bytes, frame.size).map_err(|error| DecodeError::Damaged(error.to_string()))
}

fn cut_off() -> DecodeError {
    DecodeError::Damaged(tr!("it is cut off, or not a JPEG file"))
}

fn first_frame(bytes: &mut dyn Stream) -> Result<Frame> {
    let is_signed = bytes.fill_buf()?.starts_with(&[0xff, START_OF_IMAGE]);
    let frame = next_frame(bytes).ok().flatten().filter(|_| is_signed).ok_or_else(cut_off)?;
    if frame.marker > PROGRESSIVE_HUFFMAN || frame.bits != 8 {
        return Err(DecodeError::Unsupported(tr!(
            "it is a lossless, hierarchical, arithmetic-coded or 12-bit JPEG file"
        )));
    }
    check_size(frame.size)?;
    Ok(frame)
}

/// Reads on to the next start of a frame, or else to the end of the image.
fn next_frame(bytes: &mut dyn Stream) -> io::Result<Option<Frame>> {
    let mut marker = [0];
    while marker[0] != END_OF_IMAGE {
        if marker[0] != 0xff {
            bytes.skip_until(0xff)?;
        }
        bytes.read_exact(&mut marker)?;
        if matches!(marker[0], 0x00 | 0x01 | 0xd0..=START_OF_IMAGE | END_OF_IMAGE | 0xff) {
            continue;
        }
        let mut length = [0; 2];
        bytes.read_exact(&mut length)?;
        // Reading a whole segment also passes the markers of a thumbnail inside it.
        let mut segment = vec![0; u16::from_be_bytes(length).saturating_sub(2).into()];
        bytes.read_exact(&mut segment)?;
        let is_frame = matches!(marker[0], 0xc0..=0xcf) && !matches!(marker[0], 0xc4 | 0xc8 | 0xcc);
        if is_frame && let [bits, h1, h0, w1, w0, components, ..] = segment[..] {
            let size = (u16::from_be_bytes([w1, w0]).into(), u16::from_be_bytes([h1, h0]).into());
            return Ok(Some(Frame { marker: marker[0], bits, size, components }));
        }
    }
    Ok(None)
}

fn decode_cmyk(
    bytes: &mut dyn Stream,
    (width, height): (u32, u32),
) -> std::result::Result<Stored, DecodeErrors> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::CMYK);
    let mut decoder = JpegDecoder::new_with_options(bytes, options);
    let mut samples = decoder.decode()?;
    let inks = Inks::new(decoder.icc_profile().as_deref());
    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    samples.par_chunks_mut(4 * 1024).for_each(|run| {
        let run = run.as_chunks_mut::<4>().0;
        // A JPEG file has 255 for no ink.
        let mut colors: Vec<_> =
            run.iter().map(|pixel| pixel.map(|ink| 1.0 - f32::from(ink) / 255.0)).collect();
        inks.to_srgb(&mut colors);
        for (pixel, color) in run.iter_mut().zip(colors) {
            *pixel = color.map(|channel| (channel * 255.0 + 0.5) as u8);
        }
    });
    let count = samples.len() / 4;
    for pixel in 0..count {
        samples.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    samples.truncate(3 * count);
    samples.shrink_to_fit();
    let pixels = RgbImage::from_raw(width, height, samples).ok_or(DecodeErrors::ExhaustedData)?;
    Ok(Stored {
        pixels: pixels.into(),
        encoding: Encoding::default(),
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
    })
}
