//! The images that go with a material, in the channels where other programs look for them.

use std::collections::hash_map::{Entry, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use by_address::ByAddress;
use glam::{Vec3, Vec4, Vec4Swizzles};
use image::{DynamicImage, ImageBuffer, Rgba};

use crate::color::ColorSpace;
use crate::formats::image::{Usage, texel, write_png};
use crate::frame::{Image, ResolvedMaterial, TextureBinding, TextureSlot};
use crate::scene::material::AlphaMode;

const ALPHA: usize = 3;

/// One channel of a source image.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Channel {
    image: ByAddress<Arc<Image>>,
    index: usize,
    is_color: bool,
    usage: Usage,
    /// If the channel is inverted, the bits of the factor that it gets first.
    inversion: Option<u32>,
}

/// A recipe for a texture to export, which is packed from the channels of a material's maps.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    /// Red, green, blue and alpha, each the product of some channels. The product of none is 1.
    channels: [Vec<Channel>; 4],
    conversion: Option<Conversion>,
}

/// Decodes a texel from one colour space, multiplies it, and encodes it in another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Conversion {
    from: ColorSpace,
    /// The bits of the `Vec4` to multiply by.
    factor: [u32; 4],
    to: ColorSpace,
}

impl Conversion {
    fn apply(self, texel: Vec4) -> Vec4 {
        let factor = Vec4::from(self.factor.map(f32::from_bits));
        let linear = self.from.decode(texel.xyz().as_dvec3()) * factor.xyz().as_dvec3();
        self.to.encode(linear).as_vec3().extend(texel.w * factor.w)
    }
}

impl Picture {
    /// The map as a picture of its own: grey if one number is read, and with +Y up for normals.
    pub fn of(material: &ResolvedMaterial, slot: TextureSlot) -> Option<Self> {
        let color = |index| channel(material, slot, Some(index));
        Self::new(match slot {
            _ if !slot.is_one_number() => [color(0), color(1), color(2), Vec::new()],
            // glTF reads these from alpha.
            TextureSlot::SpecularFactor | TextureSlot::SheenRoughness => {
                [Vec::new(), Vec::new(), Vec::new(), channel(material, slot, None)]
            }
            // Some programs read an opacity map's brightness, and Blender reads its alpha.
            TextureSlot::Opacity => [(); 4].map(|()| alpha(material)),
            _ => [0, 1, 2, ALPHA].map(|index| {
                if index == ALPHA { Vec::new() } else { channel(material, slot, None) }
            }),
        })
    }

    pub fn color_and_alpha(material: &ResolvedMaterial) -> Option<Self> {
        let color = |index| channel(material, TextureSlot::Color, Some(index));
        Self::new([color(0), color(1), color(2), alpha(material)])
    }

    /// Packs roughness into green and metallic into blue, as glTF has them.
    pub fn roughness_and_metallic(material: &ResolvedMaterial) -> Option<Self> {
        let [green, blue] = [TextureSlot::Roughness, TextureSlot::Metallic]
            .map(|slot| channel(material, slot, None));
        Self::new([Vec::new(), green, blue, Vec::new()])
    }

    fn new(channels: [Vec<Channel>; 4]) -> Option<Self> {
        channels
            .iter()
            .any(|factors| !factors.is_empty())
            .then_some(Self { channels, conversion: None })
    }

    /// The picture with its colours times `factor`, in linear light if it `is_srgb`. Any alpha is a
    /// copy of the grey of an opacity map, and stays one.
    pub fn multiplied(self, factor: Vec3, is_srgb: bool) -> Self {
        let space = if is_srgb { ColorSpace::Srgb } else { ColorSpace::Raw };
        let bits = factor.extend(factor.x).to_array().map(f32::to_bits);
        let conversion = Conversion { from: space, factor: bits, to: space };
        Self { conversion: (factor != Vec3::ONE).then_some(conversion), ..self }
    }

    /// The picture with its linear colours encoded as sRGB.
    pub fn encoded_as_srgb(self) -> Self {
        let factor = [1f32.to_bits(); 4];
        let conversion = Conversion { from: ColorSpace::Raw, factor, to: ColorSpace::Srgb };
        Self { conversion: Some(conversion), ..self }
    }

    /// Writes the picture as a PNG, with the largest size and bit depth among its sources.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut decoded = HashMap::new();
        for channel in self.channels.iter().flatten() {
            if let Entry::Vacant(entry) = decoded.entry((&channel.image, channel.usage)) {
                entry.insert(channel.image.pixels(channel.usage).map_err(io::Error::other)?);
            }
        }
        let channels = self.channels.each_ref().map(|factors| {
            Vec::from_iter(
                factors
                    .iter()
                    .map(|channel| (channel, &*decoded[&(&channel.image, channel.usage)])),
            )
        });
        let sources = || decoded.values().map(|pixels| &**pixels);
        let [width, height] = [DynamicImage::width, DynamicImage::height]
            .map(|side| sources().map(side).max().unwrap_or(1));
        let read = |&(channel, pixels): &(&Channel, &DynamicImage), x: u32, y: u32| {
            let scaled = |at: u32, from: u32, to: u32| {
                ((2 * u64::from(at) + 1) * u64::from(to) / (2 * u64::from(from))) as u32
            };
            let (x, y) = (scaled(x, width, pixels.width()), scaled(y, height, pixels.height()));
            let value = texel(pixels, x, y, channel.is_color)[channel.index].min(1.0);
            channel.inversion.map_or(value, |factor| 1.0 - f32::from_bits(factor) * value)
        };
        let rgba16 = DynamicImage::from(ImageBuffer::from_par_fn(width, height, |x, y| {
            let product =
                |factors: &Vec<_>| factors.iter().map(|channel| read(channel, x, y)).product();
            let texel = Vec4::from(channels.each_ref().map(product));
            let texel = self.conversion.map_or(texel, |conversion| conversion.apply(texel));
            Rgba((texel * 65_535.0).round().as_u16vec4().into())
        }));
        let is_8_bit = sources().all(|source| source.as_flat_samples_u8().is_some());
        let picture = match (is_8_bit, self.channels[ALPHA].is_empty()) {
            (true, true) => rgba16.into_rgb8().into(),
            (true, false) => rgba16.into_rgba8().into(),
            (false, true) => rgba16.into_rgb16().into(),
            (false, false) => rgba16,
        };
        write_png(&picture, out)
    }
}

/// Channel `index` of a slot's map, or without an `index` the channel that the material names. The
/// list is empty if the slot has no usable map.
fn channel(material: &ResolvedMaterial, slot: TextureSlot, index: Option<usize>) -> Vec<Channel> {
    let of = |map: &TextureBinding| Channel {
        image: ByAddress(map.image.clone()),
        index: index.unwrap_or(map.channel),
        is_color: slot.is_color(),
        usage: if slot.is_color() && !material.is_raw {
            map.image.color_usage(material.uses_alpha_of(slot))
        } else {
            Usage::Data
        },
        inversion: match slot {
            TextureSlot::Normal if material.normal_is_directx && index == Some(1) => {
                Some(1f32.to_bits())
            }
            TextureSlot::Roughness if material.roughness_is_gloss => {
                Some(material.glossiness.to_bits())
            }
            _ => None,
        },
    };
    material.map(slot).filter(|map| map.image.problem.is_none()).map(of).into_iter().collect()
}

fn alpha(material: &ResolvedMaterial) -> Vec<Channel> {
    match material.alpha {
        AlphaMode::Opaque => Vec::new(),
        _ => [
            channel(material, TextureSlot::Color, Some(ALPHA)),
            channel(material, TextureSlot::Opacity, None),
        ]
        .concat(),
    }
}
