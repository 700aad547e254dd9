//! The images of a material, and how they are read.

use crate::param::{Choice, Kind, Param};

pub static MAPS: [&Param; 9] = [
    &DIFFUSE_MAP,
    &SPECULAR_MAP,
    &BASE_COLOR_MAP,
    &METALLIC_MAP,
    &ROUGHNESS_MAP,
    &OCCLUSION_MAP,
    &EMISSIVE_MAP,
    &NORMAL_MAP,
    &OPACITY_MAP,
];

const RED: Choice = Choice::new("r", "Red");
const GREEN: Choice = Choice::new("g", "Green");
const BLUE: Choice = Choice::new("b", "Blue");
const ALPHA: Choice = Choice::new("a", "Alpha");

pub static DIFFUSE_MAP: Param = Param::new("diffuse_map", "Diffuse map", Kind::Image)
    .help("An image that multiplies the ambient and diffuse colours.");
pub static SPECULAR_MAP: Param = Param::new("specular_map", "Specular map", Kind::Image)
    .help("An image that multiplies the specular colour. It is never decoded from sRGB.");
pub static EMISSIVE_MAP: Param = Param::new("emissive_map", "Emissive map", Kind::Image)
    .help("An image that multiplies the emission.");
pub static BASE_COLOR_MAP: Param = Param::new("base_color_map", "Colour map", Kind::Image)
    .help("An image that multiplies the base colour.");

// The default channels are glTF's, so that a grey image and a packed one both work as they are.
pub static METALLIC_MAP: Param = Param::new("metallic_map", "Metallic map", Kind::Image)
    .help("One channel of this image multiplies the metallic value.");
pub static METALLIC_CHANNEL: Param =
    Param::new("metallic_channel", "Channel", Kind::Choice(&[BLUE, RED, GREEN, ALPHA]))
        .help("Which channel of the map above is read.");
pub static ROUGHNESS_MAP: Param = Param::new("roughness_map", "Roughness map", Kind::Image)
    .help("One channel of this image multiplies the roughness.");
pub static ROUGHNESS_CHANNEL: Param = Param {
    key: "roughness_channel",
    kind: Kind::Choice(&[GREEN, RED, BLUE, ALPHA]),
    ..METALLIC_CHANNEL
};
pub static ROUGHNESS_IS_GLOSS: Param =
    Param::new("roughness_is_gloss", "Is gloss", Kind::Switch(false))
        .help("Reads the roughness map the other way round: white is polished.");
pub static OCCLUSION_MAP: Param = Param::new("occlusion_map", "Occlusion map", Kind::Image)
    .help("One channel of this image dims the ambient light and the environment.");
pub static OCCLUSION_CHANNEL: Param = Param {
    key: "occlusion_channel",
    kind: Kind::Choice(&[RED, GREEN, BLUE, ALPHA]),
    ..METALLIC_CHANNEL
};
pub static OCCLUSION_STRENGTH: Param =
    Param::new("occlusion_strength", "Strength", Kind::Number(1.0))
        .share()
        .help("How much of the occlusion applies.");
pub static OPACITY_MAP: Param = Param::new("opacity_map", "Opacity map", Kind::Image)
    .help("One channel of this image multiplies the opacity.");
pub static OPACITY_CHANNEL: Param = Param { key: "opacity_channel", ..OCCLUSION_CHANNEL };

pub static NORMAL_MAP: Param = Param::new("normal_map", "Normal map", Kind::Image)
    .help("An image of normals in tangent space, which gives a flat surface bumps.");
pub static NORMAL_CONVENTION: Param = Param::new(
    "normal_convention",
    "Convention",
    Kind::Choice(&[
        Choice::new("opengl", "OpenGL (+Y up)"),
        Choice::new("directx", "DirectX (+Y down)"),
    ]),
)
.help("Which way green points. With the wrong one, bumps seem lit from the other side.");
pub static NORMAL_STRENGTH: Param = Param::new("normal_strength", "Strength", Kind::Number(1.0))
    .range(-100.0, 100.0)
    .help("Multiplies the slopes of the normal map.");

pub static FILTER: Param = Param::new(
    "filter",
    "Filter",
    Kind::Choice(&[
        Choice::new("trilinear", "Trilinear"),
        Choice::new("nearest", "Nearest"),
        Choice::new("anisotropic", "Anisotropic"),
    ]),
)
.help("Trilinear blends texels and mipmaps. Nearest takes one texel of the full image. Anisotropic stays sharp at a slant.");
pub static WRAP: Param = Param::new(
    "wrap",
    "Wrap",
    Kind::Choice(&[
        Choice::new("repeat", "Repeat"),
        Choice::new("clamp", "Clamp"),
        Choice::new("mirror", "Mirror"),
    ]),
)
.help("What a map gives past its edge: the other side, the edge itself, or its mirror image.");
pub static UV_SCALE: Param = Param::new("uv_scale", "Map repeats", Kind::Pair(1.0))
    .help("Multiplies the UVs for this material's maps, before they are turned and shifted.");
pub static UV_ROTATION: Param = Param::new("uv_rotation", "Map rotation", Kind::Number(0.0))
    .degrees()
    .help("Turns the UVs counter-clockwise about (0, 0), and so the maps clockwise.");
pub static UV_OFFSET: Param = Param::new("uv_offset", "Map offset", Kind::Pair(0.0))
    .step(0.002)
    .help("Is added to the UVs last.");
