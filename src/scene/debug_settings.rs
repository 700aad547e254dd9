//! The keys of `[render]` for debug views, overlays and mistakes.

use std::sync::Arc;

use super::mistake::Mistake;
use crate::param::{AnyParam, Choice, ItemRef, Param, choices, params};

pub static PARAMS: [&AnyParam; 13] = params![
    VIEW,
    VARIABLE,
    ONLY_LIGHT,
    EDGES,
    NORMAL_ARROWS,
    VERTEX_NUMBERS,
    UV_LAYOUT,
    TRIANGLES,
    SKELETON,
    NAMES,
    MISTAKES,
    SPLIT,
    CAPTIONS
];

/// A mesh with more vertices than this gets no vertex numbers, which would cover each other.
pub const MAX_NUMBERED: usize = 500;
/// The most objects that get their names written.
pub const MAX_NAMED: usize = 100;

pub static VIEW: Param<DebugView> = Param::choice("view", "View")
    .help("Replaces the shaded picture with a debug view, such as normals, depth or one map.");
pub static VARIABLE: Param<Option<Arc<str>>> = Param::text("variable", "Variable")
    .help(
        "The variable of a custom fragment shader that is drawn as the colour: NAME, or NAME:LINE.",
    )
    .applies_when(|render| render.get(&VIEW) == DebugView::Variable);
pub static ONLY_LIGHT: Param<Option<ItemRef>> = Param::item("only_light", "One light")
    .help("Renders with this light only, without the environment and emission.");
pub static EDGES: Param<bool> =
    Param::switch("edges", "Edges", false).help("Draws the wireframe over the surfaces.");
pub static NORMAL_ARROWS: Param<bool> = Param::switch("normal_arrows", "Normal arrows", false)
    .help("Draws the normals of the vertices. A fine mesh shows only some.");
pub static VERTEX_NUMBERS: Param<bool> = Param::switch("vertex_numbers", "Vertex numbers", false)
    .help("Writes the index beside each vertex, on meshes of up to 500 vertices.");
pub static UV_LAYOUT: Param<bool> = Param::switch("uv_layout", "UV layout", false)
    .help("Shows where the triangles lie in the texture, for the selection or the first object.");
pub static TRIANGLES: Param<u32> = Param::count("triangles", "Triangles", 0)
    .at_least(0.0)
    .default_text("all")
    .help("Draws only so many triangles of each mesh, in index order. The last shows its indices and its winding.")
    .applies_when(|render| render.has(&TRIANGLES));
pub static SKELETON: Param<bool> = Param::switch("skeleton", "Skeleton", false)
    .help("Draws the joints of skinned models, and the bones between them.");
pub static NAMES: Param<bool> = Param::switch("names", "Names", false)
    .help("Writes the name of each object above it, for the first 100.");
pub static MISTAKES: Param<Vec<Mistake>> = Param::several("mistakes", "Mistake")
    .help("Draws the scene as a program with this classic mistake would.");
pub static SPLIT: Param<f64> = Param::number("split", "Split", 0.0)
    .fraction()
    .help("The fraction of the picture, from the left, that is drawn without the mistakes.")
    .applies_when(|render| !render.get(&MISTAKES).is_empty());
pub static CAPTIONS: Param<bool> = Param::switch("captions", "Captions", false)
    .help("Writes into the picture which side is correct, and which mistake the other has.")
    .applies_when(|render| !render.get(&MISTAKES).is_empty());

choices! {
    /// What a picture shows: the finished shading, or one thing that goes into it.
    pub enum DebugView {
        Shaded => Choice::new("shaded", "Shaded"),
        Normals => Choice::new("normals", "Normals"),
        Tangents => Choice::new("tangents", "Tangents"),
        UvChecker => Choice::new("uv-checker", "UV checker"),
        Depth => Choice::new("depth", "Depth"),
        Faces => Choice::new("faces", "Front and back faces"),
        MipLevel => Choice::new("mip-level", "Mip level"),
        ColorMap => Choice::new("color-map", "Colour map"),
        SpecularMap => Choice::new("specular-map", "Specular map"),
        EmissiveMap => Choice::new("emissive-map", "Emissive map"),
        NormalMap => Choice::new("normal-map", "Normal map"),
        RoughnessMap => Choice::new("roughness-map", "Roughness map"),
        MetallicMap => Choice::new("metallic-map", "Metallic map"),
        OcclusionMap => Choice::new("occlusion-map", "Occlusion map"),
        OpacityMap => Choice::new("opacity-map", "Opacity map"),
        Ambient => Choice::new("ambient", "Ambient alone"),
        Diffuse => Choice::new("diffuse", "Diffuse alone"),
        Specular => Choice::new("specular", "Specular alone"),
        Variable => Choice::new("variable", "Shader variable"),
    }
}
