//! Opening inputs and rebuilding the render scene, in the background.

use std::sync::Arc;
use std::time::Instant;

use super::job::Job;
use super::persistence::RecoveryCopy;
use super::request::{Loaded, Request};
use super::{BuiltScene, Editor};
use crate::edit::History;
use crate::formats::input;
use crate::formats::scene::SceneText;
use crate::frame::{Assets, Opened, RenderScene, compiler};
use crate::mesh::BoundingSphere;
use crate::param::Settings;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::{Id, Scene};
use crate::text::tr;

/// The background jobs that open, extend and build the scene, and what waits for them.
#[derive(Default)]
pub struct Loading {
    opening: Option<Job<Loaded>>,
    building: Option<Job<BuiltScene>>,
    pub adding: Option<Job<(Opened, Assets)>>,
    pub inspections: super::material_assignment::Inspections,
    /// The object to frame once the scene is built.
    pub to_frame: Option<Id>,
    /// The object to frame if a typed size makes it enclose the camera.
    pub to_keep_in_view: Option<Id>,
    /// Whether some file has changed since the last build began.
    has_new_files: bool,
    /// The last scene that was built in full, and not as a draft.
    last_full_scene: Arc<Scene>,
}

impl Editor {
    fn start_opening(&mut self, load: impl FnOnce(&Progress) -> Result<Loaded> + Send + 'static) {
        self.loading.opening = Some(Job::start(&self.waker, load));
    }

    /// Opens `request` in the background, without asking about unsaved changes.
    pub fn open(&mut self, request: Request) {
        self.await_files(&request);
        self.start_opening(move |progress| request.load(progress));
    }

    pub(super) fn open_empty(&mut self) {
        self.shows.grid = true;
        let text = SceneText::generated(tr!("Untitled"), input::EMPTY.into());
        self.start_opening(|progress| {
            Loaded::new(|assets| Opened::from_text(text, &[], assets, progress))
        });
    }

    pub(super) fn open_recovery_copy(&mut self, copy: RecoveryCopy) {
        self.start_opening(|progress| {
            let mut text = SceneText::from_file(&copy.path)?;
            text.path = Some(copy.origin().into());
            let mut loaded = Loaded::new(|assets| Opened::from_text(text, &[], assets, progress))?;
            loaded.document.label = copy.label.clone();
            loaded.document.saved = None;
            Ok(Loaded { copy: Some(copy), ..loaded })
        });
    }

    pub(super) fn stop_opening(&mut self) {
        self.loading.opening = None;
        self.rebuild();
    }

    pub(super) fn is_opening(&self) -> bool {
        self.loading.opening.is_some()
    }

    pub(super) fn reload_assets(&mut self) {
        self.loading.has_new_files = true;
        self.rebuild();
    }

    /// Cancels loading and waits for the shader compiler. The GL driver must be idle when the
    /// process ends.
    pub(super) fn stop_compiling(&mut self) {
        self.loading.opening = None;
        self.loading.building = None;
        drop(compiler());
    }

    /// Starts to build the scene, unless a build is running: that one's end starts the next, so
    /// the picture keeps following a drag however slow a build is.
    pub(super) fn rebuild(&mut self) {
        let is_shown = self.built().is_some();
        let is_outdated_draft = self.shows_draft() && self.panel.dragged_from.is_none();
        let is_current = is_shown && !is_outdated_draft && !self.loading.has_new_files;
        if is_current || self.loading.building.is_some() {
            return;
        }
        self.loading.has_new_files = false;
        let scene = self.scene.clone();
        let draft = self.draft();
        let mut assets = self.shown.as_ref().map(|shown| shown.assets.clone()).unwrap_or_default();
        self.loading.building = Some(Job::start(&self.waker, move |progress| {
            let mut render_scene = RenderScene::build(
                draft.as_ref().map_or(&scene, |draft| &draft.scene),
                &mut assets,
                progress,
            )?;
            render_scene.triangles += draft.as_ref().map_or(0, |draft| draft.saved_triangles);
            Ok(BuiltScene {
                scene,
                render_scene: Arc::new(render_scene),
                assets,
                is_draft: draft.is_some(),
            })
        }));
    }

    pub(super) fn collect_loading(&mut self) {
        self.collect_added_model();
        self.collect_inspections();
        match Job::collect(&mut self.loading.building) {
            Some(Ok(shown)) => {
                self.update_notices(&shown.render_scene);
                self.keep_in_view(&shown);
                self.show(shown);
                self.frame_if_awaited();
                self.rebuild();
            }
            Some(Err(problem)) => {
                self.report(problem);
                self.return_to_shown();
            }
            None => {}
        }
        match Job::collect(&mut self.loading.opening) {
            Some(Ok(loaded)) => self.adopt(loaded),
            Some(Err(problem)) => {
                self.report(problem);
                self.rebuild();
            }
            None => {}
        }
    }

    fn keep_in_view(&mut self, next: &BuiltScene) {
        let is_last = Arc::ptr_eq(&next.scene, &self.scene);
        let Some(id) = self.loading.to_keep_in_view.take_if(|_| is_last) else { return };
        let eye = self.navigator.pose.camera.position;
        let old = self.render_scene().and_then(|render_scene| render_scene.bounds_of(id));
        let encloses_eye = |bounds: BoundingSphere| bounds.centre.distance(eye) < bounds.radius;
        if let Some((old, new)) = old.zip(next.render_scene.bounds_of(id))
            && new.radius > 2.0 * old.radius
            && encloses_eye(new)
            && !encloses_eye(old)
        {
            self.loading.to_frame = Some(id);
        }
    }

    fn show(&mut self, shown: BuiltScene) {
        self.advance(Instant::now());
        self.navigator.scene_radius = shown.render_scene.bounds.radius;
        if !shown.is_draft {
            self.loading.last_full_scene = shown.scene.clone();
        }
        self.stop_simplifying_for(&shown.render_scene);
        self.shown = Some(shown);
        if self.built().is_some() {
            self.end_reload(true);
        }
        self.follow_files();
    }

    fn adopt(&mut self, loaded: Loaded) {
        let Loaded { document, shown, errors, sets, time, overrides, file, copy } = loaded;
        self.loading.building = None;
        self.gesture = None;
        self.history = History::default();
        self.loading.adding = None;
        self.loading.to_frame = None;
        self.loading.inspections.clear();
        self.pointer.abandon_drag();
        self.recovery.finish(true);
        self.recovery.current = copy;
        self.document = document;
        self.options = Settings::default();
        self.navigator.pose.anchor = shown.render_scene.bounds.centre;
        let scene = shown.scene.clone();
        let warnings = shown.render_scene.warnings.clone();
        self.show(shown);
        self.take_camera_of_document(true);
        self.replace_scene(scene);
        if let [only] = &self.scene.objects[..] {
            self.select(Some(only.id));
        }
        self.playback.time = time;
        self.follow_document(overrides);
        self.dismiss_notices();
        self.panel.sets.clear();
        self.panel.rewinds += 1;
        self.forget_explanations();
        sets.into_iter().for_each(|(id, set)| self.show_set(id, set));
        warnings.into_iter().for_each(|warning| self.warn(warning));
        errors.into_iter().for_each(|problem| self.report(problem));
        if let Some(path) = file {
            self.remember_file(path);
        }
    }

    /// Reports what newly fails, and withdraws the reports of what no longer does.
    fn update_notices(&mut self, next: &RenderScene) {
        let problems = |render_scene: &RenderScene| -> Vec<(Problem, bool)> {
            let errors = render_scene.errors.iter().map(|(_, problem)| (problem.clone(), true));
            render_scene
                .warnings
                .iter()
                .map(|problem| (problem.clone(), false))
                .chain(errors)
                .collect()
        };
        let old =
            self.render_scene().map(|render_scene| problems(render_scene)).unwrap_or_default();
        let new = problems(next);
        for (resolved, _) in old.iter().filter(|entry| !new.contains(entry)) {
            self.notices.retain(|notice| notice.cause != resolved.cause);
        }
        for (problem, is_error) in new.into_iter().filter(|entry| !old.contains(entry)) {
            if is_error { self.report(problem) } else { self.warn(problem) }
        }
    }

    /// Goes back to the last fully built scene. A draft would not do, since its real mesh may be
    /// what failed or was cancelled.
    fn return_to_shown(&mut self) {
        self.loading.to_frame = None;
        self.end_reload(false);
        self.return_to(self.loading.last_full_scene.clone());
    }

    pub fn is_working(&self) -> bool {
        self.is_opening()
            || self.loading.building.is_some()
            || self.loading.adding.is_some()
            || !self.loading.inspections.is_empty()
            || self.exporting.job.is_some()
            || self.comparison_job().is_some()
    }

    /// The running job's progress from 0 to 1, once it has taken long enough to show it.
    pub fn progress(&self) -> Option<f64> {
        (self.exporting.job.as_ref().and_then(Job::overdue_progress))
            .or_else(|| self.comparison_job()?.overdue_progress())
            .or_else(|| self.loading.opening.as_ref()?.overdue_progress())
            .or_else(|| self.loading.adding.as_ref()?.overdue_progress())
            .or_else(|| self.loading.inspections.front()?.as_ref()?.overdue_progress())
            .or_else(|| self.loading.building.as_ref()?.overdue_progress())
    }

    /// Cancels an export, a comparison, an opening, or a model or maps being added. Otherwise it
    /// takes back the edits that are still being built.
    pub fn cancel_work(&mut self) {
        if let Some(job) = &self.exporting.job {
            job.cancel();
        } else if let Some(job) = self.comparison_job() {
            job.cancel();
        } else if self.is_opening() {
            self.stop_opening();
        } else if self.loading.adding.is_some() {
            self.loading.adding = None;
        } else if !self.loading.inspections.is_empty() {
            self.loading.inspections.clear();
        } else if self.loading.building.take().is_some() {
            self.return_to_shown();
        }
    }
}
