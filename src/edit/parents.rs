//! Giving objects and lights other parents, while they stay where they are.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::color::ColorSpace;
use crate::param::{AnyParam, ParamType, Value};
use crate::problem::{Problem, Result};
use crate::scene::object::{POSITION, ROTATION, SCALE, euler_degrees};
use crate::scene::track::Interpolation;
use crate::scene::{Id, Object, Scene, Table, Target, Track, Transform, VISIBLE, light};
use crate::text::{excerpt, rounded, tidy, tr};

impl Scene {
    /// Those of some objects and lights that lie under none of the others, in the same order.
    pub fn topmost(&self, ids: &[Id]) -> Vec<Id> {
        let chosen = foldhash::HashSet::from_iter(ids.iter().copied());
        let children = self.objects.iter().map(|object| (object.id, object.parent));
        let children = children.chain(self.lights().iter().map(|light| (light.id, light.parent)));
        let children = Vec::from_iter(
            children
                .filter(|(_, parent)| parent.is_some_and(|parent| chosen.contains(&parent)))
                .map(|(id, _)| id),
        );
        let below = self.subtrees(&children);
        ids.iter().copied().filter(|id| !below.contains(id)).collect()
    }

    /// Puts objects and lights under `parent`. Each keeps the place in the world that it has at `time`,
    /// and its keyframes are converted with it.
    pub fn set_parent(&mut self, ids: &[Id], parent: Option<Id>, time: f64) -> Result<()> {
        if let Some(parent) = parent.filter(|parent| self.subtrees(ids).contains(parent)) {
            let cause =
                tr!("`{name}` cannot be put under itself.", name = excerpt(self.name(parent)));
            return Err(Problem::new(cause, tr!("Choose an object outside the selection.")));
        }
        let parent_from_world = self.world_transform(parent, time).invertible().inverse();
        let moved = foldhash::HashSet::from_iter(ids.iter().copied());
        let is_moved = |id: Id, former: Option<Id>| moved.contains(&id) && former != parent;
        let before = self.clone();
        let mut changes = foldhash::HashMap::default();
        let mut change_from = |former| {
            *changes
                .entry(former)
                .or_insert_with(|| parent_from_world * before.world_transform(former, time).matrix)
        };
        let mut tracks = self.tracks_by_object();
        for object in self.objects.iter_mut().filter(|object| is_moved(object.id, object.parent)) {
            // In a scene of its own an object is found at once, however many are moved.
            let mut alone = Self {
                objects: vec![object.clone()],
                tracks: tracks.remove(&object.id).unwrap_or_default(),
                ..Self::default()
            };
            alone.convert_object(object.id, change_from(object.parent))?;
            tracks.insert(object.id, alone.tracks);
            *object = alone.objects.remove(0);
            Arc::make_mut(object).parent = parent;
        }
        let converted = foldhash::HashMap::from_iter(
            tracks.into_values().flatten().map(|track| (track.id, track)),
        );
        for track in &mut self.tracks {
            *track = converted.get(&track.id).unwrap_or(track).clone();
        }
        for light in before.lights().iter().filter(|light| is_moved(light.id, light.parent)) {
            self.untie_light(light.id, change_from(light.parent))?;
            self.light_mut(light.id).into_iter().for_each(|light| light.parent = parent);
        }
        self.check_hierarchy().map_err(|(_, problem)| problem)
    }

    /// Takes a light off any node of a model, and into another space by `change`.
    pub fn untie_light(&mut self, id: Id, change: DAffine3) -> Result<()> {
        self.light_mut(id).into_iter().for_each(|light| light.settings.unset(&light::NODE));
        self.convert_light(id, change)
    }

    /// Puts objects and lights into a new group, which stands at `centre` in the world.
    pub fn group(&mut self, ids: &[Id], centre: DVec3, time: f64) -> Result<Id> {
        let parent = ids.first().and_then(|id| self.parent_of(*id));
        let mut group = Object { parent, ..Object::new(None) };
        let position =
            self.world_transform(parent, time).invertible().inverse().transform_point3(centre);
        if position.is_finite() && position != DVec3::ZERO {
            group.settings.set_within_range(&POSITION, position.map(tidy));
        }
        let id = self.add_object(group)?;
        let first =
            self.objects.iter().find(|object| ids.contains(&object.id)).map(|object| object.id);
        self.move_before(&[id], first);
        self.set_parent(ids, Some(id), time).map(|()| id)
    }

    /// Removes a group, and returns its children, which go to its parent.
    pub fn ungroup(&mut self, id: Id, time: f64) -> Result<Vec<Id>> {
        let is_tracked = self.tracks.iter().any(|track| track.target.owner() == Some(id));
        if is_tracked || self.object(id).is_some_and(|group| group.transform().spins()) {
            let cause =
                tr!("`{name}` moves, and its motion would be lost.", name = excerpt(self.name(id)));
            return Err(Problem::new(
                cause,
                tr!("Reset its spin and its keyed fields first, or drag its children out."),
            ));
        }
        let children = Vec::from_iter(self.children(Some(id)));
        if self.is_hidden(id) {
            let objects = self
                .objects
                .iter_mut()
                .filter(|object| object.parent == Some(id))
                .map(|object| &mut Arc::make_mut(object).settings);
            let lights = self
                .lights
                .iter_mut()
                .flatten()
                .filter(|light| light.parent == Some(id))
                .map(|light| &mut Arc::make_mut(light).settings);
            objects.chain(lights).for_each(|settings| settings.set(&VISIBLE, false));
        }
        self.set_parent(&children, self.parent_of(id), time)?;
        self.remove(&[id]);
        Ok(children)
    }

    /// Takes an object's transform into another parent's space. It fails if that would take a shear.
    fn convert_object(&mut self, id: Id, change: DAffine3) -> Result<()> {
        let Some(old) = self.object(id).map(Object::transform) else { return Ok(()) };
        let table = Table::Object(id);
        let is_plain = |axes: DMat3| axes.abs_diff_eq(DMat3::IDENTITY, 1e-12);
        if !is_plain(change.matrix3) {
            let unscaled = Transform { scale: DVec3::ONE, ..old };
            let target = Target { table: Some(table.clone()), param: ROTATION.erased().clone() };
            let turns = old.spins() || self.track(&target).is_some();
            if shears((change * unscaled.matrix()).matrix3)
                || turns && !keeps_angles(change.matrix3)
            {
                return Err(Problem::new(
                    tr!(
                        "`{name}` would change its shape, since it is turned against a parent that is scaled unevenly.",
                        name = excerpt(self.name(id))
                    ),
                    tr!("Group the two instead, or give the parent one scale for all axes."),
                ));
            }
            let new = Transform::nearest(change * unscaled.matrix());
            let turn = new.rotation * old.rotation.inverse();
            if !is_plain(DMat3::from_quat(turn)) {
                let angles = euler_degrees(new.rotation).map(|angle| rounded(angle, 6));
                self.set(table.clone(), &ROTATION, Some(Value::Vector(angles)))?;
                for track in self.tracks.iter_mut().filter(|track| track.target == target) {
                    turn_keyframes(Arc::make_mut(track), turn);
                }
            }
            if !new.scale.abs_diff_eq(DVec3::ONE, 1e-12) {
                self.convert_key(&table, &SCALE, old.scale, |scale| {
                    (scale * new.scale).map(tidy).into_value()
                })?;
            }
        }
        self.convert_position(&table, &POSITION, old.position, change)
    }

    fn convert_light(&mut self, id: Id, change: DAffine3) -> Result<()> {
        let Some(light) = self.light(id).filter(|light| light.uses(&light::POSITION)).cloned()
        else {
            return Ok(());
        };
        let (table, complete) = (Table::Light(id), light.completed());
        if light.uses(&light::DIRECTION) && change != DAffine3::IDENTITY {
            let turned = |direction| {
                change.transform_vector3(direction).normalize_or(direction).map(tidy).into_value()
            };
            self.convert_key(&table, &light::DIRECTION, complete.get(&light::DIRECTION), turned)?;
        }
        self.convert_position(&table, &light::POSITION, complete.get(&light::POSITION), change)
    }

    fn convert_position(
        &mut self,
        table: &Table,
        param: &AnyParam,
        old: DVec3,
        change: DAffine3,
    ) -> Result<()> {
        if change == DAffine3::IDENTITY {
            return Ok(());
        }
        self.convert_key(table, param, old, |position| {
            change.transform_point3(position).map(tidy).into_value()
        })
    }

    /// Sets a key to its `old` value after `convert`, and converts its keyframes alike.
    pub(super) fn convert_key<T: ParamType>(
        &mut self,
        table: &Table,
        param: &AnyParam,
        old: T,
        convert: impl Fn(T) -> Value,
    ) -> Result<()> {
        let target = Target { table: Some(table.clone()), param: param.clone() };
        for track in self.tracks.iter_mut().filter(|track| track.target == target) {
            for value in &mut Arc::make_mut(track).values {
                *value = T::from_value(value).map_or_else(|| value.clone(), &convert);
                param.check(value)?;
            }
        }
        self.set(table.clone(), param, Some(convert(old)))
    }
}

/// The relative error up to which axes count as perpendicular, or as equally long.
const TOLERANCE: f64 = 1e-4;

fn shears(axes: DMat3) -> bool {
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::normalize_or_zero);
    [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > TOLERANCE)
}

fn keeps_angles(axes: DMat3) -> bool {
    let lengths = DVec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::length));
    !shears(axes) && lengths.min_element() >= (1.0 - TOLERANCE) * lengths.max_element()
}

/// Applies `turn` after a track's rotation at all times, so that whole turns stay whole.
fn turn_keyframes(track: &mut Track, turn: DQuat) {
    /// The step between the keyframes that stand in for a motion, in degrees.
    const STEP: f64 = 10.0;
    let rotation_at = |track: &Track, time| {
        DQuat::from_value(&track.value_at(time, ColorSpace::Raw)).unwrap_or_default()
    };
    let times = track.turning_times(STEP);
    // Angles about the turn's own axis only have to be added up.
    let shorter = if turn.w < 0.0 { -turn } else { turn };
    let offset = shorter.to_scaled_axis().map(f64::to_degrees);
    let add = |value: &Value| {
        DVec3::from_value(value).map_or(value.clone(), |angles| {
            Value::Vector((angles + offset).map(|angle| rounded(angle, 6)))
        })
    };
    let added = Track { values: track.values.iter().map(add).collect(), ..track.clone() };
    if times.iter().all(|time| {
        rotation_at(&added, *time).angle_between(turn * rotation_at(track, *time)) < 1e-6
    }) {
        *track = added;
        return;
    }
    let turned = |time: &f64| {
        Value::Quaternion(DQuat::from_array(
            (turn * rotation_at(track, *time)).to_array().map(|part| rounded(part, 8)),
        ))
    };
    track.values = times.iter().map(turned).collect();
    track.times = times;
    track.interpolation.take_if(|own| *own == Interpolation::Smooth);
}
