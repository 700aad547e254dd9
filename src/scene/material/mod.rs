//! The keys of `[object.material]` and `[object.parts.NAME]`.

mod custom;
mod layers;
mod maps;
mod phong_pbr_conversion;
mod sampling;

use std::sync::LazyLock;

use glam::DVec3;

pub use custom::*;
pub use layers::*;
pub use maps::*;
pub use phong_pbr_conversion::{
    as_blinn, blinn_exponent, keys_of_model, keys_of_other_model, laid_over, roughness_of_exponent,
};
pub use sampling::{Filter, NamedFilter, Sampling, Wrap};

use crate::param::{AnyParam, Choice, Color, Param, Settings, Value, ValueType, choices, params};

pub static PARAMS: LazyLock<Vec<&AnyParam>> =
    LazyLock::new(|| [CORE_PARAMS, &LAYER_PARAMS].concat());

static CORE_PARAMS: &[&AnyParam] = &params![
    MODEL,
    FRAGMENT,
    VERTEX,
    GEOMETRY,
    SCREEN,
    SHADING,
    AMBIENT,
    DIFFUSE,
    SPECULAR,
    SHININESS,
    BASE_COLOR,
    METALLIC,
    ROUGHNESS,
    EMISSIVE,
    DIFFUSE_MAP,
    SPECULAR_MAP,
    BASE_COLOR_MAP,
    METALLIC_MAP,
    METALLIC_CHANNEL,
    ROUGHNESS_MAP,
    ROUGHNESS_CHANNEL,
    ROUGHNESS_IS_GLOSS,
    GLOSSINESS,
    OCCLUSION_MAP,
    OCCLUSION_CHANNEL,
    OCCLUSION_STRENGTH,
    EMISSIVE_MAP,
    NORMAL_MAP,
    NORMAL_CONVENTION,
    NORMAL_STRENGTH,
    ALPHA,
    OPACITY,
    ALPHA_CUTOFF,
    OPACITY_MAP,
    OPACITY_CHANNEL,
    DOUBLE_SIDED,
    FILTER,
    WRAP,
    UV_SCALE,
    UV_ROTATION,
    UV_OFFSET
];

/// The limit on a reflectance. It leaves room to overdrive a term, and still catches a colour
/// written from 0 to 255.
const MAX_REFLECTANCE: f64 = 16.0;

pub static MODEL: Param<ShadingModel> = Param::choice("model", "Model").help(
    "Blinn's highlight follows the half vector, and Phong's the reflection. Unlit ignores light. PBR is glTF's metallic-roughness model.",
);
pub static SHADING: Param<ShadingFrequency> = Param::choice("shading", "Shading")
    .help(
        "Where light is worked out. Per vertex is Gouraud shading; maps are still read per pixel.",
    )
    .applies_when(is_phong_or_blinn);
pub static AMBIENT: Param<Color> = Param::color("ambient", "Ambient", [0.8; 3])
    .range(0.0, MAX_REFLECTANCE)
    .default_text("the same as `diffuse`")
    .help("How much ambient light the surface gives back. Follows the diffuse colour until set.")
    .applies_when(has_phong_terms);
pub static DIFFUSE: Param<Color> = Param::color("diffuse", "Diffuse", [0.8; 3])
    .range(0.0, MAX_REFLECTANCE)
    .help("The colour of the surface. With a diffuse map, the default is 1.")
    .applies_when(|material| !is_pbr(material));
pub static SPECULAR: Param<Color> = Param::color("specular", "Specular", [0.5; 3])
    .range(0.0, MAX_REFLECTANCE)
    .help("The colour of the highlights.")
    .applies_when(has_phong_terms);
pub static SHININESS: Param<f64> = Param::number("shininess", "Shininess", 32.0)
    .range(0.0, 100_000.0)
    .step(0.5)
    .help("The specular exponent. A higher value gives a smaller highlight.")
    .applies_when(has_phong_terms);
pub static EMISSIVE: Param<Color> = Param::color("emissive", "Emission", [0.0; 3])
    .range(0.0, 1000.0)
    .help("Light that the surface gives off. With an emissive map, the default is 1.")
    .factor_of(&EMISSIVE_MAP)
    .applies_when(is_lit);
pub static BASE_COLOR: Param<Color> = Param::color("base_color", "Base colour", [0.8; 3])
    .help("The colour of a non-metal, or of a metal's reflections. With a colour map, the default is 1.")
    .applies_when(is_pbr);
pub static METALLIC: Param<f64> = Param::number("metallic", "Metallic", 0.0)
    .fraction()
    .help("1 is a metal, which needs an environment to reflect. With a metallic map, the default is 1.")
    .factor_of(&METALLIC_MAP)
    .applies_when(is_pbr);
pub static ROUGHNESS: Param<f64> = Param::number("roughness", "Roughness", 0.5)
    .fraction()
    .help("0 is polished, and 1 is matte. With a roughness map, the default is 1.")
    .factor_of(&ROUGHNESS_MAP)
    .applies_when(is_pbr);
pub static ALPHA: Param<AlphaMode> = Param::choice("alpha", "Alpha")
    .default_text("`opaque`, or `blend` with an `opacity` or its map")
    .help("How the opacity and the colour map's alpha are used: ignored, alpha-tested against the cut-off, or blended.");
pub static OPACITY: Param<f64> = Param::number("opacity", "Opacity", 1.0)
    .fraction()
    .help("Multiplies the colour map's alpha and the opacity map.")
    .applies_when(has_alpha);
pub static ALPHA_CUTOFF: Param<f64> = Param::number("alpha_cutoff", "Cut-off", 0.5)
    .fraction()
    .help("Below this alpha a cut-out has a hole, and a blended surface casts no shadow.")
    .applies_when(has_alpha);
pub static DOUBLE_SIDED: Param<bool> = Param::switch("double_sided", "Double-sided", false)
    .help("Draws the back faces too, though the scene culls them.");

choices! {
    /// The shading model of a material.
    #[derive(Default)]
    pub enum ShadingModel {
        Blinn => Choice::new("blinn", "Blinn"),
        Phong => Choice::new("phong", "Phong"),
        #[default]
        Unlit => Choice::new("unlit", "Unlit"),
        Pbr => Choice::new("pbr", "PBR"),
        Custom => Choice::new("custom", "Custom shader"),
    }
}

choices! {
    /// Where lighting is computed.
    pub enum ShadingFrequency {
        PerPixel => Choice::new("pixel", "Per pixel"),
        PerVertex => Choice::new("vertex", "Per vertex (Gouraud)"),
    }
}

choices! {
    /// The alpha mode of a material.
    #[derive(Default)]
    pub enum AlphaMode {
        #[default]
        Opaque => Choice::new("opaque", "Opaque"),
        Cutout => Choice::new("cutout", "Cut-out"),
        Blend => Choice::new("blend", "Blend"),
    }
}

fn is_pbr(material: &Settings) -> bool {
    material.get(&MODEL) == ShadingModel::Pbr
}

fn is_custom(material: &Settings) -> bool {
    material.get(&MODEL) == ShadingModel::Custom
}

fn is_phong_or_blinn(material: &Settings) -> bool {
    matches!(material.get(&MODEL), ShadingModel::Phong | ShadingModel::Blinn)
}

/// Whether the material has Phong's terms, which a custom shader is given too.
fn has_phong_terms(material: &Settings) -> bool {
    is_phong_or_blinn(material) || is_custom(material)
}

fn is_lit(material: &Settings) -> bool {
    material.get(&MODEL) != ShadingModel::Unlit
}

fn has_alpha(material: &Settings) -> bool {
    material.get(&ALPHA) != AlphaMode::Opaque
}

fn with_implied_model(mut material: Settings) -> Settings {
    if material.get(&FRAGMENT) != NO_SHADER {
        material.fall_back(&MODEL, ShadingModel::Custom);
    }
    material
}

/// Fills in the defaults that depend on other keys.
pub fn completed(material: Settings) -> Settings {
    let mut material = with_implied_model(material);
    if material.has(&OPACITY) || material.image(&OPACITY_MAP).is_some() {
        material.fall_back(&ALPHA, AlphaMode::Blend);
    }
    for param in PARAMS.iter() {
        if param.factor_of.is_some_and(|map| material.image(map).is_some()) && !material.has(param)
        {
            let is_color = matches!(param.value_type, ValueType::Color(_));
            material.set_value(
                param,
                if is_color { Value::Vector(DVec3::ONE) } else { Value::Number(1.0) },
            );
        }
    }
    phong_pbr_conversion::fill_in(&mut material);
    let ambient = material.get(&DIFFUSE);
    material.fall_back(&AMBIENT, ambient);
    material
}
