//! The keys of `[render]` for debug views, overlays and mistakes.

use super::mistake;
use crate::param::{Choice, Kind, Param};

pub static PARAMS: [&Param; 8] =
    [&VIEW, &ONLY_LIGHT, &EDGES, &NORMAL_ARROWS, &VERTEX_NUMBERS, &UV_LAYOUT, &MISTAKES, &SPLIT];

/// A mesh with more vertices than this gets no vertex numbers, which would cover each other.
pub const MAX_NUMBERED: usize = 500;

pub static VIEW: Param = Param::new(
    "view",
    "View",
    Kind::Choice(&[
        Choice::new("shaded", "Shaded"),
        Choice::new("normals", "Normals"),
        Choice::new("tangents", "Tangents"),
        Choice::new("uv-checker", "UV checker"),
        Choice::new("depth", "Depth"),
        Choice::new("faces", "Front and back faces"),
        Choice::new("mip-level", "Mip level"),
        Choice::new("color-map", "Colour map"),
        Choice::new("specular-map", "Specular map"),
        Choice::new("emissive-map", "Emissive map"),
        Choice::new("normal-map", "Normal map"),
        Choice::new("roughness-map", "Roughness map"),
        Choice::new("metallic-map", "Metallic map"),
        Choice::new("occlusion-map", "Occlusion map"),
        Choice::new("opacity-map", "Opacity map"),
        Choice::new("ambient", "Ambient alone"),
        Choice::new("diffuse", "Diffuse alone"),
        Choice::new("specular", "Specular alone"),
    ]),
)
.help("Shows one of the things that go into the picture, in its place.");
pub static ONLY_LIGHT: Param = Param::new("only_light", "One light", Kind::Item)
    .help("Shows this light's share alone, without the environment and emission.");
pub static EDGES: Param = Param::new("edges", "Edges", Kind::Switch(false))
    .help("Draws the wireframe over the surfaces.");
pub static NORMAL_ARROWS: Param = Param::new("normal_arrows", "Normal arrows", Kind::Switch(false))
    .help("Draws the normals of the vertices. A fine mesh shows only some.");
pub static VERTEX_NUMBERS: Param =
    Param::new("vertex_numbers", "Vertex numbers", Kind::Switch(false))
        .help("Writes the index beside each vertex, on meshes of up to 500 vertices.");
pub static UV_LAYOUT: Param = Param::new("uv_layout", "UV layout", Kind::Switch(false))
    .help("Shows where the triangles lie in the texture, for the selection or the first object.");
pub static MISTAKES: Param = Param::new("mistakes", "Mistake", Kind::Several(&mistake::CHOICES))
    .help("Draws the scene as a program with this classic mistake would.");
pub static SPLIT: Param = Param::new("split", "Split", Kind::Number(0.0))
    .share()
    .help("This share of the picture, from the left, is drawn without the mistakes.");
