//! Setting, moving and removing keyframes.

use std::sync::Arc;

use foldhash::HashMap;

use crate::param::{Settings, Value, ValueType};
use crate::problem::Result;
use crate::scene::material::{UNIFORMS, uniform_param};
use crate::scene::track::{self, TIMES};
use crate::scene::{Id, Object, Scene, Table, Target, Track, light};

impl Scene {
    pub fn track_mut(&mut self, id: Id) -> Option<&mut Track> {
        self.tracks.iter_mut().find(|track| track.id == id).map(Arc::make_mut)
    }

    /// Gives a key a keyframe at `time`, and a track if it has none.
    pub fn set_keyframe(&mut self, target: &Target, time: f64, value: Value) -> Result<()> {
        TIMES.check(&Value::Number(time))?;
        target.param.check(&value)?;
        if let Some(track) =
            self.track(target).map(|track| track.id).and_then(|id| self.track_mut(id))
        {
            match track.find(time) {
                Ok(index) => track.values[index] = value,
                Err(index) => {
                    track.times.insert(index, time);
                    track.values.insert(index, value);
                }
            }
            return track.check_values();
        }
        track::check_count(self.tracks.len() + 1)?;
        // A scene file does not know a uniform's type.
        let name =
            target.param.key().strip_prefix(UNIFORMS).and_then(|rest| rest.strip_prefix('.'));
        let param = name
            .map_or_else(|| target.param.clone(), |name| uniform_param(name, ValueType::Uniform));
        let target = Target { table: target.table.clone(), param };
        self.tracks.push(Arc::new(Track {
            id: Id::unique(),
            target,
            times: vec![time],
            values: vec![value],
            interpolation: None,
        }));
        Ok(())
    }

    /// Removes a keyframe. With the last one the track goes too, and the key keeps that value.
    pub fn remove_keyframe(&mut self, id: Id, index: usize) -> Result<()> {
        let Some(track) = self.track_mut(id).filter(|track| index < track.times.len()) else {
            return Ok(());
        };
        track.times.remove(index);
        let value = track.values.remove(index);
        if !track.times.is_empty() {
            return Ok(());
        }
        let Target { table, param } = track.target.clone();
        self.tracks.retain(|track| track.id != id);
        table.map_or(Ok(()), |table| self.set(table, &param, Some(value)))
    }

    /// Applies `change` to the values that the scene has at `time`. A key with a track gets a keyframe
    /// there if it is changed, and loses its track if it is reset. `change` may not add, move or
    /// remove objects and lights.
    pub fn edit_at<T>(
        &mut self,
        time: f64,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.tracks.is_empty() {
            return change(self);
        }
        let posed = self.at(time).into_owned();
        let mut changed = posed.clone();
        let result = change(&mut changed)?;
        let base = self.clone();
        let mut touched = vec![None];
        for ((own, before), after) in
            self.objects.iter_mut().zip(&posed.objects).zip(&changed.objects)
        {
            if before != after {
                *own = after.clone();
                touched.push(Some(own.id));
            }
        }
        for ((own, before), after) in
            self.lights.iter_mut().flatten().zip(posed.lights()).zip(changed.lights())
        {
            if before != after {
                *own = after.clone();
                touched.push(Some(own.id));
            }
        }
        self.render = changed.render.clone();
        for Track { id, target, .. } in base.tracks.iter().map(Arc::as_ref) {
            let Some(table) =
                target.table.as_ref().filter(|table| touched.contains(&table.owner()))
            else {
                continue;
            };
            match changed.given(target) {
                None => {
                    self.tracks.retain(|track| track.id != *id);
                    continue;
                }
                value if value == posed.given(target) => {}
                Some(value) => self.set_keyframe(target, time, value)?,
            }
            if let Some(settings) = self.table_mut(table) {
                match base.given(target) {
                    Some(value) => settings.set_value(&target.param, value),
                    None => settings.unset(&target.param),
                }
            }
        }
        for id in touched.into_iter().flatten() {
            self.object_mut(id)
                .into_iter()
                .for_each(|object| object.parts.retain(|_, keys| !keys.is_empty()));
        }
        Ok(result)
    }

    fn table_mut(&mut self, table: &Table) -> Option<&mut Settings> {
        match *table {
            Table::Render => Some(&mut self.render),
            Table::Light(id) => Some(&mut self.light_mut(id)?.settings),
            _ => self.object_mut(table.owner()?)?.table_mut(table),
        }
    }

    /// Removes what refers to things that an edit has taken away: the tracks of keys that are gone, and
    /// the `node` of a light whose parent is no model.
    pub fn drop_lost_references(&mut self) {
        let is_adrift = |light: &&Arc<light::Light>| {
            light.settings.has(&light::NODE)
                && light.parent.and_then(|id| self.object(id)?.file()).is_none()
        };
        for id in Vec::from_iter(self.lights().iter().filter(is_adrift).map(|light| light.id)) {
            self.light_mut(id).into_iter().for_each(|light| light.settings.unset(&light::NODE));
        }
        if self.tracks.is_empty() {
            return;
        }
        let objects = HashMap::from_iter(self.objects.iter().map(|object| (object.id, object)));
        let lights = self.lights.as_deref().unwrap_or_default();
        self.tracks.retain(|track| match &track.target.table {
            None | Some(Table::Render) => true,
            Some(Table::Light(id)) => lights.iter().any(|light| light.id == *id),
            Some(table) => table
                .owner()
                .and_then(|id| objects.get(&id))
                .is_some_and(|object| has_key(object, table, track)),
        });
    }
}

fn has_key(object: &Object, table: &Table, track: &Track) -> bool {
    match (table, &object.shape) {
        (Table::Material(_, Some(part)), Some(shape)) => {
            shape.kind().parts.iter().any(|own| own.word == &**part)
        }
        (Table::Material(..), _) => !object.is_group(),
        _ => {
            // Another shape may have the key with another range.
            let own =
                object.params_of(table).into_iter().find(|own| own.is_like(&track.target.param));
            own.is_some_and(|own| track.values.iter().all(|value| own.check(value).is_ok()))
        }
    }
}
