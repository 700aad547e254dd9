//! Changes to a scene. Each checks the same rules as the scene reader.

mod arrange;
mod form;
mod history;
mod identity;
mod keyframes;
mod material;
mod parents;
mod shaders;

use std::sync::Arc;

pub use history::{History, HistoryDirection, Snapshot};

use crate::param::{AnyParam, KeyProblem, Param, ParamType, Settings, Value};
use crate::problem::Result;
pub use crate::scene::Table;
use crate::scene::{Id, Light, Object, Scene, light, object};

/// A change to one key of a scene, which [`Scene::apply`] makes.
#[derive(Clone)]
pub struct KeyEdit {
    table: Table,
    param: &'static AnyParam,
    /// The new value. `None` resets the key.
    value: Option<Value>,
}

impl KeyEdit {
    pub fn set<T: ParamType>(table: Table, param: &'static Param<T>, value: T) -> Self {
        Self { table, param, value: Some(value.into_value()) }
    }

    pub fn reset(table: Table, param: &'static AnyParam) -> Self {
        Self { table, param, value: None }
    }
}

/// Sets a key to a checked value, or back to its default, and then applies the table's `rule`.
pub fn assign(
    settings: &mut Settings,
    param: &AnyParam,
    value: Option<Value>,
    rule: impl FnOnce(&Settings) -> Result<(), KeyProblem>,
) -> Result<()> {
    match value {
        Some(value) => {
            param.check(&value)?;
            settings.set_value(param, value);
        }
        None => settings.unset(param),
    }
    Ok(rule(settings)?)
}

impl Scene {
    /// Sets a key of `table`, or resets it with `None`. An error leaves the scene half changed, so
    /// callers work on a copy.
    pub fn set(&mut self, table: Table, param: &AnyParam, value: Option<Value>) -> Result<()> {
        let no_rule = |_: &Settings| Ok(());
        match table {
            Table::Render => assign(&mut self.render, param, value, no_rule),
            Table::Light(id) => self
                .light_mut(id)
                .map_or(Ok(()), |light| assign(&mut light.settings, param, value, light::check))
                .and_then(|()| self.check_shadow_count()),
            Table::Object(id) => self
                .object_mut(id)
                .map_or(Ok(()), |object| assign(&mut object.settings, param, value, object::check)),
            Table::Shape(id) => {
                self.object_mut(id).map_or(Ok(()), |object| object.set_shape_key(param, value))
            }
            Table::Material(id, part) => self
                .object_mut(id)
                .map_or(Ok(()), |object| object.set_material_key(part.as_deref(), param, value)),
        }
    }

    pub fn apply(&mut self, KeyEdit { table, param, value }: KeyEdit) -> Result<()> {
        self.set(table, param, value)
    }

    /// Sets several of an object's or a light's own keys, whose rule has to hold only at the end.
    pub fn set_together(&mut self, id: Id, values: Vec<(&AnyParam, Value)>) -> Result<()> {
        let (settings, rule): (_, fn(&Settings) -> _) = match self.table_of(id) {
            Table::Light(_) => (self.light_mut(id).map(|light| &mut light.settings), light::check),
            _ => (self.object_mut(id).map(|object| &mut object.settings), object::check),
        };
        let Some(settings) = settings else { return Ok(()) };
        for (param, value) in values {
            assign(settings, param, Some(value), |_| Ok(()))?;
        }
        Ok(rule(settings)?)
    }

    /// The table of an object's or a light's own keys.
    pub fn table_of(&self, id: Id) -> Table {
        if self.light(id).is_some() { Table::Light(id) } else { Table::Object(id) }
    }

    pub fn object_mut(&mut self, id: Id) -> Option<&mut Object> {
        self.objects.iter_mut().find(|object| object.id == id).map(Arc::make_mut)
    }

    pub fn light_mut(&mut self, id: Id) -> Option<&mut Light> {
        self.lights.iter_mut().flatten().find(|light| light.id == id).map(Arc::make_mut)
    }
}
