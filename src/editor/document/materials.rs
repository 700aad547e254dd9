//! An object's parts and their materials, and the edits that replace much of a material at once.

use std::path::{Path, PathBuf};

use super::state::Document;
use crate::edit::{KeyEdit, Table};
use crate::formats::files;
use crate::formats::presets::PRESETS;
use crate::formats::shader::ShaderSet;
use crate::formats::texture_set::{self, ROLES, Role};
use crate::param::{AnyParam, Name, Settings, Value};
use crate::problem::{Problem, Result};
use crate::scene::material::{BASE_COLOR_MAP, DIFFUSE_MAP, MODEL, OPACITY_MAP, ShadingModel};
use crate::scene::{Id, Object};
use crate::text::{tr, translate};

/// The most materials that the part menu lists, since a longer menu would be slow to open. The
/// others can be set in the scene file.
const MAX_LISTED: usize = 500;

/// A part of a shape or a material of a model, which can differ from its object.
pub struct Part<'a> {
    pub name: &'a str,
    pub label: &'a str,
}

impl Part<'_> {
    /// Whether this part has the `name`, in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The key that this part has among the object's, or would get.
    pub fn key(&self, object: &Object) -> Name {
        object.part_key(self.name).cloned().unwrap_or_else(|| self.name.into())
    }
}

/// An object's parts. After a model's materials come any parts that only the scene names.
pub fn parts<'a>(document: &'a Document, object: &'a Object) -> Vec<Part<'a>> {
    if let Some(shape) = &object.shape {
        let parts = shape.kind().parts.iter();
        return parts.map(|part| Part { name: part.word, label: translate(part.label) }).collect();
    }
    let part = |name| Part { name, label: name };
    let model = document.model_of(object).filter(|loaded| loaded.problem.is_none());
    let materials = model.into_iter().flat_map(|loaded| &loaded.model.materials).take(MAX_LISTED);
    let mut parts: Vec<_> = materials.map(|material| part(&material.name)).collect();
    let is_other = |key: &&Name| !parts.iter().any(|part| part.is(key));
    let others: Vec<_> = object.parts.keys().filter(is_other).map(|key| part(key)).collect();
    parts.extend(others);
    // One material is the whole object.
    if parts.len() == 1 && object.parts.is_empty() {
        parts.clear();
    }
    parts
}

/// The key of the part at `index` of the [`parts`].
pub fn part_at(document: &Document, object: &Object, index: usize) -> Option<Name> {
    parts(document, object).get(index).map(|part| part.key(object))
}

/// The material of an object or part, including the values from its model file.
pub fn complete_material(document: &Document, object: &Object, part: Option<&str>) -> Settings {
    let of_file = document.model_of(object).map(|loaded| loaded.shown_material(part));
    object.material_over(&of_file.unwrap_or_default(), part)
}

/// Replaces the material of the selected objects, or of their `part`, with the preset at `index`.
pub fn apply_preset(document: &mut Document, part: Option<Name>, index: usize) -> Result<()> {
    let Some(preset) = PRESETS.get(index) else { return Ok(()) };
    let ids = document.selected().ids().to_vec();
    document.edit_values(tr!("Preset {name}", name = translate(preset.name())), |scene| {
        for id in ids {
            if scene.object(id).is_some_and(|object| !object.is_group()) {
                scene.replace_material(id, part.as_deref(), preset.material.clone());
            }
        }
        Ok(())
    })
}

/// Gives an `image` of the selection's texture set the role at that index of [`ROLES`]. `None`
/// leaves the image out.
pub fn set_role(document: &mut Document, image: usize, role: Option<usize>) -> Result<()> {
    let Some(id) = document.selection() else { return Ok(()) };
    let path = document.texture_sets().get(&id).and_then(|set| set.images.get(image)).cloned();
    let Some(path) = path else { return Ok(()) };
    let role = role.and_then(|index| ROLES.get(index).copied());
    document.edit(tr!("Change {field}", field = files::file_name(&path)), |scene| {
        if let Some(object) = scene.object_mut(id) {
            texture_set::recast(&mut object.material, &texture_set::source(&path), role);
        }
        Ok(())
    })
}

/// Assigns an image that was dropped on the part at index `part`. It becomes the map for its `role`
/// if the material uses that map, and otherwise the colour map.
pub(super) fn assign_map(
    document: &mut Document,
    id: Id,
    part: usize,
    path: &Path,
    role: Option<&Role>,
) -> Result<()> {
    let Some(object) = document.scene().object(id) else { return Ok(()) };
    let part = part_at(document, object, part);
    let complete = complete_material(document, object, part.as_deref());
    let is_used = |map: &AnyParam| *map == OPACITY_MAP || map.applies_to(&complete);
    let role = role.filter(|role| role.maps[0] != &BASE_COLOR_MAP && is_used(role.maps[0]));
    let is_pbr = complete.get(&MODEL) == ShadingModel::Pbr;
    let map = role.map_or(if is_pbr { &BASE_COLOR_MAP } else { &DIFFUSE_MAP }, |role| role.maps[0]);
    // A part that has its own map would hide a new one on the whole object.
    let part = part
        .filter(|_| complete.image(map) != complete_material(document, object, None).image(map));
    let image = texture_set::source(path);
    let name = tr!("Drop an Image on {name}", name = document.name_of(id));
    document.edit(name, |scene| match (role, scene.object_mut(id)) {
        (Some(role), Some(object)) => {
            texture_set::recast(object.material_mut(part.as_deref()), &image, Some(role));
            Ok(())
        }
        _ => scene.apply(KeyEdit::set(Table::Material(id, part), map, Some(image))),
    })?;
    document.select(Some(id));
    Ok(())
}

/// The shader files of a custom material, or `None` unless all its shaders are files.
pub fn shader_files(material: &Settings) -> Option<Vec<PathBuf>> {
    let set = ShaderSet::in_use(material).filter(|set| set.fragment.is_some())?;
    set.named().map(|(_, named)| named.path().map(Into::into)).collect()
}

/// Whether the material has shaders to edit, or can be written as shaders.
pub fn is_editable(material: &Settings) -> bool {
    match material.get(&MODEL) {
        ShadingModel::Custom => ShaderSet::of(material).fragment.is_some(),
        model => matches!(model, ShadingModel::Phong | ShadingModel::Blinn),
    }
}

/// The files that Edit as Shader has written for the material of an object or part.
pub struct WrittenShaders {
    pub id: Id,
    pub part: Option<Name>,
    /// The vertex shader, if there is one, and then the fragment shader.
    pub paths: Vec<PathBuf>,
    pub warnings: Vec<Problem>,
}

/// Makes a material use the shaders that were written for it.
pub fn assign_written_shaders(document: &mut Document, written: &WrittenShaders) -> Result<()> {
    let mut files = written.paths.iter().rev().map(|path| Value::File(path.as_path().into()));
    let pair = ShaderSet { fragment: files.next(), vertex: files.next(), geometry: None };
    edit_object(document, tr!("Edit as Shader"), written.id, |object| {
        object.assign_shaders(written.part.as_deref(), pair);
    })
}

/// Changes an object as an undo step, unless it has been deleted meanwhile.
pub(super) fn edit_object(
    document: &mut Document,
    name: String,
    id: Id,
    change: impl FnOnce(&mut Object),
) -> Result<()> {
    document.edit(name, |scene| {
        if let Some(object) = scene.object_mut(id) {
            change(object);
        }
        Ok(())
    })
}
