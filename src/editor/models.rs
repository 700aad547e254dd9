//! What the window does with models alone: adding one, and its section of the sidebar.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

use super::Editor;
use super::fields::{Address, Field};
use super::job::Job;
use super::navigator::Pose;
use crate::formats::{files, input};
use crate::frame::{Assets, LoadedModel, Opened};
use crate::param::{AnyParam, Value, params};
use crate::scene::{Camera, NAME, Object, Scene, model, object};
use crate::text::{excerpt, tr, translate};

impl Editor {
    /// The object's loaded model, or `None` if it has none, is hidden or is still loading.
    pub(super) fn model_of(&self, object: &Object) -> Option<&Arc<LoadedModel>> {
        self.render_scene()?.models.get(&object.id).filter(|loaded| {
            Some(loaded.model.files[0].as_path()) == object.file().map(AsRef::as_ref)
        })
    }

    pub fn add_model(&mut self, path: PathBuf) {
        self.loading.adding = Some(Job::start(&self.waker, move |progress| {
            let mut assets = Assets::default();
            let opened =
                Opened::from_input(input::of_model(&path, progress)?, &[], &mut assets, progress)?;
            Ok((opened, assets))
        }));
    }

    /// Takes in a model that has finished loading, and places it beside the scene's objects.
    pub(super) fn collect_added_model(&mut self) {
        let (opened, assets) = match Job::collect(&mut self.loading.adding) {
            Some(Ok(added)) => added,
            Some(Err(problem)) => return self.report(problem),
            None => return,
        };
        let beside = opened.render_scene.bounds.offset_beside(self.bounds());
        let mut added = opened.scene;
        let offset = if self.scene.objects.is_empty() { DVec3::ZERO } else { self.snapped(beside) };
        let Some(object) = added.objects.first_mut().map(Arc::make_mut) else { return };
        let id = object.id;
        let step = tr!("Add {name}", name = excerpt(object.name()));
        object.settings.set(&NAME, Some(self.scene.free_name(object.name())));
        if let Some(shown) = &mut self.shown {
            shown.assets.absorb(assets);
        }
        if self.command(step, |scene| scene.append_objects(&added, offset)).is_some() {
            self.select(Some(id));
            self.loading.to_frame = Some(id);
        }
    }

    /// Frames the selected model once it is built, if a key has changed that can move it out of
    /// view.
    pub(super) fn follow_model(&mut self, before: &Scene) {
        let Some((new, old)) =
            self.selected_object().and_then(|object| Some((object, before.object(object.id)?)))
        else {
            return;
        };
        if params![model::FILE, model::Z_UP, model::CENTERED]
            .iter()
            .any(|key| new.settings.value(key) != old.settings.value(key))
        {
            self.loading.to_frame = self.selection;
        }
    }

    /// Changes the selected object's model file. Another model has other materials, so the parts'
    /// settings are dropped, unless it replaces a placeholder and so is the same model found again.
    pub(super) fn change_model(&mut self, path: &Path) {
        let Some(old) = self.selected_object() else { return };
        let id = old.id;
        let before = self.scene.clone();
        let is_lost = self.model_of(old).is_none_or(|loaded| loaded.problem.is_some());
        let new = Object::of_file(&files::absolute(path));
        self.command(tr!("Change {field}", field = translate(model::FILE.label)), |scene| {
            let Some(object) = scene.object_mut(id).filter(|object| object.file() != new.file())
            else {
                return Ok(());
            };
            if object.file().is_some_and(|path| Object::of_file(path).name() == object.name()) {
                object.settings.set(&NAME, Some(new.name().into()));
            }
            object.settings = object.settings.overlaid(&new.settings);
            object.parts.retain(|_, _| is_lost);
            Ok(())
        });
        self.follow_model(&before);
    }

    pub(super) fn frame_if_awaited(&mut self) {
        let is_built = self.built().is_some();
        let Some(id) = self.loading.to_frame.take_if(|_| is_built) else { return };
        if self.scene_camera.table().is_none() && !self.has_camera_moved() {
            self.reset_camera();
        } else if let Some(bounds) =
            self.render_scene().and_then(|render_scene| render_scene.bounds_of(id))
        {
            self.frame_unasked(bounds);
        }
    }

    /// The middle of a model in its object's space. Turning and scaling keep it where it is.
    pub(super) fn pivot_of(&self, object: &Object) -> DVec3 {
        self.model_of(object).map_or(DVec3::ZERO, |loaded| {
            loaded.object_from_model(object).transform_point3(loaded.model.bounding_box.centre)
        })
    }

    /// Adds the position that keeps the pivot of `before` in place, to a new rotation or scale.
    pub(super) fn about_pivot(
        &self,
        before: &Object,
        mut values: Vec<(&'static AnyParam, Value)>,
    ) -> Vec<(&'static AnyParam, Value)> {
        let pivot = self.pivot_of(before);
        if pivot != DVec3::ZERO && !values.iter().any(|(param, _)| **param == object::POSITION) {
            let mut settings = before.settings.clone();
            for (param, value) in &values {
                settings.set_value(param, value.clone());
            }
            let [old, new] = [before, &Object { settings, ..before.clone() }].map(|object| {
                object.transform().world_from_object(self.playback.time).transform_point3(pivot)
            });
            values.push((
                &object::POSITION,
                Value::Vector((before.transform().position + old - new).map(crate::text::tidy)),
            ));
        }
        values
    }

    /// The keys that have an effect on this model.
    pub(super) fn model_params(&self, object: &Object) -> Vec<&'static AnyParam> {
        let has_crease = object.settings.has(&model::CREASE)
            || self.model_of(object).is_some_and(|loaded| loaded.model.has_generated_normals);
        model::PARAMS
            .iter()
            .copied()
            .filter(|param| has_crease || **param != model::CREASE)
            .collect()
    }

    pub(super) fn camera_chooser(&self) -> Option<Field> {
        let cameras = self.render_scene()?.model_cameras(self.playback.time);
        let current =
            cameras.iter().position(|(_, table)| Camera::new(table) == self.navigator.pose.camera);
        let names = cameras.iter().enumerate().map(|(index, (name, _))| {
            if name.is_empty() { tr!("Camera {index}", index = index) } else { (*name).into() }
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

    /// Looks through one of the models' cameras. `choice` counts them from 1, and 0 frames the
    /// scene.
    pub(super) fn look_through(&mut self, choice: usize) {
        let Some(render_scene) = self.render_scene() else { return };
        let chosen = choice.checked_sub(1).and_then(|index| {
            render_scene.model_cameras(self.playback.time).into_iter().nth(index)
        });
        let camera = chosen
            .map_or_else(|| render_scene.framing(self.aspect()), |(_, table)| Camera::new(&table));
        self.navigator.pose = Pose { camera, anchor: render_scene.bounds.centre };
    }
}
