//! Which glTF extensions are drawn, which are named in the notice, and which make a file unreadable.

use std::collections::BTreeSet;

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
const DRACO: &str = "KHR_draco_mesh_compression";
const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The extensions that are read. The material reader itself reports what it leaves out of the two
/// specular ones.
const SUPPORTED: [&str; 13] = [
    LIGHTS,
    UNLIT,
    EMISSIVE_STRENGTH,
    SPECULAR_COLOR,
    SPECULAR_GLOSSINESS,
    TEXTURE_TRANSFORM,
    WEBP,
    INSTANCING,
    VISIBILITY,
    POINTER,
    "KHR_mesh_quantization",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];
/// An extension with one of these in its name leaves the geometry as it is, even if it is required.
const HARMLESS: [&str; 6] =
    ["_materials_", "_texture_", "_lights_", "_animation_", "_audio", "_physics_"];

pub fn check(root: &Root, notes: &mut Notes) -> Result<()> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    // Compression that is not required comes with plain data beside it, or should.
    let lacks_plain = |index: &super::schema::Whole| {
        root.accessors.get(index.0).is_some_and(|accessor| accessor.buffer_view.is_none())
    };
    if root.requires(DRACO)
        || primitives().any(|primitive| {
            primitive.extensions.has(DRACO) && primitive.attributes.values().any(lacks_plain)
        })
    {
        return Err(compressed("Draco", DRACO));
    }
    for name in MESHOPT {
        if root.requires(name)
            || root.buffers.iter().any(|buffer| buffer.extensions.has(name) && buffer.uri.is_none())
        {
            return Err(compressed("meshopt", name));
        }
    }
    let listed = root.extensions_used.iter().chain(&root.extensions_required).map(String::as_str);
    let names: BTreeSet<_> = listed
        .chain(root.materials.iter().flat_map(|material| material.extensions.names()))
        .collect();
    for name in names
        .into_iter()
        .filter(|name| !SUPPORTED.contains(name) && *name != DRACO && !MESHOPT.contains(name))
    {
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

fn compressed(method: &str, name: &str) -> Problem {
    Problem::new(
        tr!(
            "The model is compressed with {method} (`{name}`), which is not read.",
            method = method,
            name = name
        ),
        tr!(
            "Export it without compression, or unpack it with: npx @gltf-transform/cli copy IN.glb OUT.glb"
        ),
    )
}
