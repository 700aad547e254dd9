//! A scene with the values that its tracks have at a time.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Id, Light, Object, Scene, Table, Track, Transform, camera, light, object, render};
use crate::color::ColorSpace;
use crate::param::{KeyProblem, Settings};
use crate::problem::Problem;
use crate::shapes::Shape;
use crate::text::{number, tr};

/// The tracks of one table. Their values have to obey the table's rules together.
struct TableTracks<'a> {
    table: Option<&'a Table>,
    tracks: Vec<&'a Track>,
    space: ColorSpace,
}

impl TableTracks<'_> {
    fn applied(&self, base: &Settings, time: f64) -> Settings {
        let mut settings = base.clone();
        for track in &self.tracks {
            let param = &track.target.param;
            let rivals = match self.table {
                None if camera::AIMS[0].contains(&param) => camera::AIMS[1].into(),
                None if camera::AIMS[1].contains(&param) => camera::AIMS[0].into(),
                Some(Table::Shape(_)) => {
                    Shape { settings: base.clone() }.exclusive_with(param.key())
                }
                _ => Vec::new(),
            };
            for rival in rivals
                .into_iter()
                .filter(|rival| self.tracks.iter().all(|own| own.target.param != **rival))
            {
                settings.unset(rival);
            }
            settings.set_value(param, track.value_at(time, self.space));
        }
        settings
    }

    fn check(&self, settings: &Settings) -> Result<(), KeyProblem> {
        match self.table {
            None => camera::check(settings),
            Some(Table::Light(_)) => light::check(settings),
            Some(Table::Object(_)) => object::check(settings),
            Some(Table::Shape(_)) => Shape { settings: settings.clone() }.check(),
            Some(Table::Render | Table::Material(..)) => Ok(()),
        }
    }

    /// The table at `time`. Between two keyframes a rule may be broken for an instant, as when a
    /// direction passes through zero. The values of the last keyframe then hold.
    fn at(&self, base: &Settings, time: f64) -> Settings {
        let settings = self.applied(base, time);
        if self.check(&settings).is_ok() {
            return settings;
        }
        let earlier = self.times().filter(|own| *own <= time).reduce(f64::max);
        let held = earlier.map(|time| self.applied(base, time));
        held.filter(|held| self.check(held).is_ok()).unwrap_or_else(|| base.clone())
    }

    fn times(&self) -> impl Iterator<Item = f64> {
        self.tracks.iter().flat_map(|track| &track.times).copied()
    }
}

impl Object {
    /// The transform within its parent at `time`, after its spin and its own of the `tracks`.
    pub fn transform_at(&self, tracks: &[Arc<Track>], time: f64) -> Transform {
        let table = Table::Object(self.id);
        let own = tracks
            .iter()
            .map(Arc::as_ref)
            .filter(|track| track.target.table.as_ref() == Some(&table));
        let tracks =
            TableTracks { table: Some(&table), tracks: own.collect(), space: ColorSpace::Raw };
        let transform = object::transform(&tracks.at(&self.settings, time));
        match tracks.tracks.iter().find(|track| track.target.param == object::SPIN) {
            Some(speed) => transform.turned(speed.integral(time)),
            None => transform.spun(time),
        }
    }

    /// The keys of one of the object's tables, if it has that table.
    pub fn table(&self, table: &Table) -> Option<Cow<'_, Settings>> {
        Some(Cow::Borrowed(match table {
            Table::Shape(_) => &self.shape.as_ref()?.settings,
            Table::Material(..) if self.is_group() => return None,
            Table::Material(_, None) => &self.material,
            Table::Material(_, Some(part)) => match self.part_key(part) {
                Some(key) => &self.parts[key],
                None => return Some(Cow::default()),
            },
            _ => &self.settings,
        }))
    }

    pub fn table_mut(&mut self, table: &Table) -> Option<&mut Settings> {
        Some(match table {
            Table::Shape(_) => &mut self.shape.as_mut()?.settings,
            Table::Material(_, None) => &mut self.material,
            Table::Material(_, Some(part)) => {
                self.parts.entry(self.part_key(part).unwrap_or(part).clone()).or_default()
            }
            _ => &mut self.settings,
        })
    }
}

impl Scene {
    /// The tracks by their tables, and those by their objects and lights.
    fn tracks_by_owner(&self) -> HashMap<Option<Id>, Vec<TableTracks<'_>>> {
        let mut all = HashMap::<_, Vec<TableTracks>>::default();
        for track in &self.tracks {
            let tables = all.entry(track.target.owner()).or_default();
            let table = track.target.table.as_ref();
            match tables.iter_mut().find(|known| known.table == table) {
                Some(known) => known.tracks.push(track),
                None => {
                    // The colours of `[render]` are given as they are shown.
                    let is_as_shown = table == Some(&Table::Render);
                    let space =
                        if is_as_shown { ColorSpace::Raw } else { self.render.get(&render::COLOR) };
                    tables.push(TableTracks { table, tracks: vec![track], space });
                }
            }
        }
        all
    }

    /// The scene with each track's value at `time` in the place of its key. Spin and clips are no
    /// keys, and `frame::Pose` adds them.
    pub fn at(&self, time: f64) -> Cow<'_, Self> {
        if self.tracks.is_empty() {
            return Cow::Borrowed(self);
        }
        let by_owner = self.tracks_by_owner();
        let of = |owner| by_owner.get(&owner).into_iter().flatten();
        let mut scene = self.clone();
        for tracks in of(None) {
            let settings = if tracks.table.is_some() {
                &mut scene.render
            } else {
                scene.camera.get_or_insert_default()
            };
            *settings = tracks.at(settings, time);
        }
        for object in &mut scene.objects {
            for tracks in of(Some(object.id)) {
                if let Some(settings) =
                    tracks.table.and_then(|table| Arc::make_mut(object).table_mut(table))
                {
                    *settings = tracks.at(settings, time);
                }
            }
        }
        for light in scene.lights.iter_mut().flatten() {
            for tracks in of(Some(light.id)) {
                Arc::make_mut(light).settings = tracks.at(&light.settings, time);
            }
        }
        Cow::Owned(scene)
    }

    /// The tracks of one table.
    fn tracks_of<'a>(&'a self, table: Option<&'a Table>) -> TableTracks<'a> {
        let tracks = self.tracks.iter().filter(|track| track.target.table.as_ref() == table);
        TableTracks {
            table,
            tracks: tracks.map(Arc::as_ref).collect(),
            space: self.render.get(&render::COLOR),
        }
    }

    /// The tracks of each object's own keys. Posing many objects is quick only with these.
    pub fn tracks_by_object(&self) -> HashMap<Id, Vec<Arc<Track>>> {
        let mut all = HashMap::<_, Vec<_>>::default();
        for track in &self.tracks {
            if let Some(Table::Object(id)) = track.target.table {
                all.entry(id).or_default().push(track.clone());
            }
        }
        all
    }

    /// A light with the values of its tracks at `time`.
    pub fn light_at(&self, light: &Light, time: f64) -> Light {
        let settings = self.tracks_of(Some(&Table::Light(light.id))).at(&light.settings, time);
        Light { settings, ..*light }
    }

    pub fn has_camera_tracks(&self) -> bool {
        self.tracks.iter().any(|track| track.target.table.is_none())
    }

    /// The `[camera]` table at `time`.
    pub fn camera_at(&self, time: f64) -> Option<Settings> {
        if !self.has_camera_tracks() {
            return self.camera.clone();
        }
        Some(self.tracks_of(None).at(&self.camera.clone().unwrap_or_default(), time))
    }

    /// When all tracks have played, if there are any.
    pub fn end_of_tracks(&self) -> Option<f64> {
        self.tracks.iter().map(|track| track.loop_end()).reduce(f64::max)
    }

    /// Fails if a table breaks one of its rules at a keyframe. The error has the track's ID.
    pub fn check_keyframes(&self) -> Result<(), (Id, Problem)> {
        if self.tracks.is_empty() {
            return Ok(());
        }
        let by_owner = self.tracks_by_owner();
        let of = |owner| by_owner.get(&owner).into_iter().flatten();
        let check = |tracks: &TableTracks, base: &Settings| {
            tracks.times().try_for_each(|time| {
                tracks.check(&tracks.applied(base, time)).map_err(
                    |KeyProblem { problem, .. }| {
                        let cause = tr!(
                            "At the keyframe of {time} s: {cause}",
                            time = number(time),
                            cause = problem.cause
                        );
                        (tracks.tracks[0].id, Problem { cause, ..problem })
                    },
                )
            })
        };
        for tracks in of(None).filter(|tracks| tracks.table.is_none()) {
            check(tracks, &self.camera.clone().unwrap_or_default())?;
        }
        for object in &self.objects {
            for tracks in of(Some(object.id)) {
                tracks
                    .table
                    .and_then(|table| object.table(table))
                    .map_or(Ok(()), |base| check(tracks, &base))?;
            }
        }
        self.lights().iter().try_for_each(|light| {
            of(Some(light.id)).try_for_each(|tracks| check(tracks, &light.settings))
        })
    }
}
