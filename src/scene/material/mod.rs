//! The keys of `[object.material]` and `[object.parts.NAME]`.

mod custom;
mod maps;
mod phong_pbr_conversion;
mod sampling;

use glam::DVec3;

pub use custom::*;
pub use maps::*;
pub use phong_pbr_conversion::{
    as_blinn, blinn_exponent, keys_of_other_model, laid_over, own_keys, roughness_of_exponent,
};
pub use sampling::{Filter, Sampling, Wrap};

use crate::param::{Choice, Kind, Param, Settings, Value};

pub static PARAMS: &[&Param] = &[
    &MODEL,
    &FRAGMENT,
    &VERTEX,
    &SHADING,
    &AMBIENT,
    &DIFFUSE,
    &SPECULAR,
    &SHININESS,
    &BASE_COLOR,
    &METALLIC,
    &ROUGHNESS,
    &EMISSIVE,
    &DIFFUSE_MAP,
    &SPECULAR_MAP,
    &BASE_COLOR_MAP,
    &METALLIC_MAP,
    &METALLIC_CHANNEL,
    &ROUGHNESS_MAP,
    &ROUGHNESS_CHANNEL,
    &ROUGHNESS_IS_GLOSS,
    &OCCLUSION_MAP,
    &OCCLUSION_CHANNEL,
    &OCCLUSION_STRENGTH,
    &EMISSIVE_MAP,
    &NORMAL_MAP,
    &NORMAL_CONVENTION,
    &NORMAL_STRENGTH,
    &ALPHA,
    &OPACITY,
    &ALPHA_CUTOFF,
    &OPACITY_MAP,
    &OPACITY_CHANNEL,
    &DOUBLE_SIDED,
    &FILTER,
    &WRAP,
    &UV_SCALE,
    &UV_ROTATION,
    &UV_OFFSET,
];

/// The limit on a reflectance. It leaves room to overdrive a term, and still catches a colour
/// written from 0 to 255.
const MAX_REFLECTANCE: f64 = 16.0;

pub static MODEL: Param = Param::new(
    "model",
    "Model",
    Kind::Choice(&[
        Choice::new("blinn", "Blinn"),
        Choice::new("phong", "Phong"),
        Choice::new("unlit", "Unlit"),
        Choice::new("pbr", "PBR"),
        Choice::new("custom", "Custom shader"),
    ]),
)
.help(
    "Blinn's highlight follows the half vector, and Phong's the reflection. Unlit ignores light. PBR is glTF's metallic-roughness model.",
);
pub static SHADING: Param = Param::new(
    "shading",
    "Shading",
    Kind::Choice(&[
        Choice::new("pixel", "Per pixel"),
        Choice::new("vertex", "Per vertex (Gouraud)"),
    ]),
)
.help("Where light is worked out. Per vertex is Gouraud shading; maps are still read per pixel.");
pub static AMBIENT: Param = Param::new("ambient", "Ambient", Kind::Color([0.8; 3]))
    .range(0.0, MAX_REFLECTANCE)
    .unless_set("the same as `diffuse`")
    .help("How much ambient light the surface gives back. Follows the diffuse colour until set.");
pub static DIFFUSE: Param = Param::new("diffuse", "Diffuse", Kind::Color([0.8; 3]))
    .range(0.0, MAX_REFLECTANCE)
    .help("The colour of the surface. With a diffuse map it starts at 1.");
pub static SPECULAR: Param = Param::new("specular", "Specular", Kind::Color([0.5; 3]))
    .range(0.0, MAX_REFLECTANCE)
    .help("The colour of the highlights.");
pub static SHININESS: Param = Param::new("shininess", "Shininess", Kind::Number(32.0))
    .range(0.0, 100_000.0)
    .step(0.5)
    .help("The exponent of the highlight: the higher, the smaller.");
pub static EMISSIVE: Param = Param::new("emissive", "Emission", Kind::Color([0.0; 3]))
    .range(0.0, 1000.0)
    .help("Light that the surface gives off. With an emissive map it starts at 1.");
pub static BASE_COLOR: Param = Param::new("base_color", "Base colour", Kind::Color([0.8; 3]))
    .help("The colour of a non-metal, or of a metal's reflections. With its map it starts at 1.");
pub static METALLIC: Param = Param::new("metallic", "Metallic", Kind::Number(0.0))
    .share()
    .help("1 is a metal, which needs an environment to reflect. With its map it starts at 1.");
pub static ROUGHNESS: Param = Param::new("roughness", "Roughness", Kind::Number(0.5))
    .share()
    .help("0 is polished, and 1 is matte. With its map it starts at 1.");
pub static ALPHA: Param = Param::new(
    "alpha",
    "Alpha",
    Kind::Choice(&[
        Choice::new("opaque", "Opaque"),
        Choice::new("cutout", "Cut-out"),
        Choice::new("blend", "Blend"),
    ]),
)
.unless_set("`opaque`, or `blend` with an `opacity` or its map")
    .help("What the opacity and the colour map's alpha do: nothing, make holes, or let the background show.");
pub static OPACITY: Param = Param::new("opacity", "Opacity", Kind::Number(1.0))
    .share()
    .help("Multiplies the colour map's alpha and the opacity map.");
pub static ALPHA_CUTOFF: Param = Param::new("alpha_cutoff", "Cut-off", Kind::Number(0.5))
    .share()
    .help("Below this alpha a cut-out has a hole, and a blended surface casts no shadow.");
pub static DOUBLE_SIDED: Param = Param::new("double_sided", "Double-sided", Kind::Switch(false))
    .help("Draws the back faces too, though the scene culls them.");

/// The shading model of a material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Model {
    #[default]
    Unlit,
    Phong,
    Blinn,
    Pbr,
    Custom,
}

impl Model {
    pub fn of(material: &Settings) -> Self {
        match material.word(&MODEL) {
            "phong" => Self::Phong,
            "blinn" => Self::Blinn,
            "pbr" => Self::Pbr,
            "custom" => Self::Custom,
            _ => Self::Unlit,
        }
    }
}

fn with_implied_model(mut material: Settings) -> Settings {
    if material.given(&FRAGMENT).is_some_and(|fragment| *fragment != NO_SHADER) {
        material.fall_back(&MODEL, Value::Word("custom"));
    }
    material
}

/// Fills in the defaults that depend on other keys.
pub fn completed(material: Settings) -> Settings {
    let mut material = with_implied_model(material);
    if material.has(&OPACITY) || material.image(&OPACITY_MAP).is_some() {
        material.fall_back(&ALPHA, Value::Word("blend"));
    }
    for (map, factor, one) in [
        (&METALLIC_MAP, &METALLIC, Value::Number(1.0)),
        (&ROUGHNESS_MAP, &ROUGHNESS, Value::Number(1.0)),
        (&EMISSIVE_MAP, &EMISSIVE, Value::Vector(DVec3::ONE)),
    ] {
        if material.image(map).is_some() {
            material.fall_back(factor, one);
        }
    }
    phong_pbr_conversion::fill_in(&mut material);
    let ambient = material.value(&DIFFUSE);
    material.fall_back(&AMBIENT, ambient);
    material
}

/// Whether a key has any effect on this material, which is complete.
pub fn uses(material: &Settings, param: &Param) -> bool {
    let model = Model::of(material);
    let has = |map| material.image(map).is_some() && uses(material, map);
    let is_classic = matches!(model, Model::Phong | Model::Blinn);
    match param.key {
        "diffuse" | "diffuse_map" => model != Model::Pbr,
        "fragment" | "vertex" => model == Model::Custom,
        "shading" => is_classic,
        "ambient" | "specular" | "shininess" | "specular_map" => {
            is_classic || model == Model::Custom
        }
        "normal_map" if model == Model::Custom => true,
        // A custom shader gets its maps as they are.
        "normal_convention" | "normal_strength" | "opacity_channel" if model == Model::Custom => {
            false
        }
        "base_color" | "metallic" | "roughness" => model == Model::Pbr,
        "base_color_map" | "metallic_map" | "roughness_map" | "occlusion_map" => {
            model == Model::Pbr
        }
        "emissive" | "emissive_map" => model != Model::Unlit,
        "normal_map" => model == Model::Pbr || is_classic && material.word(&SHADING) == "pixel",
        "opacity" | "opacity_map" | "alpha_cutoff" => material.word(&ALPHA) != "opaque",
        "metallic_channel" => has(&METALLIC_MAP),
        "roughness_channel" | "roughness_is_gloss" => has(&ROUGHNESS_MAP),
        "occlusion_channel" | "occlusion_strength" => has(&OCCLUSION_MAP),
        "normal_convention" | "normal_strength" => has(&NORMAL_MAP),
        "opacity_channel" => has(&OPACITY_MAP),
        "filter" | "wrap" | "uv_scale" | "uv_rotation" | "uv_offset" => {
            model == Model::Custom || MAPS.into_iter().any(has)
        }
        _ => true,
    }
}
