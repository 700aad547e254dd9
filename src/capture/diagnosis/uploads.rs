//! Pixels that were uploaded with another layout than they have.
//!
//! An image is smooth: a pixel is much like the one beside it and the one above it. So the true layout
//! is the one in which the bytes that are a pixel apart, and those that are a row apart, differ least.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use image::RgbaImage;

use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::frame::{Upload, constant_name};
use crate::text::tr;

/// The most bytes that are compared for one distance.
const SAMPLE: usize = 60_000;
/// A layout is kept if its bytes differ by no more than this on average.
const MIN_ROUGHNESS: f64 = 1.0;
const MIN_SIDE: usize = 24;
const FORMATS: [&str; 4] = ["GL_RED", "GL_RG", "GL_RGB", "GL_RGBA"];

/// How the bytes of an image are arranged.
#[derive(Clone, Copy, PartialEq)]
struct Layout {
    channels: usize,
    width: usize,
    height: usize,
    row_bytes: usize,
}

/// A mistake with its words, and the image as it was meant.
struct Misreading {
    code: &'static str,
    cause: String,
    advice: String,
    image: Arc<RgbaImage>,
}

pub fn check(investigation: &mut Investigation) {
    let mut known = HashMap::<u64, Option<Rc<Misreading>>>::default();
    investigation.each_draw(|_, _, draw| {
        let uses = draw.textures.iter().enumerate().filter(|(_, used)| used.replacement.is_none());
        Vec::from_iter(uses.filter_map(|(at, used)| {
            let upload = used.texture.whole_upload()?;
            let misreading = known
                .entry(upload.origin.number)
                .or_insert_with(|| misreading(upload).map(Rc::new))
                .clone()?;
            let suspicion = Suspicion::new(
                misreading.code,
                misreading.cause.clone(),
                misreading.advice.clone(),
            )
            .at(&upload.origin);
            Some(suspicion.cured(draw, move |draw| {
                draw.textures[at].replacement = Some(misreading.image.clone())
            }))
        }))
    });
}

/// The mean difference of bytes that lie a distance apart, within the first `length` bytes.
fn difference(bytes: &[u8], distance: usize, length: usize) -> f64 {
    let count = length.min(bytes.len()).saturating_sub(distance);
    // The step shares no factor with a pixel's size, so that every channel is sampled.
    let places = (0..count).step_by(count / SAMPLE / 12 * 12 + 1);
    places.clone().map(|at| f64::from(bytes[at].abs_diff(bytes[at + distance]))).sum::<f64>()
        / places.count() as f64
}

impl Layout {
    fn roughness(self, bytes: &[u8], length: usize) -> f64 {
        difference(bytes, self.channels, length) + difference(bytes, self.row_bytes, length)
    }

    /// The image, with grey where the recorded bytes end.
    fn image(self, bytes: &[u8]) -> RgbaImage {
        RgbaImage::from_fn(self.width as u32, self.height as u32, |x, y| {
            let start = y as usize * self.row_bytes + x as usize * self.channels;
            match bytes.get(start..start + self.channels) {
                Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
                Some(&[red, green, blue]) => [red, green, blue, 255],
                Some(&[grey, ..]) => [grey, grey, grey, 255],
                _ => [128, 128, 128, 255],
            }
            .into()
        })
    }
}

/// The image of an upload of one byte for each pixel.
pub fn grey_image(upload: &Upload) -> Option<RgbaImage> {
    let [width, height] = ["width", "height"].map(|name| upload.number(name) as usize);
    let row_bytes = width.next_multiple_of(upload.alignment);
    Some(Layout { channels: 1, width, height, row_bytes }.image(upload.pixels()?))
}

fn misreading(upload: &Upload) -> Option<Misreading> {
    let bytes = upload.pixels().filter(|_| {
        !upload.has_row_length
            && upload.error.is_none()
            && upload.origin.name().ends_with("Image2D")
    })?;
    let channels = match upload.number("format") {
        glow::RED | glow::ALPHA | glow::LUMINANCE => 1,
        glow::RGB | glow::BGR => 3,
        glow::RGBA | glow::BGRA => 4,
        _ => return None,
    };
    let [width, height] = ["width", "height"].map(|name| upload.number(name) as usize);
    let given = Layout {
        channels,
        width,
        height,
        row_bytes: (width * channels).next_multiple_of(upload.alignment),
    };
    let tight = |channels: usize, width: usize, height: usize| Layout {
        channels,
        width,
        height,
        row_bytes: width * channels,
    };
    if width.min(height) < 4 {
        return None;
    } else if upload.number("type") != glow::UNSIGNED_BYTE {
        return wrong_type(upload, bytes, tight(channels, width, height));
    } else if let Some(found) = alpha_first(bytes, given).or_else(|| floats_as_bytes(bytes, given))
    {
        return Some(found);
    }
    let others = [3, 4, 1]
        .map(|channels| tight(channels, width, height))
        .into_iter()
        .chain([tight(channels, height, width)]);
    let gains = others.filter(|layout| *layout != given).map(|layout| {
        // Past the end of a smaller image there is only what happened to lie in memory.
        let length = layout.row_bytes * layout.height;
        let (before, after) = (given.roughness(bytes, length), layout.roughness(bytes, length));
        let rows = [given, layout].map(|layout| difference(bytes, layout.row_bytes, length));
        (
            layout,
            if before > MIN_ROUGHNESS && rows[1] < 0.8 * rows[0] { after / before } else { 1.0 },
        )
    });
    let opaque = (channels == 3 && is_opaque_rgba(bytes)).then(|| (tight(4, width, height), 0.0));
    let (layout, ratio) = opaque.or_else(|| gains.min_by(|a, b| a.1.total_cmp(&b.1)))?;
    let is_alignment = (layout.channels, layout.width) == (channels, width);
    // A small table or a fine pattern is no picture, and repeats at many distances.
    let is_pattern =
        width.min(height) < MIN_SIDE || difference(bytes, 2 * channels, bytes.len()) == 0.0;
    let is_clear = if is_alignment { ratio <= 0.9 } else { ratio <= 0.6 && !is_pattern };
    if !is_clear {
        return None;
    }
    let is_reversed = [glow::BGR, glow::BGRA].contains(&upload.number("format"));
    let [format, true_format] =
        [given, layout].map(|layout| match (layout.channels, is_reversed) {
            (3, true) => "GL_BGR",
            (4, true) => "GL_BGRA",
            (channels, _) => FORMATS[channels - 1],
        });
    let (code, cause, advice) = if is_alignment {
        (
            "texture-alignment",
            tr!(
                "The image's rows are {row} bytes long, but OpenGL takes them to be padded to {padded}, so the texture is sheared.",
                row = layout.row_bytes,
                padded = given.row_bytes
            ),
            tr!("Call glPixelStorei(GL_UNPACK_ALIGNMENT, 1) before glTexImage2D."),
        )
    } else if layout.channels == channels {
        (
            "texture-format",
            tr!(
                "The image is uploaded as {width} × {height}, but its rows have {height} pixels.",
                width = width,
                height = height
            ),
            tr!("Swap the width and the height in glTexImage2D."),
        )
    } else {
        (
            "texture-format",
            tr!(
                "The image of {width} × {height} is uploaded as {format}, but its pixels have {channels} bytes each.",
                width = width,
                height = height,
                format = format,
                channels = layout.channels
            ),
            match is_reversed && layout.channels > 2 {
                true => tr!(
                    "Pass {format} as the format of the pixels in glTexImage2D, or {other} if red comes first.",
                    format = true_format,
                    other = FORMATS[layout.channels - 1]
                ),
                false => tr!(
                    "Pass {format} as the format of the pixels in glTexImage2D.",
                    format = true_format
                ),
            },
        )
    };
    let mut image = layout.image(bytes);
    image.pixels_mut().filter(|_| is_reversed).for_each(|pixel| pixel.0.swap(0, 2));
    Some(Misreading { code, cause, advice, image: image.into() })
}

/// Whether every fourth byte is 255, and many of the others are not.
fn is_opaque_rgba(bytes: &[u8]) -> bool {
    let pixels = bytes.as_chunks::<4>().0;
    pixels.iter().all(|pixel| pixel[3] == 255)
        && 8 * pixels.iter().filter(|pixel| **pixel != [255; 4]).count() > pixels.len()
}

/// Bytes that are given as a wider or a signed type.
fn wrong_type(upload: &Upload, bytes: &[u8], as_bytes: Layout) -> Option<Misreading> {
    let length = as_bytes.row_bytes * as_bytes.height;
    let is_wrong = match upload.number("type") {
        glow::FLOAT => {
            let floats =
                bytes.chunks_exact(4).take(length / 4).map(bytemuck::pod_read_unaligned::<f32>);
            4 * floats
                .filter(|value| *value != 0.0 && !(1e-12..1e12).contains(&value.abs()))
                .count()
                > length / 4
        }
        glow::BYTE => {
            8 * bytes.iter().filter(|byte| **byte > 127).count() > length
                && upload.number("internalformat") < glow::R8_SNORM
        }
        _ => false,
    };
    is_wrong.then(|| Misreading {
        code: "texture-format",
        cause: tr!(
            "The pixels are uploaded as {given}, but they are unsigned bytes.",
            given = constant_name(upload.number("type"))
        ),
        advice: tr!("Pass GL_UNSIGNED_BYTE as the type of the pixels in glTexImage2D."),
        image: as_bytes.image(bytes).into(),
    })
}

/// An opaque picture whose pixels start with their alpha: the first byte is always 255, and the others vary.
fn alpha_first(bytes: &[u8], layout: Layout) -> Option<Misreading> {
    let pixels = || bytes.chunks_exact(4);
    let varies =
        |channel: usize| pixels().map(|pixel| pixel[channel]).collect::<HashSet<_>>().len() > 32;
    let is_wrong = layout.channels == 4
        && layout.width.min(layout.height) >= MIN_SIDE
        && pixels().all(|pixel| pixel[0] == 255)
        && (1..4).all(varies);
    is_wrong.then(|| {
        let mut image = layout.image(bytes);
        image.pixels_mut().for_each(|pixel| pixel.0.rotate_left(1));
        Misreading {
            code: "texture-format",
            cause: tr!("The first byte of every pixel is 255, so the pixels are ARGB, and alpha is taken for a colour."),
            advice: tr!("Have the image loader give RGBA."),
            image: image.into(),
        }
    })
}

/// Floats from 0 to 1 that are given as bytes. Only the first quarter of them is recorded.
fn floats_as_bytes(bytes: &[u8], layout: Layout) -> Option<Misreading> {
    let floats = || bytes.chunks_exact(4).map(bytemuck::pod_read_unaligned::<f32>);
    let is_wrong = layout.width.min(layout.height) >= MIN_SIDE
        && floats().all(|value| value == 0.0 || (1e-3..=1.0).contains(&value))
        && floats().map(|value| value.to_bits() >> 24).collect::<HashSet<_>>().len() > 2;
    is_wrong.then(|| {
        let converted = Vec::from_iter(floats().map(|value| (255.0 * value).round() as u8));
        Misreading {
            code: "texture-format",
            cause: tr!("The pixels are uploaded as GL_UNSIGNED_BYTE, but they are floats."),
            advice: tr!("Pass GL_FLOAT as the type of the pixels."),
            image: layout.image(&converted).into(),
        }
    })
}
