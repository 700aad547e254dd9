//! The `[render]` table.

use super::debug_settings;
use crate::color::ColorSpace;
use crate::param::{AnyParam, Choice, Color, ImageParam, Param, Settings, choices, params};

pub static PARAMS: &[&AnyParam] = &params![
    BACKGROUND,
    SAMPLES,
    COLOR,
    CULL,
    WIREFRAME,
    POINT_SIZE,
    MARKERS,
    ENVIRONMENT,
    ENVIRONMENT_STRENGTH,
    ENVIRONMENT_ROTATION,
    ENVIRONMENT_BACKGROUND,
    TONE_MAP,
    EXPOSURE,
    FLOOR,
    AMBIENT_OCCLUSION,
    debug_settings::VIEW,
    debug_settings::VARIABLE,
    debug_settings::ONLY_LIGHT,
    debug_settings::EDGES,
    debug_settings::NORMAL_ARROWS,
    debug_settings::VERTEX_NUMBERS,
    debug_settings::UV_LAYOUT,
    debug_settings::TRIANGLES,
    debug_settings::SKELETON,
    debug_settings::NAMES,
    debug_settings::MISTAKES,
    debug_settings::SPLIT,
    debug_settings::CAPTIONS
];

pub static BACKGROUND: Param<Color> = Param::color("background", "Background", [0.16, 0.18, 0.22])
    .help("The colour behind the objects, as shown on screen.");
pub static SAMPLES: Param<u32> = Param::count("samples", "Samples", 4)
    .range(1.0, 16.0)
    .step(0.1)
    .unit("×")
    .help("Multisample anti-aliasing; 1 turns it off. The driver may give another count.");
pub static COLOR: Param<ColorSpace> = Param::choice("color", "Colour").help(
    "sRGB decodes colour maps, lights linearly and encodes the result. Raw converts nothing.",
);
pub static CULL: Param<bool> = Param::switch("cull", "Cull back faces", true)
    .help("Back-face culling: leaves out the triangles that face away from the camera.");
pub static WIREFRAME: Param<bool> = Param::switch("wireframe", "Wireframe", false)
    .help("Draws the edges of the triangles, with no fill.");
pub static POINT_SIZE: Param<f64> = Param::number("point_size", "Point size", 3.0)
    .range(1.0, 32.0)
    .step(0.05)
    .help("How many pixels wide the points of a model are.");
pub static MARKERS: Param<bool> = Param::switch("markers", "Lamps in images", false)
    .help("Draws a small lamp at each light in rendered images too.");
pub static ENVIRONMENT: ImageParam = Param::image("environment", "Environment")
    .help("An equirectangular panorama that lights the scene from all sides, such as an .hdr or .exr file.");
pub static ENVIRONMENT_STRENGTH: Param<f64> =
    Param::number("environment_strength", "Strength", 1.0)
        .range(0.0, 1e6)
        .help("Multiplies the environment's light.")
        .applies_when(has_environment);
pub static ENVIRONMENT_ROTATION: Param<f64> = Param::number("environment_rotation", "Turn", 0.0)
    .degrees()
    .help("Turns the environment about Y. At 0°, the middle of its image lies toward −Z.")
    .applies_when(has_environment);
pub static ENVIRONMENT_BACKGROUND: Param<bool> =
    Param::switch("environment_background", "As background", false)
        .help("Shows the environment in place of the background colour.")
        .applies_when(has_environment);
pub static TONE_MAP: Param<ToneMap> = Param::choice("tone_map", "Tone map")
    .help("How light above 1 fits on the screen. None clips it, Neutral keeps colours true, and ACES looks like film.").applies_when(is_srgb);
pub static EXPOSURE: Param<f64> = Param::number("exposure", "Exposure", 1.0)
    .range(0.0, 1e6)
    .help("Multiplies all light before the tone map.")
    .applies_when(is_srgb);
pub static FLOOR: Param<bool> = Param::switch("floor", "Shadow floor", false)
    .help("An invisible floor under the lowest object, which shows the shadows of the lights and of the environment.");
pub static AMBIENT_OCCLUSION: Param<bool> = Param::switch("ambient_occlusion", "Occlusion", false)
    .help("Corners and contact points get less ambient and environment light.");

choices! {
    impl ColorSpace {
        Srgb => Choice::new("srgb", "sRGB"),
        Raw => Choice::new("raw", "Raw"),
    }
}

choices! {
    /// A tone mapping operator.
    pub enum ToneMap {
        None => Choice::new("none", "None"),
        Neutral => Choice::new("neutral", "Neutral"),
        Aces => Choice::new("aces", "ACES"),
    }
}

fn is_srgb(render: &Settings) -> bool {
    render.get(&COLOR) == ColorSpace::Srgb
}

fn has_environment(render: &Settings) -> bool {
    render.image(&ENVIRONMENT).is_some()
}
