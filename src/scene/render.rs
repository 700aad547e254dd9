//! The `[render]` table.

use super::debug_settings;
use crate::color::ColorSpace;
use crate::param::{Choice, Kind, Param, Settings};

pub static PARAMS: &[&Param] = &[
    &BACKGROUND,
    &SAMPLES,
    &COLOR,
    &CULL,
    &WIREFRAME,
    &POINT_SIZE,
    &MARKERS,
    &ENVIRONMENT,
    &ENVIRONMENT_STRENGTH,
    &ENVIRONMENT_ROTATION,
    &ENVIRONMENT_BACKGROUND,
    &TONE_MAP,
    &EXPOSURE,
    &FLOOR,
    &debug_settings::VIEW,
    &debug_settings::ONLY_LIGHT,
    &debug_settings::EDGES,
    &debug_settings::NORMAL_ARROWS,
    &debug_settings::VERTEX_NUMBERS,
    &debug_settings::UV_LAYOUT,
    &debug_settings::MISTAKES,
    &debug_settings::SPLIT,
];

pub static BACKGROUND: Param =
    Param::new("background", "Background", Kind::Color([0.16, 0.18, 0.22]))
        .help("The colour behind the objects, as shown on screen.");
pub static SAMPLES: Param = Param::new("samples", "Samples", Kind::Count(4))
    .range(1.0, 16.0)
    .step(0.1)
    .unit("×")
    .help("Multisample anti-aliasing; 1 turns it off. The driver may give another count.");
pub static COLOR: Param = Param::new(
    "color",
    "Colour",
    Kind::Choice(&[Choice::new("srgb", "sRGB"), Choice::new("raw", "Raw")]),
)
.help("sRGB decodes colour maps, lights linearly and encodes the result. Raw converts nothing.");
pub static CULL: Param = Param::new("cull", "Cull back faces", Kind::Switch(true))
    .help("Leaves out the triangles that face away from the camera.");
pub static WIREFRAME: Param = Param::new("wireframe", "Wireframe", Kind::Switch(false))
    .help("Draws the edges of the triangles, with no fill.");
pub static POINT_SIZE: Param = Param::new("point_size", "Point size", Kind::Number(3.0))
    .range(1.0, 32.0)
    .step(0.05)
    .help("How many pixels wide the points of a model are.");
pub static MARKERS: Param = Param::new("markers", "Lamps in images", Kind::Switch(false))
    .help("Draws a small lamp at each light in rendered images too.");
pub static ENVIRONMENT: Param = Param::new("environment", "Environment", Kind::Image)
    .help("An equirectangular panorama that lights the scene from all sides, such as an .hdr or .exr file.");
pub static ENVIRONMENT_STRENGTH: Param =
    Param::new("environment_strength", "Strength", Kind::Number(1.0))
        .range(0.0, 1e6)
        .help("Multiplies the environment's light.");
pub static ENVIRONMENT_ROTATION: Param =
    Param::new("environment_rotation", "Turn", Kind::Number(0.0))
        .degrees()
        .help("Turns the environment about Y. At 0°, the middle of its image lies toward −Z.");
pub static ENVIRONMENT_BACKGROUND: Param =
    Param::new("environment_background", "As background", Kind::Switch(false))
        .help("Shows the environment in place of the background colour.");
pub static TONE_MAP: Param = Param::new(
    "tone_map",
    "Tone map",
    Kind::Choice(&[Choice::new("none", "None"), Choice::new("neutral", "Neutral"), Choice::new("aces", "ACES")]),
)
.help("How light above 1 fits on the screen. None clips it, Neutral keeps colours true, and ACES looks like film.");
pub static EXPOSURE: Param = Param::new("exposure", "Exposure", Kind::Number(1.0))
    .range(0.0, 1e6)
    .help("Multiplies all light before the tone map.");
pub static FLOOR: Param = Param::new("floor", "Shadow floor", Kind::Switch(false))
    .help("An invisible floor under the lowest object, which shows the shadows that fall on it.");

/// Whether a key has any effect with these `[render]` settings.
pub fn uses(render: &Settings, param: &Param) -> bool {
    match param.key {
        "tone_map" | "exposure" => color_space(render) == ColorSpace::Srgb,
        "split" => !render.words(&debug_settings::MISTAKES).is_empty(),
        key if key.starts_with("environment_") => render.image(&ENVIRONMENT).is_some(),
        _ => true,
    }
}

pub fn color_space(render: &Settings) -> ColorSpace {
    match render.word(&COLOR) {
        "raw" => ColorSpace::Raw,
        _ => ColorSpace::Srgb,
    }
}
