//! The materials of an OBJ file.

mod blender;
mod exporter;
mod library;
mod map;
mod maya;
mod placeholders;
mod statements;

use std::collections::HashMap;

use glam::DVec3;

use super::words::quoted;
use super::{Material, ModelReader};
use crate::param::params;
use crate::problem::{Problem, Result};
use crate::scene::material::*;
use crate::text::tr;
use exporter::Exporter;
use library::{Block, Library};
use statements::Pending;

pub use exporter::{LINEAR_MARK, MTL_MARK};

/// What a run of faces is called. Without a material, their group serves.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label<'a> {
    Material(&'a [u8]),
    Group(&'a [u8]),
}

/// Adds one material for each label. `obj` is the text of the OBJ file, and `libraries` are its
/// `mtllib` lines.
pub fn add_materials(
    obj: &[u8],
    libraries: &[&[u8]],
    labels: &[Label],
    reader: &mut ModelReader,
) -> Result<()> {
    let uses_materials = labels.iter().any(|label| matches!(label, Label::Material(_)));
    let libraries = library::read_all(libraries, uses_materials, reader)?;
    let mut exact = HashMap::new();
    let mut folded = HashMap::new();
    for (name, block) in libraries.iter().flat_map(Library::blocks) {
        exact.entry(name).or_insert(block);
        folded.entry(name.to_ascii_lowercase()).or_insert(block);
    }
    // Some programs write one material, and never say to use it.
    let only = exact.values().next().filter(|_| exact.len() == 1 && !uses_materials);
    for label in labels {
        reader.task.check()?;
        let (name, block) = match *label {
            Label::Material(name) => {
                (name, exact.get(name).or_else(|| folded.get(&name.to_ascii_lowercase())))
            }
            Label::Group(name) => (name, only),
        };
        let material = block
            .map_or_else(|| Material::plain(name), |block| material(name, *block, obj, reader));
        if block.is_none() && matches!(label, Label::Material(_)) && !libraries.is_empty() {
            reader.notes.warn(Problem::new(
                tr!("No MTL file of the model has the material `{name}`.", name = quoted(name)),
                tr!("Its faces get the default material."),
            ));
        }
        reader.model.materials.push(material);
    }
    Ok(())
}

fn material(name: &[u8], block: Block, obj: &[u8], reader: &mut ModelReader) -> Material {
    let exporter = Exporter::of(obj, block);
    let mut material = Material::named(name);
    let mut pending = statements::read(block, exporter, &mut material, reader);
    if exporter.replaces_color_by_map() && material.settings.has(&DIFFUSE_MAP) {
        material.settings.unset(&DIFFUSE);
        material.settings.unset(&AMBIENT);
    }
    match exporter {
        Exporter::BlenderInternal => blender::from_internal(&mut material, &mut pending),
        Exporter::BlenderPrincipled { max_exponent } => {
            blender::from_principled(max_exponent, &mut material, &mut pending, reader)
        }
        Exporter::Maya => maya::convert(&mut material, &mut pending),
        // Without `Pm`, our `Pr` only repeats `Ns` for Blender.
        Exporter::Shapelight { .. } if !material.settings.has(&METALLIC) => {
            material.settings.unset(&ROUGHNESS);
        }
        _ => {}
    }
    if !matches!(exporter, Exporter::Shapelight { .. }) {
        placeholders::replace(&mut material, &mut pending, reader);
    }
    apply_pending(&mut material, pending, reader);
    material
}

/// Applies the statements whose meaning depends on others.
fn apply_pending(material: &mut Material, pending: Pending, reader: &mut ModelReader) {
    if pending.illumination == Some(1.0) {
        material.set_color(&SPECULAR, DVec3::ZERO);
    }
    let is_tinted = |filter: DVec3| filter.max_element() > 0.0 && filter.min_element() < 1.0;
    if pending.filter.is_some_and(is_tinted) && pending.dissolve.or(pending.transparency).is_none()
    {
        reader.notes.leave_out_word(b"Tf");
    }
    // Ambient light takes the diffuse map.
    if pending.ambient_map.is_some() && pending.ambient_map != pending.diffuse_map {
        reader.notes.leave_out_word(b"map_Ka");
    }
    if params![ROUGHNESS, METALLIC, ROUGHNESS_MAP, METALLIC_MAP]
        .iter()
        .any(|key| material.settings.has(key))
    {
        material.settings.set(&MODEL, ShadingModel::Pbr);
        if material.settings.has(&SPECULAR_MAP) {
            reader.notes.leave_out_word(b"map_Ks");
        }
    } else if pending.illumination == Some(0.0) {
        material.settings.set(&MODEL, ShadingModel::Unlit);
    }
    if pending.illumination.is_some_and(|model| [6.0, 7.0].contains(&model)) {
        reader.notes.leave_out(tr!("refraction"));
    }
    let opacity = pending.dissolve.or(pending.transparency.map(|transparency| 1.0 - transparency));
    if let Some(opacity @ ..1.0) = opacity {
        material.set_number(&OPACITY, opacity);
    }
    // The colour map's alpha counts anyway, and must not count twice.
    let file = |map| material.settings.image(map).and_then(|image| image.path());
    if file(&OPACITY_MAP).is_some() && file(&OPACITY_MAP) == file(&DIFFUSE_MAP) {
        material.settings.unset(&OPACITY_MAP);
        material.settings.set(&ALPHA, AlphaMode::Blend);
    }
}
