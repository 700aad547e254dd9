//! OpenEXR. The `image` crate reads only channels named R, G and B, and so neither layers nor grey.

use std::collections::BTreeMap;

use exr::block::UncompressedBlock;
use exr::meta::attribute::{IntegerBounds, SampleType};
use exr::meta::header::Header as Part;
use glam::vec2;
use half::f16;
use image::metadata::Orientation;
use image::{ColorType, Rgba32FImage};
use rayon::prelude::*;

use super::Header;
use super::error::{DecodeError, Result, check_size};
use super::file::{Stored, Stream};
use super::primaries::Primaries;
use super::samples::Sample;
use super::{Encoding, MAX_PIXELS, alpha};
use crate::text::{grouped, tr};

const MAX_SAMPLES: u64 = 4 * MAX_PIXELS;
/// What renderers call the layer with the finished picture.
const BEAUTY_LAYERS: [&str; 5] = ["combined", "beauty", "rgba", "rgb", "color"];

/// How a layer's channels make a colour. A later kind is more likely the picture.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// One channel of any name, such as a depth.
    Scalar,
    Vector,
    Luminance,
    /// Luminance, with the chroma channels RY and BY in the places of red and blue.
    LuminanceChroma,
    Rgb,
}

/// The channels of one part whose names are the same up to their last dot.
struct Layer {
    part: usize,
    /// The layer's name in lower case. The default layer's is empty.
    name: String,
    kind: Kind,
    /// The indices of the part's channels that give red, green, blue and alpha.
    sources: [Option<usize>; 4],
}

pub fn header(bytes: &mut dyn Stream) -> Result<Header> {
    let reader = exr::block::read(bytes, false)?;
    let layer = Layer::best(reader.headers())?;
    Ok(Header::new(checked_size(&reader.headers()[layer.part])?, ColorType::Rgba32F))
}

/// Decodes the layer with the picture, at its full resolution and in the file's display window.
pub fn decode(bytes: &mut dyn Stream) -> Result<Stored> {
    let reader = exr::block::read(bytes, false)?;
    let layer = Layer::best(reader.headers())?;
    let part = reader.headers()[layer.part].clone();
    let (width, height) = checked_size(&part)?;
    let mut light = Rgba32FImage::new(width, height);
    let meta = reader.meta_data().clone();
    let mut chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == layer.part && (block.level.0, block.level.1) == (0, 0)
    })?;
    // A panic on the crate's own threads would abort the program, and one on ours is passed on.
    while chunks.len() > 0 {
        let batch: Vec<_> = chunks.by_ref().take(4 * rayon::current_num_threads()).collect();
        let decompress = |chunk: exr::error::Result<_>| {
            UncompressedBlock::decompress_chunk(chunk?, &meta, false)
        };
        for block in Vec::from_par_iter(batch.into_par_iter().map(decompress)) {
            layer.copy(&part, &block?, &mut light)?;
        }
    }
    light.par_chunks_exact_mut(4).with_min_len(4096).for_each(|pixel| {
        if layer.kind == Kind::LuminanceChroma {
            let luminance = pixel[1];
            pixel[0] = (pixel[0] + 1.0) * luminance;
            pixel[2] = (pixel[2] + 1.0) * luminance;
            pixel[1] = (luminance - 0.2126 * pixel[0] - 0.0722 * pixel[2]) / 0.7152;
        }
        pixel.iter_mut().for_each(|sample| *sample = f32::from_unit(*sample));
    });
    let primaries = part.shared_attributes.chromaticities.map(|given| {
        Primaries([given.red, given.green, given.blue, given.white].map(|xy| vec2(xy.0, xy.1)))
    });
    let mut encoding = Encoding::of_matrix(primaries.and_then(Primaries::to_srgb));
    // OpenEXR's colours are premultiplied. Its data maps pack unrelated numbers into alpha, so
    // the division waits until the image is used as a colour.
    encoding.is_premultiplied =
        light.pixels().any(|pixel| 0.0 < pixel[3] && pixel[3] < 1.0) && !alpha::glows(&light);
    Ok(Stored { pixels: light.into(), encoding, orientation: Orientation::NoTransforms })
}

/// The size of the display window.
fn checked_size(part: &Part) -> Result<(u32, u32)> {
    let size = |window: IntegerBounds| (window.size.0 as u32, window.size.1 as u32);
    let shown = size(part.shared_attributes.display_window);
    check_size(size(part.data_window()))?;
    check_size(shown)?;
    // Every channel of a part has to be decompressed, whichever are kept.
    let samples = (part.layer_size.area() * part.channels.list.len()) as u64;
    if samples > MAX_SAMPLES {
        return Err(DecodeError::Unsupported(tr!(
            "its channels hold {found} numbers, and the limit is {limit}",
            found = grouped(samples),
            limit = grouped(MAX_SAMPLES)
        )));
    }
    Ok(shown)
}

impl Layer {
    /// The default layer if it is a picture, or else the beauty pass, or else the first in colour.
    fn best(parts: &[Part]) -> Result<Self> {
        let layers = parts.iter().enumerate().flat_map(|(index, part)| Self::all_of(index, part));
        let rank = |layer: &Self| {
            let is_picture = layer.kind >= Kind::Luminance;
            let is_beauty =
                layer.name.rsplit('.').take(1).any(|pass| BEAUTY_LAYERS.contains(&pass));
            (is_picture, layer.name.is_empty(), is_beauty, layer.kind)
        };
        layers.min_by_key(|layer| std::cmp::Reverse(rank(layer))).ok_or_else(|| {
            DecodeError::Unsupported(tr!("it has neither R, G and B nor one grey channel"))
        })
    }

    fn all_of(index: usize, part: &Part) -> Vec<Self> {
        let part_name = part.own_attributes.layer_name.as_ref().map(ToString::to_string);
        let part_name = part_name.unwrap_or_default().to_lowercase();
        let mut layers: BTreeMap<String, Vec<(String, usize)>> = BTreeMap::new();
        for (place, channel) in part.channels.list.iter().enumerate() {
            let name = channel.name.to_string().to_lowercase();
            let (layer, name) = name.rsplit_once('.').unwrap_or((&part_name, &name));
            layers.entry(layer.into()).or_default().push((name.into(), place));
        }
        layers
            .into_iter()
            .filter_map(|(name, channels)| Self::new(index, name, &channels))
            .collect()
    }

    fn new(part: usize, name: String, channels: &[(String, usize)]) -> Option<Self> {
        let find = |names: &[&str]| {
            channels
                .iter()
                .find(|(name, _)| names.contains(&name.as_str()))
                .map(|(_, place)| *place)
        };
        let alpha = find(&["a", "alpha"]).filter(|_| channels.len() > 1);
        let rgb = [["r", "red"], ["g", "green"], ["b", "blue"]].map(|names| find(&names));
        let xyz = ["x", "y", "z"].map(|name| find(&[name]));
        let luminance_chroma = ["ry", "y", "by"].map(|name| find(&[name]));
        let (kind, [red, green, blue]) = if rgb.iter().flatten().count() > 1 {
            (Kind::Rgb, rgb)
        } else if luminance_chroma.iter().all(Option::is_some) {
            (Kind::LuminanceChroma, luminance_chroma)
        } else if xyz.iter().all(Option::is_some) {
            (Kind::Vector, xyz)
        } else if let Some(luminance) = find(&["y"]) {
            (Kind::Luminance, [Some(luminance); 3])
        } else {
            let mut others =
                channels.iter().map(|(_, place)| Some(*place)).filter(|place| *place != alpha);
            let only = others.next().filter(|_| others.next().is_none())?;
            (Kind::Scalar, [only; 3])
        };
        Some(Self { part, name, kind, sources: [red, green, blue, alpha] })
    }

    /// Copies this layer's share of a block to where it lies in the display window.
    fn copy(
        &self,
        part: &Part,
        block: &UncompressedBlock,
        light: &mut Rgba32FImage,
    ) -> exr::error::UnitResult {
        let (data, display) =
            (part.own_attributes.layer_position, part.shared_attributes.display_window);
        let (width, height) = (i64::from(light.width()), i64::from(light.height()));
        let rows: &mut [[f32; 4]] = bytemuck::cast_slice_mut(light);
        for line in block.lines(&part.channels) {
            let (channel, start) = (line.location.channel, line.location.position);
            let left = start.0 as i64 + i64::from(data.0) - i64::from(display.position.0);
            let y = start.1 as i64 + i64::from(data.1) - i64::from(display.position.1);
            if !self.sources.contains(&Some(channel)) || !(0..height).contains(&y) {
                continue;
            }
            let samples: exr::error::Result<Vec<f32>> = match part.channels.list[channel]
                .sample_type
            {
                SampleType::F16 => line.read_samples().map(|read| read.map(f16::to_f32)).collect(),
                SampleType::F32 => line.read_samples().collect(),
                SampleType::U32 => {
                    line.read_samples().map(|read| read.map(|whole: u32| whole as f32)).collect()
                }
            };
            let targets = self.sources.map(|source| source == Some(channel));
            for (x, sample) in (left..).zip(samples?).filter(|(x, _)| (0..width).contains(x)) {
                let pixel = &mut rows[(y * width + x) as usize];
                for (value, is_target) in pixel.iter_mut().zip(targets) {
                    if is_target {
                        *value = sample;
                    }
                }
                if self.sources[3].is_none() {
                    pixel[3] = 1.0;
                }
            }
        }
        Ok(())
    }
}
