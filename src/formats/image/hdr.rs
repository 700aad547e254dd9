//! Radiance's RGBE files. The `image` crate reads the scanlines, but only one spelling of the header.

use std::io::{BufRead, Read};

use glam::vec2;
use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, Rgba32FImage};

use super::Encoding;
use super::Header;
use super::encoding::change_primaries;
use super::error::{DecodeError, Result, check_size};
use super::file::{Stored, Stream};
use super::primaries::{Primaries, srgb_from_absolute_xyz};
use super::samples::Sample;
use crate::text::{excerpt, tr};

const MAX_HEADER_BYTES: u64 = 1 << 20;
/// The axes of the resolution line, in the order of EXIF's orientations 1 to 8.
const SCAN_ORDERS: [[&str; 2]; 8] = [
    ["-Y", "+X"],
    ["-Y", "-X"],
    ["+Y", "-X"],
    ["+Y", "+X"],
    ["+X", "-Y"],
    ["-X", "-Y"],
    ["-X", "+Y"],
    ["+X", "+Y"],
];

struct Layout {
    /// The length of a scanline, and the number of scanlines.
    size: (u32, u32),
    orientation: Orientation,
    is_xyz: bool,
    primaries: Option<Primaries>,
}

pub fn header(bytes: &mut dyn Stream) -> Result<Header> {
    Ok(Header::new(Layout::read(bytes)?.size, ColorType::Rgba32F))
}

pub fn decode(bytes: &mut dyn Stream) -> Result<Stored> {
    let Layout { size: (width, height), orientation, is_xyz, primaries } = Layout::read(bytes)?;
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n");
    let mut light = Rgba32FImage::new(width, height);
    let samples: &mut [f32] = &mut light;
    let count = samples.len() / 4;
    // RGB goes into the front of the buffer and is spread out from the back, which saves a copy.
    HdrDecoder::new(header.as_bytes().chain(bytes))?
        .read_image(bytemuck::cast_slice_mut(&mut samples[..3 * count]))?;
    for pixel in (0..count).rev() {
        let [red, green, blue] =
            [0, 1, 2].map(|channel| f32::from_unit(samples[3 * pixel + channel]));
        samples[4 * pixel..][..4].copy_from_slice(&[red, green, blue, 1.0]);
    }
    if is_xyz {
        change_primaries(&mut light, srgb_from_absolute_xyz());
    }
    let mut pixels = DynamicImage::from(light);
    // The scan order is no metadata, so it counts in a model's images too.
    pixels.apply_orientation(orientation);
    let matrix = primaries.filter(|_| !is_xyz).and_then(Primaries::to_srgb);
    Ok(Stored {
        pixels,
        encoding: Encoding::of_matrix(matrix),
        orientation: Orientation::NoTransforms,
    })
}

impl Layout {
    fn read(bytes: &mut dyn Stream) -> Result<Self> {
        let damaged = || DecodeError::Damaged(tr!("it has no whole Radiance header"));
        let mut lines = bytes.take(MAX_HEADER_BYTES).split(b'\n');
        let mut next_line = || -> Result<String> {
            Ok(String::from_utf8_lossy(&lines.next().ok_or_else(damaged)??).trim().into())
        };
        let (mut is_xyz, mut primaries) = (false, None);
        loop {
            let line = next_line()?;
            match line.split_once('=').map(|(name, value)| (name, value.trim())) {
                Some(("FORMAT", "32-bit_rle_rgbe")) => is_xyz = false,
                Some(("FORMAT", "32-bit_rle_xyze")) => is_xyz = true,
                Some(("FORMAT", format)) => {
                    let detail = tr!("its format is {format}", format = excerpt(format));
                    return Err(DecodeError::Unsupported(detail));
                }
                Some(("PRIMARIES", numbers)) => primaries = parse_primaries(numbers),
                _ if line.is_empty() => break,
                _ => {}
            }
        }
        let (size, orientation) = parse_resolution(&next_line()?).ok_or_else(damaged)?;
        check_size(size)?;
        Ok(Self { size, orientation, is_xyz, primaries })
    }
}

fn parse_primaries(numbers: &str) -> Option<Primaries> {
    let mut numbers = numbers.split_whitespace().map(|word| word.parse().ok());
    let mut next = || Some(vec2(numbers.next()??, numbers.next()??));
    Some(Primaries([next()?, next()?, next()?, next()?]))
}

fn parse_resolution(line: &str) -> Option<((u32, u32), Orientation)> {
    let [major, scanlines, minor, length] = line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let order = SCAN_ORDERS.iter().position(|axes| *axes == [major, minor])?;
    Some((
        (length.parse().ok()?, scanlines.parse().ok()?),
        Orientation::from_exif(order as u8 + 1)?,
    ))
}
