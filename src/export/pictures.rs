//! The images that go with a material, in the channels where other programs look for them.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use by_address::ByAddress;
use image::{DynamicImage, ImageBuffer, Rgba};

use crate::formats::image::{Usage, texel, write_png};
use crate::frame::{Alpha, Image, Map, Slot, Surface};

const ALPHA: usize = 3;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Channel {
    image: ByAddress<Arc<Image>>,
    index: usize,
    is_color: bool,
    usage: Usage,
    is_inverted: bool,
}

/// Red, green, blue and alpha, each the product of some channels. The product of none is 1.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture([Vec<Channel>; 4]);

impl Picture {
    /// The map as a picture of its own: grey if one number is read, and with +Y up for normals.
    pub fn of(surface: &Surface, slot: Slot) -> Option<Self> {
        let color = |index| channel(surface, slot, Some(index));
        Self::new(match slot {
            Slot::Color | Slot::Specular | Slot::Emissive | Slot::Normal => {
                [color(0), color(1), color(2), Vec::new()]
            }
            Slot::Opacity => [alpha(surface), alpha(surface), alpha(surface), Vec::new()],
            _ => [0, 1, 2, ALPHA].map(|index| {
                if index == ALPHA { Vec::new() } else { channel(surface, slot, None) }
            }),
        })
    }

    pub fn color_and_alpha(surface: &Surface) -> Option<Self> {
        let color = |index| channel(surface, Slot::Color, Some(index));
        Self::new([color(0), color(1), color(2), alpha(surface)])
    }

    /// In green and blue, as glTF has them.
    pub fn roughness_and_metallic(surface: &Surface) -> Option<Self> {
        let [green, blue] =
            [Slot::Roughness, Slot::Metallic].map(|slot| channel(surface, slot, None));
        Self::new([Vec::new(), green, blue, Vec::new()])
    }

    fn new(channels: [Vec<Channel>; 4]) -> Option<Self> {
        channels.iter().any(|own| !own.is_empty()).then_some(Self(channels))
    }

    /// As large and as deep as the largest and the deepest of its sources.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut decoded = HashMap::new();
        for channel in self.0.iter().flatten() {
            if let Entry::Vacant(entry) = decoded.entry((&channel.image, channel.usage)) {
                entry.insert(channel.image.pixels(channel.usage).map_err(io::Error::other)?);
            }
        }
        let channels = self.0.each_ref().map(|factors| {
            Vec::from_iter(
                factors
                    .iter()
                    .map(|channel| (channel, &*decoded[&(&channel.image, channel.usage)])),
            )
        });
        let sources = || decoded.values().map(|pixels| &**pixels);
        let [width, height] = [DynamicImage::width, DynamicImage::height]
            .map(|side| sources().map(side).max().unwrap_or(1));
        let read = |&(own, pixels): &(&Channel, &DynamicImage), x: u32, y: u32| {
            let scaled = |at: u32, from: u32, to: u32| {
                ((2 * u64::from(at) + 1) * u64::from(to) / (2 * u64::from(from))) as u32
            };
            let (x, y) = (scaled(x, width, pixels.width()), scaled(y, height, pixels.height()));
            let value = texel(pixels, x, y, own.is_color)[own.index].min(1.0);
            if own.is_inverted { 1.0 - value } else { value }
        };
        let deep = DynamicImage::from(ImageBuffer::from_par_fn(width, height, |x, y| {
            Rgba(channels.each_ref().map(|factors| {
                (factors.iter().map(|own| read(own, x, y)).product::<f32>() * 65_535.0).round()
                    as u16
            }))
        }));
        let is_shallow = sources().all(|own| own.as_flat_samples_u8().is_some());
        let picture = match (is_shallow, self.0[ALPHA].is_empty()) {
            (true, true) => deep.into_rgb8().into(),
            (true, false) => deep.into_rgba8().into(),
            (false, true) => deep.into_rgb16().into(),
            (false, false) => deep,
        };
        write_png(&picture, out)
    }
}

/// Without an `index`, it is the channel that the material names.
fn channel(surface: &Surface, slot: Slot, index: Option<usize>) -> Vec<Channel> {
    let of = |map: &Map| Channel {
        image: ByAddress(map.image.clone()),
        index: index.unwrap_or(map.channel),
        is_color: slot.is_color(),
        usage: if slot.is_color() && !surface.is_raw { Usage::Color } else { Usage::Data },
        is_inverted: match slot {
            Slot::Normal => surface.normal_is_directx && index == Some(1),
            Slot::Roughness => surface.roughness_is_gloss,
            _ => false,
        },
    };
    surface.map(slot).filter(|map| map.image.problem.is_none()).map(of).into_iter().collect()
}

fn alpha(surface: &Surface) -> Vec<Channel> {
    match surface.alpha {
        Alpha::Opaque => Vec::new(),
        _ => [channel(surface, Slot::Color, Some(ALPHA)), channel(surface, Slot::Opacity, None)]
            .concat(),
    }
}
