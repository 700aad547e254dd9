//! The keys of the selection that name something else: its parent, and its model's clip, scene and variant.

use super::arranging;
use super::state::Document;
use crate::edit::{KeyEdit, Table};
use crate::formats::model::rig::Clip;
use crate::param::{AnyParam, ItemRef, ParamType};
use crate::problem::Result;
use crate::scene::Object;
use crate::scene::model::CLIP;
use crate::text::{excerpt, rounded, tr, translate};

/// The most parents or clips that a menu lists, since a longer one would be slow to open. Any other
/// parent is given by a drag in the scene list.
const MAX_LISTED: usize = 500;

/// The objects that the selection can be put under. Its present parent is always among them.
pub fn possible_parents(document: &Document) -> Vec<&Object> {
    let scene = document.scene();
    let others = scene
        .objects
        .iter()
        .filter(|object| !document.selected().members().ids.contains(&object.id));
    let mut parents = Vec::from_iter(others.take(MAX_LISTED).map(AsRef::as_ref));
    let present = document.selection().and_then(|id| scene.ancestors(id).next());
    parents.extend(
        present.filter(|present| parents.iter().all(|object: &&Object| object.id != present.id)),
    );
    parents
}

/// The labels of the parent's menu, and the index of the chosen one.
pub fn parent_choices(document: &Document) -> (Vec<String>, usize) {
    let parents = possible_parents(document);
    let present = document.selection().and_then(|id| document.scene().parent_of(id));
    let chosen = parents.iter().position(|object| Some(object.id) == present);
    let names = parents.iter().map(|object| excerpt(object.name()));
    ([tr!("None")].into_iter().chain(names).collect(), chosen.map_or(0, |index| index + 1))
}

pub fn choose_parent(document: &mut Document, index: usize) -> Result<()> {
    let parents = possible_parents(document);
    let parent = index.checked_sub(1).and_then(|index| parents.get(index)).map(|object| object.id);
    let is_present = |id: &_| document.scene().parent_of(*id) == parent;
    if index > parents.len() || document.selected().ids().iter().all(is_present) {
        return Ok(());
    }
    arranging::move_selection(document, parent, None)
}

/// The clips of the selected model.
pub fn clips(document: &Document) -> &[Clip] {
    let loaded = document.selected_object().and_then(|object| document.model_of(object));
    loaded.map_or(&[], |loaded| &loaded.model.rig.clips)
}

/// The labels of the clip's menu, and the index of the chosen one.
pub fn clip_choices(document: &Document) -> (Vec<String>, usize) {
    let chosen = document
        .selected_object()
        .and_then(|object| document.model_of(object)?.clip_index(object).ok()?);
    let listed = clips(document).iter().take(MAX_LISTED.max(chosen.unwrap_or(0) + 1));
    let labels = listed.map(|clip| {
        tr!("{name}, {seconds} s", name = excerpt(&clip.name), seconds = rounded(clip.duration, 2))
    });
    ([tr!("Rest pose")].into_iter().chain(labels).collect(), chosen.map_or(0, |index| index + 1))
}

pub fn choose_clip(document: &mut Document, index: usize) -> Result<()> {
    let Some(id) = document.selection() else { return Ok(()) };
    let clip = index.checked_sub(1).and_then(|index| clips(document).get(index));
    clip.and_then(|clip| clip.problem.clone()).map_or(Ok(()), Err)?;
    let edit = match clip {
        Some(clip) => {
            KeyEdit::set(Table::Object(id), &CLIP, Some(ItemRef::Name(clip.name.as_str().into())))
        }
        None => KeyEdit::reset(Table::Object(id), &CLIP),
    };
    document.edit(tr!("Change {field}", field = translate(CLIP.label)), |scene| scene.apply(edit))
}

/// The selected model's scenes or variants, whichever `param` chooses among.
pub fn alternatives<'a>(document: &'a Document, param: &AnyParam) -> &'a [String] {
    let loaded = document.selected_object().and_then(|object| document.model_of(object));
    loaded.map_or(&[], |loaded| loaded.alternatives(param))
}

/// The labels of their menu, and the index of the chosen one.
pub fn alternative_choices(document: &Document, param: &AnyParam) -> (Vec<String>, usize) {
    let names = alternatives(document, param);
    let given = document.selected_object().and_then(|object| object.settings.given_value(param));
    let chosen = given.and_then(|value| Option::<ItemRef>::from_value(value)??.index_among(names));
    let labels =
        names.iter().take(MAX_LISTED.max(chosen.unwrap_or(0) + 1)).map(|name| excerpt(name));
    ([tr!("Default")].into_iter().chain(labels).collect(), chosen.map_or(0, |index| index + 1))
}

pub fn choose_alternative(document: &mut Document, param: &AnyParam, index: usize) -> Result<()> {
    let Some(id) = document.selection() else { return Ok(()) };
    let name = index.checked_sub(1).and_then(|index| alternatives(document, param).get(index));
    let value = name.map(|name| Some(ItemRef::Name(name.as_str().into())).into_value());
    document.edit(tr!("Change {field}", field = translate(param.label)), |scene| {
        scene.set(Table::Object(id), param, value)
    })
}
