//! Adding, copying, ordering and removing objects and lights.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;

use crate::param::{ParamType, params};
use crate::problem::Result;
use crate::scene::{
    self, Id, Light, NAME, Object, Scene, Table, Track, light, material, object, render, track,
};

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

    /// Adds a copy of an object or a light with its descendants and their tracks, and returns its id.
    /// It is moved by `offset` within its parent.
    pub fn duplicate(&mut self, id: Id, offset: DVec3) -> Result<Id> {
        let copies = HashMap::<_, _>::from_iter(
            self.subtrees(&[id]).into_iter().map(|old| (old, Id::unique())),
        );
        let copy_of = |id: Option<Id>| copies.get(&id?).copied();
        let old = self.clone();
        let mut names = FreeNames::of(&old);
        for object in old.objects.iter().filter(|object| copies.contains_key(&object.id)) {
            let settings = object.settings.clone().with(&NAME, Some(names.take(object.name())));
            let (id, parent) = (copies[&object.id], copy_of(object.parent).or(object.parent));
            self.objects.push(Arc::new(Object { id, parent, settings, ..Object::clone(object) }));
        }
        for light in old.lights().iter().filter(|light| copies.contains_key(&light.id)) {
            let settings = light.settings.clone().with(&NAME, Some(names.take(light.name())));
            let (id, parent) = (copies[&light.id], copy_of(light.parent).or(light.parent));
            self.lights.get_or_insert_default().push(Arc::new(Light { id, parent, settings }));
        }
        for track in &old.tracks {
            if let Some(owner) = copy_of(track.target.owner()) {
                self.tracks.push(Arc::new(Track {
                    id: Id::unique(),
                    target: track.target.of(Some(owner)),
                    ..Track::clone(track)
                }));
            }
        }
        scene::check_object_count(self.objects.len())?;
        scene::check_light_count(self.lights().len())?;
        track::check_count(self.tracks.len())?;
        self.check_shadow_count()?;
        self.shift(copies[&id], offset).map(|()| copies[&id])
    }

    /// Moves an object or a light within its parent, with all its keyframes.
    fn shift(&mut self, id: Id, offset: DVec3) -> Result<()> {
        let moved = |position| shifted(position, offset).into_value();
        if let Some(position) = self.object(id).map(|object| object.transform().position) {
            return self.convert_key(&Table::Object(id), &object::POSITION, position, moved);
        }
        let light = self.light(id).filter(|light| light.uses(&light::POSITION));
        let Some(position) = light.map(|light| light.completed().get(&light::POSITION)) else {
            return Ok(());
        };
        self.convert_key(&Table::Light(id), &light::POSITION, position, moved)
    }

    /// Removes objects and lights with their descendants and their tracks.
    pub fn remove(&mut self, ids: &[Id]) {
        let gone = self.subtrees(ids);
        self.objects.retain(|object| !gone.contains(&object.id));
        if let Some(lights) = &mut self.lights {
            lights.retain(|light| !gone.contains(&light.id));
        }
        self.tracks.retain(|track| track.target.owner().is_none_or(|owner| !gone.contains(&owner)));
    }

    /// Moves items in their lists to just before `next`. Without that, or in the other list, they go last.
    pub fn move_before(&mut self, ids: &[Id], next: Option<Id>) {
        fn reorder<T>(
            list: &mut Vec<T>,
            id_of: impl Fn(&T) -> Id,
            ids: &HashSet<Id>,
            next: Option<Id>,
        ) {
            let moved = Vec::from_iter(list.extract_if(.., |item| ids.contains(&id_of(item))));
            let at = list.iter().position(|item| Some(id_of(item)) == next).unwrap_or(list.len());
            list.splice(at..at, moved);
        }
        let ids = ids.iter().copied().collect();
        reorder(&mut self.objects, |object| object.id, &ids, next);
        if let Some(lights) = &mut self.lights {
            reorder(lights, |light| light.id, &ids, next);
        }
    }

    /// Appends the objects of another scene, moved by `offset`. Their back faces stay visible if
    /// they were, and their environment is copied to a scene that has none.
    pub fn append_objects(&mut self, other: &Self, offset: DVec3) -> Result<()> {
        scene::check_object_count(self.objects.len() + other.objects.len())?;
        for mut object in other.objects.iter().cloned() {
            let appended = Arc::make_mut(&mut object);
            if self.render.get(&render::CULL)
                && !other.render.get(&render::CULL)
                && !appended.is_group()
            {
                appended.material.set(&material::DOUBLE_SIDED, true);
            }
            self.objects.push(object);
        }
        let is_of_object = |track: &&Arc<Track>| {
            track.target.owner().is_some() && !matches!(track.target.table, Some(Table::Light(_)))
        };
        self.tracks.extend(other.tracks.iter().filter(is_of_object).cloned());
        track::check_count(self.tracks.len())?;
        let first = self.objects.len() - other.objects.len();
        let tracked =
            HashSet::<_>::from_iter(other.tracks.iter().filter_map(|track| track.target.owner()));
        for (index, root) in
            (first..).zip(&other.objects).filter(|(_, object)| object.parent.is_none())
        {
            if tracked.contains(&root.id) {
                self.shift(root.id, offset)?;
            } else {
                let position = shifted(root.transform().position, offset);
                Arc::make_mut(&mut self.objects[index]).settings.set(&object::POSITION, position);
            }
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
        FreeNames::of(self).take(wanted)
    }
}

/// Gives out names that a scene does not have yet.
struct FreeNames<'a> {
    taken: HashSet<Cow<'a, str>>,
    /// The next number to try after each stem.
    counts: HashMap<String, u32>,
}

impl<'a> FreeNames<'a> {
    fn of(scene: &'a Scene) -> Self {
        let objects = scene.objects.iter().map(|object| object.name());
        let names = objects.chain(scene.lights().iter().map(|light| light.name()));
        Self { taken: names.map(Cow::from).collect(), counts: HashMap::new() }
    }

    fn take(&mut self, wanted: &str) -> Arc<str> {
        let stem = match wanted.rsplit_once(' ') {
            Some((stem, count)) if count.parse::<u32>().is_ok() => stem,
            _ => wanted,
        };
        let count = self.counts.entry(stem.into()).or_insert(1);
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone().into()) {
            *count += 1;
            name = format!("{stem} {count}");
        }
        name.into()
    }
}

fn shifted(position: DVec3, offset: DVec3) -> DVec3 {
    let limit = DVec3::splat(object::POSITION.max);
    (position + offset).clamp(-limit, limit).map(crate::text::tidy)
}
