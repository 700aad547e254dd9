//! What the window does with models alone: adding one, and its section of the sidebar.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;

use super::Editor;
use super::fields::{Address, Field};
use super::job::Job;
use super::navigator::Pose;
use crate::formats::input;
use crate::frame::{Assets, LoadedModel, Opened};
use crate::param::{Param, Settings, Value};
use crate::scene::{Camera, NAME, Object, model, object};
use crate::text::{excerpt, tr};

impl Editor {
    /// Unless it is hidden, or still being loaded.
    pub(super) fn model_of(&self, object: &Object) -> Option<&Arc<LoadedModel>> {
        self.stage()?
            .models
            .get(&object.id)
            .filter(|own| Some(own.model.files[0].as_path()) == object.file().map(AsRef::as_ref))
    }

    pub fn add_model(&mut self, path: PathBuf) {
        self.loading.adding = Some(Job::start(&self.waker, move |progress| {
            let mut assets = Assets::default();
            let opened =
                Opened::from_input(input::of_model(&path, progress)?, &[], &mut assets, progress)?;
            Ok((opened, assets))
        }));
    }

    /// It goes beside what is there.
    pub(super) fn collect_added_model(&mut self) {
        let (opened, assets) = match Job::collect(&mut self.loading.adding) {
            Some(Ok(added)) => added,
            Some(Err(problem)) => return self.report(problem),
            None => return,
        };
        let (own, other, mut added) = (self.bounds(), opened.stage.bounds, opened.scene);
        let beside = own.centre - other.centre + DVec3::X * (own.radius + other.radius) * 1.1;
        let offset = if self.scene.objects.is_empty() { DVec3::ZERO } else { self.snapped(beside) };
        let Some(object) = added.objects.first_mut().map(Arc::make_mut) else { return };
        let (id, step) = (object.id, tr!("Add {name}", name = excerpt(object.name())));
        object.settings.set(&NAME, self.scene.free_name(object.name()));
        self.shown.iter_mut().for_each(|shown| shown.assets.absorb(assets.clone()));
        if self.command(step, |scene| scene.append_objects(&added, offset)).is_some() {
            self.select(Some(id));
            self.loading.to_frame = Some(id);
        }
    }

    /// These keys can take a model out of the picture.
    pub(super) fn follow_model_key(&mut self, param: &Param) {
        if [&model::FILE, &model::Z_UP, &model::CENTERED].contains(&param) && self.is_working() {
            self.loading.to_frame = self.selection;
        }
    }

    pub(super) fn frame_if_awaited(&mut self) {
        let is_built =
            self.shown.as_ref().is_some_and(|shown| Arc::ptr_eq(&shown.scene, &self.scene));
        let Some(id) = self.loading.to_frame.take_if(|_| is_built) else { return };
        if self.home.is_none() && self.navigator.pose.camera == self.resting {
            self.reset_camera();
        } else if let Some(bounds) = self.stage().and_then(|stage| stage.bounds_of(id)) {
            self.navigator.frame(bounds, self.aspect());
        }
    }

    /// The middle of a model in its object's space. Turning and scaling keep it where it is.
    pub(super) fn pivot_of(&self, object: &Object) -> DVec3 {
        self.model_of(object).map_or(DVec3::ZERO, |own| {
            own.object_from_model(object).transform_point3(own.model.hull.centre)
        })
    }

    /// Adds the position that keeps the pivot of `before` in place, to a new rotation or scale.
    pub(super) fn about_pivot(
        &self,
        before: &Object,
        mut values: Vec<(&'static Param, Value)>,
    ) -> Vec<(&'static Param, Value)> {
        let pivot = self.pivot_of(before);
        if pivot != DVec3::ZERO && !values.iter().any(|(param, _)| **param == object::POSITION) {
            let settings =
                values.iter().fold(before.settings.clone(), |own: Settings, (param, value)| {
                    own.with(param, value.clone())
                });
            let [old, new] = [before, &Object { settings, ..before.clone() }].map(|own| {
                own.transform().world_from_object(self.playback.time).transform_point3(pivot)
            });
            values.push((
                &object::POSITION,
                Value::Vector((before.transform().position + old - new).map(crate::text::tidy)),
            ));
        }
        values
    }

    /// The keys that have an effect on this model.
    pub(super) fn model_params(&self, object: &Object) -> Vec<&'static Param> {
        let has_crease = object.settings.has(&model::CREASE)
            || self.model_of(object).is_some_and(|own| own.model.has_made_normals);
        model::PARAMS
            .iter()
            .copied()
            .filter(|param| has_crease || **param != model::CREASE)
            .collect()
    }

    pub(super) fn camera_chooser(&self) -> Option<Field> {
        let cameras = self.stage()?.model_cameras(self.playback.time);
        let current =
            cameras.iter().position(|(_, table)| Camera::new(table) == self.navigator.pose.camera);
        let names = cameras.iter().enumerate().map(|(index, (name, _))| match name.is_empty() {
            true => tr!("Camera {index}", index = index),
            false => (*name).into(),
        });
        (!cameras.is_empty()).then(|| Field {
            address: Address::ModelCamera,
            control: "choice",
            label: tr!("View"),
            help: tr!("Looks through one of the cameras that the model brings."),
            texts: [tr!("Free")].into_iter().chain(names).collect(),
            chosen: current.map_or(0, |index| index as i32 + 1),
            ..Field::default()
        })
    }

    /// `choice` counts the cameras from 1, and 0 frames the scene.
    pub(super) fn look_through(&mut self, choice: usize) {
        let Some(stage) = self.stage() else { return };
        let chosen = choice
            .checked_sub(1)
            .and_then(|index| stage.model_cameras(self.playback.time).into_iter().nth(index));
        let camera =
            chosen.map_or_else(|| stage.framing(self.aspect()), |(_, table)| Camera::new(&table));
        self.navigator.pose = Pose { camera, anchor: stage.bounds.centre };
    }
}
