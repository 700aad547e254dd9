//! Giving an object a whole material: a preset, or a texture set whose files can be sorted again.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::fields::{Address, Field};
use super::job::Job;
use super::{Editor, Intent, Request};
use crate::formats::files;
use crate::formats::presets::PRESETS;
use crate::formats::texture_set::{self, ROLES, Role, TextureSet};
use crate::param::{Choice, Settings};
use crate::problem::Result;
use crate::scene::{Id, Object};
use crate::text::{tr, translate};

pub const SECTION: Choice = Choice::new("set", "Texture Set");

/// Maps for an object, with the roles that their names and pixels give.
pub enum Inspected {
    Set(Id, TextureSet),
    /// A single map, with the index of the part that it was dropped on.
    Map(Id, usize, PathBuf, Option<&'static Role>),
}

/// The maps that are being inspected, in the order in which they were given.
pub type Inspections = VecDeque<Option<Job<Inspected>>>;

/// The field that chooses a material preset. `given` is the material that the sidebar shows.
pub fn preset_chooser(given: &Settings) -> Field {
    let chosen = PRESETS.iter().position(|preset| preset.material == *given);
    Field {
        address: Address::Preset,
        control: "preset",
        label: tr!("Preset"),
        help: tr!("Replaces the whole material with a ready-made one."),
        texts: vec![chosen.map_or("", |index| translate(PRESETS[index].name())).into()],
        chosen: chosen.map_or(-1, |index| index as i32),
        ..Field::default()
    }
}

pub fn set_fields(object: &Object, set: &TextureSet) -> Vec<Field> {
    let material = object.material_of(None);
    let labels = || {
        [tr!("Left out")]
            .into_iter()
            .chain(ROLES.iter().map(|role| translate(role.name.label).into()))
    };
    let images = set.images.iter().enumerate().map(|(index, path)| {
        let role = Role::in_material(&material, &texture_set::source(path));
        Field {
            address: Address::SetImage(index),
            control: "role",
            label: files::file_name(path),
            help: path.display().to_string(),
            texts: labels().collect(),
            chosen: role.map_or(0, |role| role.index() as i32 + 1),
            ..Field::default()
        }
    });
    let others = (!set.others.is_empty()).then(|| Field {
        address: Address::Section(SECTION.word),
        control: "fact",
        label: tr!("Not images"),
        texts: vec![
            Vec::from_iter(set.others.iter().map(|path| files::file_name(path))).join("\n"),
        ],
        ..Field::default()
    });
    images.chain(others).collect()
}

impl Editor {
    /// Puts the set on the selected object, or opens it on a sphere if there is none.
    ///
    /// It is named by one of its maps, since Qt's own dialog cannot choose the folder that it shows.
    pub fn open_texture_set(&mut self, map: &Path) {
        let folder = PathBuf::from(files::absolute(map).parent().unwrap_or(map));
        let Some(id) = self.selected_object().map(|object| object.id) else {
            return self.request(Intent::Open(Request::of(folder)));
        };
        self.inspect(move || Ok(Inspected::Set(id, TextureSet::in_folder(&folder)?.inspected())));
    }

    /// Runs `work` in the background, since it decodes images, and then puts its maps on their object.
    pub(super) fn inspect(&mut self, work: impl FnOnce() -> Result<Inspected> + Send + 'static) {
        self.loading.inspections.push_back(Some(Job::start(&self.waker, |_| work())));
    }

    pub(super) fn collect_inspections(&mut self) {
        while let Some(inspected) = self.loading.inspections.front_mut().and_then(Job::collect) {
            self.loading.inspections.pop_front();
            match inspected {
                Ok(Inspected::Set(id, set)) => self.assign_texture_set(id, set),
                Ok(Inspected::Map(id, part, path, role)) => self.assign_map(id, part, &path, role),
                Err(problem) => self.report(problem),
            }
        }
    }

    pub(super) fn choose_preset(&mut self, index: usize) {
        let Some((object, preset)) = self.selected_object().zip(PRESETS.get(index)) else { return };
        let id = object.id;
        let part = self.shown_part(object);
        self.command(tr!("Preset {name}", name = translate(preset.name())), |scene| {
            scene.replace_material(id, part.as_deref(), preset.material.clone());
            Ok(())
        });
    }

    fn assign_texture_set(&mut self, id: Id, set: TextureSet) {
        if self.scene.object(id).is_none() {
            return;
        }
        let name = tr!("Put a Texture Set on {name}", name = self.name_of(id));
        let outcome = self.command(name, |scene| {
            scene.replace_material(id, None, set.material.clone());
            Ok(())
        });
        if outcome.is_some() {
            self.show_set(id, set);
        }
    }

    /// Shows a texture set in the sidebar and selects its object, which already uses the set.
    pub(super) fn show_set(&mut self, id: Id, set: TextureSet) {
        set.conflicts.iter().for_each(|conflict| self.warn(conflict.clone()));
        self.panel.sets.insert(id, set);
        self.select(Some(id));
    }

    /// Changes the role of an image in the texture set. `choice` counts the roles from 1, and 0
    /// leaves the image out.
    pub(super) fn choose_role(&mut self, image: usize, choice: usize) {
        let Some(id) = self.selection else { return };
        let Some(path) = self.panel.sets.get(&id).and_then(|set| set.images.get(image)).cloned()
        else {
            return;
        };
        let role = choice.checked_sub(1).and_then(|index| ROLES.get(index).copied());
        self.command(tr!("Change {field}", field = files::file_name(&path)), |scene| {
            if let Some(object) = scene.object_mut(id) {
                texture_set::recast(&mut object.material, &texture_set::source(&path), role);
            }
            Ok(())
        });
    }
}
