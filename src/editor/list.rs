//! The scene list: its rows, and what is done to one of them.

use super::Editor;
use crate::param::{Settings, Value};
use crate::scene::{Id, NAME, VISIBLE, light};
use crate::text::{excerpt, tr};

/// One object or light in the scene list.
#[derive(Clone, PartialEq)]
pub struct ListRow {
    pub id: Id,
    pub name: String,
    /// The type of the shape or light, or `model`.
    pub icon: &'static str,
    pub is_hidden: bool,
}

impl Editor {
    pub fn list_rows(&self) -> Vec<ListRow> {
        let row = |id, name: &str, icon, settings: &Settings| ListRow {
            id,
            name: name.into(),
            icon,
            is_hidden: !settings.get(&VISIBLE),
        };
        let objects = (self.scene.objects.iter()).map(|object| {
            row(
                object.id,
                object.name(),
                object.shape.as_ref().map_or("model", |shape| shape.kind().name.word),
                &object.settings,
            )
        });
        let lights = (self.scene.lights().iter())
            .map(|light| row(light.id, light.name(), light.kind().word(), &light.settings));
        objects.chain(lights).collect()
    }

    /// The shortened name of an object or light, for the name of an undo step.
    pub(super) fn name_of(&self, id: Id) -> String {
        excerpt(self.scene.name(id))
    }

    pub fn rename(&mut self, id: Id, name: &str) {
        let step = tr!("Rename {name}", name = self.name_of(id));
        self.command(step, |scene| scene.set(scene.table_of(id), &NAME, Value::of_text(name)));
    }

    pub fn is_hidden(&self, id: Id) -> bool {
        self.scene.settings(id).is_some_and(|settings| !settings.get(&VISIBLE))
    }

    pub fn toggle_hidden(&mut self, id: Id) {
        let (step, value) = if self.is_hidden(id) {
            (tr!("Show {name}", name = self.name_of(id)), None)
        } else {
            (tr!("Hide {name}", name = self.name_of(id)), Some(Value::Switch(false)))
        };
        self.command(step, |scene| scene.set(scene.table_of(id), &VISIBLE, value));
    }

    pub fn move_to_row(&mut self, id: Id, row: usize) {
        self.command(tr!("Reorder {name}", name = self.name_of(id)), |scene| {
            scene.move_to_row(id, row);
            Ok(())
        });
    }

    pub(super) fn shift_in_list(&mut self, id: Id, rows: isize) {
        if let Some(row) = self.list_rows().iter().position(|row| row.id == id) {
            self.move_to_row(id, row.saturating_add_signed(rows));
        }
    }
}
