//! The parts of a shape and the materials of a model, which can each differ from their object.

use super::Editor;
use super::fields::{Address, Field};
use crate::param::{Name, Settings};
use crate::scene::Object;
use crate::text::{excerpt, tr, translate};

/// The most materials that the part menu lists, since a longer menu would be slow to open. The
/// others can be set in the scene file.
const MAX_LISTED: usize = 500;

impl Editor {
    /// The name and label of each part. After a model's materials come any parts that only the
    /// scene names.
    fn parts<'a>(&'a self, object: &'a Object) -> Vec<(&'a str, &'a str)> {
        if let Some(shape) = &object.shape {
            return shape
                .kind()
                .parts
                .iter()
                .map(|part| (part.word, translate(part.label)))
                .collect();
        }
        let model = self.model_of(object).filter(|loaded| loaded.problem.is_none());
        let mut names: Vec<_> = model
            .iter()
            .flat_map(|loaded| &loaded.model.materials)
            .take(MAX_LISTED)
            .map(|material| &material.name[..])
            .collect();
        let others: Vec<_> = object
            .parts
            .keys()
            .filter(|key| !names.iter().any(|name| name.eq_ignore_ascii_case(key)))
            .collect();
        names.extend(others.into_iter().map(|key| &**key));
        // One material is the whole object.
        if names.len() == 1 && object.parts.is_empty() {
            names.clear();
        }
        names.into_iter().map(|name| (name, name)).collect()
    }

    /// The key that a part has among the object's, or would get.
    pub(super) fn part_at(&self, object: &Object, index: usize) -> Option<Name> {
        self.parts(object)
            .get(index)
            .map(|(name, _)| object.part_key(name).cloned().unwrap_or_else(|| (*name).into()))
    }

    pub(super) fn shown_part(&self, object: &Object) -> Option<Name> {
        self.panel.part.clone().filter(|shown| {
            self.parts(object).iter().any(|(name, _)| name.eq_ignore_ascii_case(shown))
        })
    }

    /// The material of an object or part, including the values from its model file.
    pub(super) fn complete_material(&self, object: &Object, part: Option<&str>) -> Settings {
        object.material_over(
            &self.model_of(object).map(|loaded| loaded.shown_material(part)).unwrap_or_default(),
            part,
        )
    }

    pub(super) fn part_chooser(&self, object: &Object) -> Option<Field> {
        let parts = self.parts(object);
        let shown = self.shown_part(object);
        let labels = parts.iter().map(|(name, label)| match object.part_key(name) {
            Some(_) => tr!("{part} (differs)", part = excerpt(label)),
            None => excerpt(label),
        });
        let chosen = parts.iter().position(|(name, _)| {
            shown.as_ref().is_some_and(|shown| shown.eq_ignore_ascii_case(name))
        });
        (!parts.is_empty()).then(|| Field {
            address: Address::PartChooser,
            control: "choice",
            label: tr!("Part"),
            help: tr!("The fields below set the whole object, or only what differs on one part."),
            texts: std::iter::once(tr!("Whole object")).chain(labels).collect(),
            chosen: chosen.map_or(0, |index| index as i32 + 1),
            remark: if shown.is_none() && object.starts_from_file(None) {
                tr!("Choose a part to see the file's own values and maps.")
            } else {
                String::new()
            },
            ..Field::default()
        })
    }
}
