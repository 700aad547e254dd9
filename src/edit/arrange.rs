//! Adding, copying, ordering and removing objects and lights.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DVec3;

use crate::param::{Settings, params};
use crate::problem::Result;
use crate::scene::{self, Id, Light, NAME, Object, Scene, light, material, object, render};

impl Scene {
    pub fn add_object(&mut self, mut object: Object) -> Result<Id> {
        scene::check_object_count(self.objects.len() + 1)?;
        let name = self.free_name(object.name());
        object.settings.set(&NAME, Some(name));
        let id = Id::unique();
        self.objects.push(Arc::new(Object { id, ..object }));
        Ok(id)
    }

    pub fn add_light(&mut self, mut light: Light) -> Result<Id> {
        scene::check_light_count(self.lights().len() + 1)?;
        let name = self.free_name(light.name());
        light.settings.set(&NAME, Some(name));
        let id = Id::unique();
        self.lights.get_or_insert_default().push(Arc::new(Light { id, ..light }));
        self.check_shadow_count().map(|()| id)
    }

    /// Adds a copy, moved by `offset`, and returns its id.
    pub fn duplicate(&mut self, id: Id, offset: DVec3) -> Result<Id> {
        if let Some(mut copy) = self.object(id).cloned() {
            shift(&mut copy.settings, offset);
            return self.add_object(copy);
        }
        let Some(mut copy) = self.light(id).cloned() else { return Ok(id) };
        if copy.uses(&light::POSITION) {
            let position = copy.completed().get(&light::POSITION) + offset;
            copy.settings.set(&light::POSITION, position);
        }
        self.add_light(copy)
    }

    pub fn remove(&mut self, id: Id) {
        self.objects.retain(|object| object.id != id);
        if let Some(lights) = &mut self.lights {
            lights.retain(|light| light.id != id);
        }
    }

    /// Moves an item to a row of the list of objects and then lights, or as near as its kind can go.
    pub fn move_to_row(&mut self, id: Id, row: usize) {
        fn reorder<T>(list: &mut Vec<T>, is_target: impl Fn(&T) -> bool, to: usize) {
            if let Some(from) = list.iter().position(is_target) {
                let item = list.remove(from);
                list.insert(to.min(list.len()), item);
            }
        }
        reorder(&mut self.objects, |object| object.id == id, row);
        if let Some(lights) = &mut self.lights {
            reorder(lights, |light| light.id == id, row.saturating_sub(self.objects.len()));
        }
    }

    /// Appends the objects of another scene, moved by `offset`. Their back faces stay visible if
    /// they were, and their environment is copied to a scene that has none.
    pub fn append_objects(&mut self, other: &Self, offset: DVec3) -> Result<()> {
        scene::check_object_count(self.objects.len() + other.objects.len())?;
        for mut object in other.objects.iter().cloned() {
            let appended = Arc::make_mut(&mut object);
            shift(&mut appended.settings, offset);
            if self.render.get(&render::CULL) && !other.render.get(&render::CULL) {
                appended.material.set(&material::DOUBLE_SIDED, true);
            }
            self.objects.push(object);
        }
        for param in params![render::ENVIRONMENT_STRENGTH, render::ENVIRONMENT] {
            if let Some(value) =
                other.render.given_value(param).filter(|_| !self.render.has(&render::ENVIRONMENT))
            {
                self.render.set_value(param, value.clone());
            }
        }
        Ok(())
    }

    /// An unused name for an object or light: `Box`, or else `Box 2`, `Box 3` and so on.
    pub fn free_name(&self, wanted: &str) -> Arc<str> {
        let objects = self.objects.iter().map(|object| object.name());
        let taken: HashSet<&str> =
            objects.chain(self.lights().iter().map(|light| light.name())).collect();
        let stem = match wanted.rsplit_once(' ') {
            Some((stem, count)) if count.parse::<u32>().is_ok() => stem,
            _ => wanted,
        };
        let mut names =
            std::iter::once(wanted.to_owned()).chain((2..).map(|count| format!("{stem} {count}")));
        names.find(|name| !taken.contains(name.as_str())).unwrap_or_default().into()
    }
}

fn shift(settings: &mut Settings, offset: DVec3) {
    let limit = DVec3::splat(object::POSITION.max);
    let position = (settings.get(&object::POSITION) + offset).clamp(-limit, limit);
    settings.set(&object::POSITION, position.map(crate::text::tidy));
}
