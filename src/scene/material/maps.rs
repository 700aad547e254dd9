//! The images of a material, and how they are read.

use glam::DVec2;

use super::*;
use crate::param::{Choice, ImageParam, Param, Settings, choices};

pub static MAPS: [&ImageParam; 21] = [
    &DIFFUSE_MAP,
    &SPECULAR_MAP,
    &BASE_COLOR_MAP,
    &METALLIC_MAP,
    &ROUGHNESS_MAP,
    &OCCLUSION_MAP,
    &EMISSIVE_MAP,
    &NORMAL_MAP,
    &OPACITY_MAP,
    &SPECULAR_FACTOR_MAP,
    &SPECULAR_COLOR_MAP,
    &TRANSMISSION_MAP,
    &THICKNESS_MAP,
    &CLEARCOAT_MAP,
    &CLEARCOAT_ROUGHNESS_MAP,
    &CLEARCOAT_NORMAL_MAP,
    &SHEEN_COLOR_MAP,
    &SHEEN_ROUGHNESS_MAP,
    &IRIDESCENCE_MAP,
    &IRIDESCENCE_THICKNESS_MAP,
    &ANISOTROPY_MAP,
];

const RED: Choice = ColorChannel::Red.choice();
const GREEN: Choice = ColorChannel::Green.choice();
const BLUE: Choice = ColorChannel::Blue.choice();
const ALPHA: Choice = ColorChannel::Alpha.choice();

pub static DIFFUSE_MAP: ImageParam = Param::image("diffuse_map", "Diffuse map")
    .help("An image that multiplies the ambient and diffuse colours.")
    .applies_when(|material| !is_pbr(material));
pub static SPECULAR_MAP: ImageParam = Param::image("specular_map", "Specular map")
    .help("An image that multiplies the specular colour. It is never decoded from sRGB.")
    .applies_when(has_phong_terms);
pub static EMISSIVE_MAP: ImageParam = Param::image("emissive_map", "Emissive map")
    .help("An image that multiplies the emission.")
    .applies_when(is_lit);
pub static BASE_COLOR_MAP: ImageParam = Param::image("base_color_map", "Colour map")
    .help("An image that multiplies the base colour.")
    .applies_when(is_pbr);

// The default channels are glTF's, so that a grey image and a packed one both work as they are.
pub static METALLIC_MAP: ImageParam = Param::image("metallic_map", "Metallic map")
    .help("One channel of this image multiplies the metallic value.")
    .applies_when(is_pbr);
pub static METALLIC_CHANNEL: Param<ColorChannel> =
    channel("metallic_channel", ColorChannel::Blue, &[BLUE, RED, GREEN, ALPHA])
        .applies_when(|material| interprets(material, &METALLIC_MAP));
pub static ROUGHNESS_MAP: ImageParam = Param::image("roughness_map", "Roughness map")
    .help("One channel of this image multiplies the roughness.")
    .applies_when(is_pbr);
pub static ROUGHNESS_CHANNEL: Param<ColorChannel> =
    channel("roughness_channel", ColorChannel::Green, &[GREEN, RED, BLUE, ALPHA])
        .applies_when(|material| interprets(material, &ROUGHNESS_MAP));
pub static ROUGHNESS_IS_GLOSS: Param<bool> = Param::switch("roughness_is_gloss", "Is gloss", false)
    .help("Reads the roughness map as a gloss map, in which white is polished.")
    .applies_when(|material| interprets(material, &ROUGHNESS_MAP));
pub static GLOSSINESS: Param<f64> = Param::number("glossiness", "Glossiness", 1.0)
    .fraction()
    .help("Multiplies the gloss map, before it is turned into a roughness.")
    .applies_when(|material| {
        interprets(material, &ROUGHNESS_MAP) && material.get(&ROUGHNESS_IS_GLOSS)
    });
pub static OCCLUSION_MAP: ImageParam = Param::image("occlusion_map", "Occlusion map")
    .help("One channel of this image dims the ambient light and the environment.")
    .applies_when(is_pbr);
pub static OCCLUSION_CHANNEL: Param<ColorChannel> =
    channel("occlusion_channel", ColorChannel::Red, &[RED, GREEN, BLUE, ALPHA])
        .applies_when(|material| interprets(material, &OCCLUSION_MAP));
pub static OCCLUSION_STRENGTH: Param<f64> = Param::number("occlusion_strength", "Strength", 1.0)
    .fraction()
    .help("How much of the occlusion applies.")
    .applies_when(|material| interprets(material, &OCCLUSION_MAP));
pub static OPACITY_MAP: ImageParam = Param::image("opacity_map", "Opacity map")
    .help("One channel of this image multiplies the opacity.")
    .applies_when(has_alpha);
pub static OPACITY_CHANNEL: Param<ColorChannel> =
    channel("opacity_channel", ColorChannel::Red, &[RED, GREEN, BLUE, ALPHA])
        .applies_when(|material| interprets(material, &OPACITY_MAP));

pub static NORMAL_MAP: ImageParam = Param::image("normal_map", "Normal map")
    .help("An image of normals in tangent space, which gives a flat surface bumps.")
    .applies_when(takes_normal_map);
pub static NORMAL_CONVENTION: Param<NormalConvention> =
    Param::choice("normal_convention", "Convention")
        .help("Which way green points. With the wrong one, bumps seem lit from the other side.")
        .applies_when(|material| interprets(material, &NORMAL_MAP));
pub static NORMAL_STRENGTH: Param<f64> = Param::number("normal_strength", "Strength", 1.0)
    .range(-100.0, 100.0)
    .help("Multiplies the slopes of the normal map.")
    .applies_when(|material| interprets(material, &NORMAL_MAP));

pub static FILTER: Param<NamedFilter> = Param::choice("filter", "Filter")
.help("Trilinear blends texels and mipmaps. Nearest takes one texel of the full image. Anisotropic stays sharp at a slant.").applies_when(is_textured);
pub static WRAP: Param<Wrap> = Param::choice("wrap", "Wrap")
    .help("How UVs outside 0 to 1 are sampled: repeated, clamped to the edge, or mirrored.")
    .applies_when(is_textured);
pub static UV_SCALE: Param<DVec2> = Param::pair("uv_scale", "Map repeats", 1.0)
    .help("Multiplies the UVs for this material's maps, before they are turned and shifted.")
    .applies_when(is_textured);
pub static UV_ROTATION: Param<f64> = Param::number("uv_rotation", "Map rotation", 0.0)
    .degrees()
    .help("Turns the UVs counter-clockwise about (0, 0), and so the maps clockwise.")
    .applies_when(is_textured);
pub static UV_OFFSET: Param<DVec2> = Param::pair("uv_offset", "Map offset", 0.0)
    .step(0.002)
    .help("Is added to the UVs last.")
    .applies_when(is_textured);

choices! {
    /// Which way the green channel of a normal map points.
    pub enum NormalConvention {
        OpenGl => Choice::new("opengl", "OpenGL (+Y up)"),
        DirectX => Choice::new("directx", "DirectX (+Y down)"),
    }
}

choices! {
    /// One channel of an image. Its discriminant is its index in a texel.
    pub enum ColorChannel {
        Red => Choice::new("r", "Red"),
        Green => Choice::new("g", "Green"),
        Blue => Choice::new("b", "Blue"),
        Alpha => Choice::new("a", "Alpha"),
    }
}

pub(super) const fn channel(
    key: &'static str,
    default: ColorChannel,
    order: &'static [Choice],
) -> Param<ColorChannel> {
    Param::choice_among(key, "Channel", default, order)
        .help("Which channel of the map above is read.")
}

/// The key that chooses a channel of `map`, if there is one.
pub fn channel_of(map: &ImageParam) -> Option<&'static Param<ColorChannel>> {
    let channels = [
        (&METALLIC_MAP, &METALLIC_CHANNEL),
        (&ROUGHNESS_MAP, &ROUGHNESS_CHANNEL),
        (&OCCLUSION_MAP, &OCCLUSION_CHANNEL),
        (&OPACITY_MAP, &OPACITY_CHANNEL),
        (&SPECULAR_FACTOR_MAP, &SPECULAR_FACTOR_CHANNEL),
        (&SHEEN_ROUGHNESS_MAP, &SHEEN_ROUGHNESS_CHANNEL),
    ];
    channels.into_iter().find(|(known, _)| *known == map).map(|(_, channel)| channel)
}

/// Whether the built-in shader reads `map`. A custom shader gets its maps as they are.
pub(super) fn interprets(material: &Settings, map: &ImageParam) -> bool {
    !is_custom(material) && material.image(map).is_some() && map.applies_to(material)
}

fn takes_normal_map(material: &Settings) -> bool {
    let is_per_pixel = material.get(&SHADING) == ShadingFrequency::PerPixel;
    is_pbr(material) || is_custom(material) || is_phong_or_blinn(material) && is_per_pixel
}

fn is_textured(material: &Settings) -> bool {
    is_custom(material) || MAPS.iter().any(|map| interprets(material, map))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::param::ParamType;

    #[test]
    fn a_channel_lists_its_default_first() {
        for channel in MAPS.into_iter().filter_map(channel_of) {
            assert_eq!(Settings::default().get(channel).into_value(), channel.default_value());
        }
    }
}
