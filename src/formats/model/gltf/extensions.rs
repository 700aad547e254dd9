//! Which glTF extensions are drawn, which are named in the notice, and which make a file unreadable.

use std::collections::BTreeSet;

use super::layers::LAYER_EXTENSIONS;
use super::schema::Root;
use crate::formats::model::notes::Notes;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, tr};

pub const LIGHTS: &str = "KHR_lights_punctual";
pub const UNLIT: &str = "KHR_materials_unlit";
pub const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
pub const SPECULAR_COLOR: &str = "KHR_materials_specular";
pub const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";
pub const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";
pub const WEBP: &str = "EXT_texture_webp";
pub const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub const VISIBILITY: &str = "KHR_node_visibility";
pub const POINTER: &str = "KHR_animation_pointer";
pub const BASIS: &str = "KHR_texture_basisu";
pub const VARIANTS: &str = "KHR_materials_variants";
pub const DRACO: &str = "KHR_draco_mesh_compression";
pub const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub const XMP: [&str; 2] = ["KHR_xmp_json_ld", "KHR_xmp"];

/// The extensions that are read, beside the [`LAYER_EXTENSIONS`].
const SUPPORTED: [&str; 17] = [
    LIGHTS,
    UNLIT,
    EMISSIVE_STRENGTH,
    SPECULAR_GLOSSINESS,
    TEXTURE_TRANSFORM,
    WEBP,
    INSTANCING,
    VISIBILITY,
    POINTER,
    "KHR_mesh_quantization",
    BASIS,
    VARIANTS,
    DRACO,
    MESHOPT[0],
    MESHOPT[1],
    XMP[0],
    XMP[1],
];
/// An extension with one of these in its name leaves the geometry as it is, even if it is required.
const HARMLESS: [&str; 6] =
    ["_materials_", "_texture_", "_lights_", "_animation_", "_audio", "_physics_"];

pub fn check(root: &Root, notes: &mut Notes) -> Result<()> {
    let listed = root.extensions_used.iter().chain(&root.extensions_required).map(String::as_str);
    let names: BTreeSet<_> = listed
        .chain(root.materials.iter().flat_map(|material| material.extensions.names()))
        .collect();
    for name in names.into_iter().filter(|name| {
        !SUPPORTED.contains(name) && LAYER_EXTENSIONS.iter().all(|(known, _)| known != name)
    }) {
        if !HARMLESS.iter().any(|word| name.contains(word)) && root.requires(name) {
            return Err(Problem::new(
                tr!(
                    "The model needs the extension `{name}`, which is not read.",
                    name = excerpt(name)
                ),
                tr!("Export it again without that extension."),
            ));
        }
        notes.leave_out_word(name.as_bytes());
    }
    Ok(())
}
