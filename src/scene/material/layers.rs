//! The keys of a `pbr` material that come from glTF's material extensions.

use super::{ColorChannel, channel, interprets, is_pbr};
use crate::color::ColorSpace;
use crate::param::{AnyParam, Choice, Color, ImageParam, Param, Settings, params};

pub static LAYER_PARAMS: [&AnyParam; 33] = params![
    IOR,
    SPECULAR_FACTOR,
    SPECULAR_FACTOR_MAP,
    SPECULAR_FACTOR_CHANNEL,
    SPECULAR_COLOR,
    SPECULAR_COLOR_MAP,
    TRANSMISSION,
    TRANSMISSION_MAP,
    THICKNESS,
    THICKNESS_MAP,
    ATTENUATION_DISTANCE,
    ATTENUATION_COLOR,
    DISPERSION,
    CLEARCOAT,
    CLEARCOAT_MAP,
    CLEARCOAT_ROUGHNESS,
    CLEARCOAT_ROUGHNESS_MAP,
    CLEARCOAT_NORMAL_MAP,
    CLEARCOAT_NORMAL_STRENGTH,
    SHEEN_COLOR,
    SHEEN_COLOR_MAP,
    SHEEN_ROUGHNESS,
    SHEEN_ROUGHNESS_MAP,
    SHEEN_ROUGHNESS_CHANNEL,
    IRIDESCENCE,
    IRIDESCENCE_MAP,
    IRIDESCENCE_IOR,
    IRIDESCENCE_THICKNESS_MAXIMUM,
    IRIDESCENCE_THICKNESS_MAP,
    IRIDESCENCE_THICKNESS_MINIMUM,
    ANISOTROPY_STRENGTH,
    ANISOTROPY_MAP,
    ANISOTROPY_ROTATION
];

const ALPHA_FIRST: &[Choice] = &[
    ColorChannel::Alpha.choice(),
    ColorChannel::Red.choice(),
    ColorChannel::Green.choice(),
    ColorChannel::Blue.choice(),
];

pub static IOR: Param<f64> = Param::number("ior", "Refractive index", 1.5)
    .range(0.0, 1e6)
    .step(0.005)
    .help("How strongly a non-metal reflects and refracts: water 1.33, glass 1.5, diamond 2.42. 0 counts as infinite, so that the specular colour alone decides.")
    .applies_when(is_pbr);
pub static SPECULAR_FACTOR: Param<f64> = Param::number("specular_factor", "Reflection", 1.0)
    .fraction()
    .help("Scales a non-metal's reflection at all angles.")
    .applies_when(is_pbr);
pub static SPECULAR_FACTOR_MAP: ImageParam = Param::image("specular_factor_map", "Reflection map")
    .help("One channel of this image multiplies the reflection.")
    .applies_when(is_pbr);
pub static SPECULAR_FACTOR_CHANNEL: Param<ColorChannel> =
    channel("specular_factor_channel", ColorChannel::Alpha, ALPHA_FIRST)
        .applies_when(|material| interprets(material, &SPECULAR_FACTOR_MAP));
pub static SPECULAR_COLOR: Param<Color> =
    Param::color("specular_color", "Specular colour", [1.0; 3])
        .range(0.0, 1000.0)
        .help("Tints a non-metal's reflection where it is seen head-on.")
        .applies_when(is_pbr);
pub static SPECULAR_COLOR_MAP: ImageParam = Param::image("specular_color_map", "Specular map")
    .help("An image that multiplies the specular colour.")
    .applies_when(is_pbr);

pub static TRANSMISSION: Param<f64> = Param::number("transmission", "Transmission", 0.0)
    .fraction()
    .help("How much light goes through a non-metal, as through glass, and is not scattered back. The base colour tints it, and the roughness blurs it.")
    .factor_of(&TRANSMISSION_MAP)
    .applies_when(is_pbr);
pub static TRANSMISSION_MAP: ImageParam = Param::image("transmission_map", "Transm. map")
    .help("The red of this image multiplies the transmission.")
    .applies_when(has_transmission);
pub static THICKNESS: Param<f64> = Param::number("thickness", "Thickness", 0.0)
    .at_least(0.0)
    .help("How far light travels inside, before the object's scale. 0 is a thin wall, which does not refract.")
    .factor_of(&THICKNESS_MAP)
    .applies_when(has_transmission);
pub static THICKNESS_MAP: ImageParam = Param::image("thickness_map", "Thickness map")
    .help("The green of this image multiplies the thickness.")
    .applies_when(has_volume);
pub static ATTENUATION_DISTANCE: Param<f64> =
    Param::number("attenuation_distance", "Absorption depth", 0.0)
        .at_least(0.0)
        .help("The distance in the world after which white light has the absorption colour. With 0, nothing is absorbed.")
        .applies_when(has_volume);
pub static ATTENUATION_COLOR: Param<Color> =
    Param::color("attenuation_color", "Absorption colour", [1.0; 3])
        .help("What is left of white light at the absorption depth.")
        .applies_when(|material| has_volume(material) && material.get(&ATTENUATION_DISTANCE) > 0.0);
pub static DISPERSION: Param<f64> = Param::number("dispersion", "Dispersion", 0.0)
    .range(0.0, 1000.0)
    .help("How far refraction parts the colours, as 20 over the Abbe number: crown glass has 0.33, and rutile 2.")
    .applies_when(has_volume);

pub static CLEARCOAT: Param<f64> = Param::number("clearcoat", "Clearcoat", 0.0)
    .fraction()
    .help("A clear varnish over all else, with a highlight of its own.")
    .factor_of(&CLEARCOAT_MAP)
    .applies_when(is_pbr);
pub static CLEARCOAT_MAP: ImageParam = Param::image("clearcoat_map", "Coat map")
    .help("The red of this image multiplies the clearcoat.")
    .applies_when(has_clearcoat);
pub static CLEARCOAT_ROUGHNESS: Param<f64> =
    Param::number("clearcoat_roughness", "Coat roughness", 0.0)
        .fraction()
        .help("The roughness of the clearcoat.")
        .factor_of(&CLEARCOAT_ROUGHNESS_MAP)
        .applies_when(has_clearcoat);
pub static CLEARCOAT_ROUGHNESS_MAP: ImageParam =
    Param::image("clearcoat_roughness_map", "Coat rough. map")
        .help("The green of this image multiplies the clearcoat's roughness.")
        .applies_when(has_clearcoat);
pub static CLEARCOAT_NORMAL_MAP: ImageParam = Param::image("clearcoat_normal_map", "Coat normals")
    .help(
        "The clearcoat's own normal map, with +Y up. Without it the coat is smooth over any bumps.",
    )
    .applies_when(has_clearcoat);
pub static CLEARCOAT_NORMAL_STRENGTH: Param<f64> =
    Param::number("clearcoat_normal_strength", "Strength", 1.0)
        .range(-100.0, 100.0)
        .help("Multiplies the slopes of the normal map.")
        .applies_when(|material| interprets(material, &CLEARCOAT_NORMAL_MAP));

pub static SHEEN_COLOR: Param<Color> = Param::color("sheen_color", "Sheen", [0.0; 3])
    .help("The colour of the fibres of a cloth, which shine at its rim.")
    .factor_of(&SHEEN_COLOR_MAP)
    .applies_when(is_pbr);
pub static SHEEN_COLOR_MAP: ImageParam = Param::image("sheen_color_map", "Sheen map")
    .help("An image that multiplies the sheen's colour.")
    .applies_when(has_sheen);
pub static SHEEN_ROUGHNESS: Param<f64> = Param::number("sheen_roughness", "Sheen roughness", 0.0)
    .fraction()
    .help("How far the sheen reaches in from the rim.")
    .factor_of(&SHEEN_ROUGHNESS_MAP)
    .applies_when(has_sheen);
pub static SHEEN_ROUGHNESS_MAP: ImageParam = Param::image("sheen_roughness_map", "Sheen r. map")
    .help("One channel of this image multiplies the sheen's roughness.")
    .applies_when(has_sheen);
pub static SHEEN_ROUGHNESS_CHANNEL: Param<ColorChannel> =
    channel("sheen_roughness_channel", ColorChannel::Alpha, ALPHA_FIRST)
        .applies_when(|material| interprets(material, &SHEEN_ROUGHNESS_MAP));

pub static IRIDESCENCE: Param<f64> = Param::number("iridescence", "Iridescence", 0.0)
    .fraction()
    .help("A thin film, as of soap or oil, whose reflection changes colour with the angle.")
    .factor_of(&IRIDESCENCE_MAP)
    .applies_when(is_pbr);
pub static IRIDESCENCE_MAP: ImageParam = Param::image("iridescence_map", "Film map")
    .help("The red of this image multiplies the iridescence.")
    .applies_when(has_iridescence);
pub static IRIDESCENCE_IOR: Param<f64> = Param::number("iridescence_ior", "Film index", 1.3)
    .range(1.0, 100.0)
    .step(0.005)
    .help("The film's index of refraction.")
    .applies_when(has_iridescence);
pub static IRIDESCENCE_THICKNESS_MAXIMUM: Param<f64> =
    nanometres(Param::number("iridescence_thickness_maximum", "Film thickness", 400.0))
        .help("The film's thickness, or with a thickness map that where the map is 1.")
        .applies_when(has_iridescence);
pub static IRIDESCENCE_THICKNESS_MAP: ImageParam =
    Param::image("iridescence_thickness_map", "Film thick. map")
        .help("The green of this image chooses between the film's least and greatest thickness.")
        .applies_when(has_iridescence);
pub static IRIDESCENCE_THICKNESS_MINIMUM: Param<f64> =
    nanometres(Param::number("iridescence_thickness_minimum", "Least thickness", 100.0))
        .help("The film's thickness where its thickness map is 0.")
        .applies_when(|material| interprets(material, &IRIDESCENCE_THICKNESS_MAP));

pub static ANISOTROPY_STRENGTH: Param<f64> =
    Param::number("anisotropy_strength", "Anisotropy", 0.0)
        .fraction()
        .help("Stretches the highlights along the tangent, as on brushed metal.")
        .factor_of(&ANISOTROPY_MAP)
        .applies_when(is_pbr);
pub static ANISOTROPY_MAP: ImageParam = Param::image("anisotropy_map", "Anisotropy map")
    .help("Red and green are the direction in tangent space, and blue multiplies the anisotropy.")
    .applies_when(has_anisotropy);
pub static ANISOTROPY_ROTATION: Param<f64> = Param::number("anisotropy_rotation", "Direction", 0.0)
    .degrees()
    .help("Turns the stretch counter-clockwise from the tangent.")
    .applies_when(has_anisotropy);

const fn nanometres(param: Param<f64>) -> Param<f64> {
    param.range(0.0, 1e6).step(1.0).unit(" nm")
}

fn is_on(material: &Settings, factor: &Param<f64>) -> bool {
    is_pbr(material) && material.get(factor) > 0.0
}

pub fn has_transmission(material: &Settings) -> bool {
    is_on(material, &TRANSMISSION)
}

pub fn has_volume(material: &Settings) -> bool {
    has_transmission(material) && is_on(material, &THICKNESS)
}

pub fn has_clearcoat(material: &Settings) -> bool {
    is_on(material, &CLEARCOAT)
}

pub fn has_sheen(material: &Settings) -> bool {
    is_pbr(material) && material.color(&SHEEN_COLOR, ColorSpace::Raw).max_element() > 0.0
}

pub fn has_iridescence(material: &Settings) -> bool {
    is_on(material, &IRIDESCENCE)
}

pub fn has_anisotropy(material: &Settings) -> bool {
    is_on(material, &ANISOTROPY_STRENGTH)
}

/// Whether any of these keys has an effect and differs from its default.
pub fn has_layers(material: &Settings) -> bool {
    let is_changed = |param: &&AnyParam| {
        material.given_value(param).is_some_and(|value| *value != param.default_value())
            && param.applies_to(material)
    };
    is_pbr(material) && LAYER_PARAMS.iter().any(is_changed)
}
