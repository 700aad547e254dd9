//! The one way that the scene changes: named edits, gestures, undo and redo.

use std::sync::Arc;

use super::Editor;
use super::navigator::Pose;
use super::scene_camera::Viewpoint;
use crate::edit::HistoryDirection;
use crate::problem::{Problem, Result};
use crate::scene::Scene;
use crate::text::tr;

type Snapshot = crate::edit::Snapshot<Viewpoint>;

/// A drag in progress. All its edits make one undo step.
pub struct Gesture {
    before: Snapshot,
    viewpoint: Viewpoint,
    /// The name of the gesture's last edit, which becomes the undo step's name.
    name: String,
}

impl Gesture {
    /// Where the camera was at the start.
    pub fn pose(&self) -> Pose {
        self.viewpoint.pose
    }
}

impl Editor {
    fn snapshot(&self) -> Snapshot {
        Snapshot { scene: self.scene.clone(), selection: self.selection, viewpoint: None }
    }

    fn snapshot_with_camera(&self) -> Snapshot {
        Snapshot { viewpoint: Some(self.viewpoint()), ..self.snapshot() }
    }

    /// Moves the camera as an undo step. Ordinary drags and flights are not undone.
    pub(super) fn move_camera(&mut self, name: String, change: impl FnOnce(&mut Self)) {
        self.history.record(name, self.snapshot_with_camera());
        change(self);
    }

    /// Changes the camera's keys, which counts as an edit. After an error nothing has changed.
    pub(super) fn edit_camera(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.check_is_editable()?;
        let before = self.snapshot_with_camera();
        change(self)?;
        if before.viewpoint != Some(self.viewpoint()) {
            self.record_step(name, before);
            self.news = None;
            self.update_recovery_copy();
        }
        Ok(())
    }

    fn check_is_editable(&self) -> Result<()> {
        if !self.is_opening() {
            return Ok(());
        }
        Err(Problem::new(tr!("Another scene is being opened."), tr!("Wait for it, or cancel it.")))
    }

    /// Records an undo step. During a gesture it only sets the name, and the step is recorded at
    /// the end.
    fn record_step(&mut self, name: String, before: Snapshot) {
        match &mut self.gesture {
            Some(gesture) => gesture.name = name,
            None => self.history.record(name, before),
        }
    }

    /// Applies `change` as an undo step, which the Edit menu calls `name`. After an error the scene
    /// is unchanged.
    pub(super) fn edit<T>(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Scene) -> Result<T>,
    ) -> Result<T> {
        self.check_is_editable()?;
        let mut scene = Scene::clone(&self.scene);
        let result = change(&mut scene)?;
        if scene != *self.scene {
            self.record_step(name, self.snapshot());
            self.replace_scene(Arc::new(scene));
        }
        Ok(result)
    }

    /// Applies an edit, and reports any failure in the message panel.
    pub(super) fn command<T>(
        &mut self,
        name: String,
        change: impl FnOnce(&mut Scene) -> Result<T>,
    ) -> Option<T> {
        self.edit(name, change).map_err(|problem| self.report(problem)).ok()
    }

    /// Replaces the scene, as an undo step, with one that no edit made. Undo also restores any
    /// `viewpoint`.
    pub(super) fn take_step_to(
        &mut self,
        name: String,
        scene: Arc<Scene>,
        viewpoint: Option<Viewpoint>,
    ) {
        if scene != self.scene || viewpoint.is_some() {
            self.history.record(name, Snapshot { viewpoint, ..self.snapshot() });
        }
        self.replace_scene(scene);
    }

    pub(super) fn replace_scene(&mut self, scene: Arc<Scene>) {
        self.scene = scene;
        self.panel.refusal = None;
        self.news = None;
        self.select(self.selection);
        self.rebuild();
        self.update_recovery_copy();
    }

    /// Goes back to an earlier scene. A scene from the middle of a drag is not in the history, so
    /// going back to it is recorded as a step.
    pub(super) fn return_to(&mut self, scene: Arc<Scene>) {
        if self.gesture.is_none() && !self.history.travel_to(&scene, self.snapshot()) {
            self.history.record(tr!("Cancel"), self.snapshot());
        }
        self.replace_scene(scene);
    }

    /// The name of the step that Undo or Redo would take.
    pub fn next_step(&self, way: HistoryDirection) -> Option<&str> {
        self.history.next(way).filter(|_| self.gesture.is_none() && !self.is_opening())
    }

    pub(super) fn take_step(&mut self, way: HistoryDirection) {
        let step = self.history.step(way, self.snapshot_with_camera());
        if let Some(Snapshot { scene, selection, viewpoint }) = step {
            if let Some(viewpoint) = viewpoint {
                self.restore_viewpoint(viewpoint);
            }
            let before = self.scene.clone();
            self.replace_scene(scene);
            self.select(selection);
            self.follow_model(&before);
        }
    }

    pub fn begin_gesture(&mut self) {
        let gesture =
            Gesture { before: self.snapshot(), viewpoint: self.viewpoint(), name: String::new() };
        self.gesture.get_or_insert(gesture);
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn end_gesture(&mut self) {
        self.panel.dragged_from = None;
        self.interactive_quality.stop();
        if let Some(Gesture { before, viewpoint, name }) = self.gesture.take() {
            let is_camera_edited = viewpoint.scene_camera.table() != self.scene_camera.table();
            if is_camera_edited || before.scene != self.scene {
                let viewpoint = is_camera_edited.then_some(viewpoint);
                self.history.record(name, Snapshot { viewpoint, ..before });
            }
        }
        if self.shows_draft() {
            self.rebuild();
        }
        self.update_recovery_copy();
    }

    /// Handles Esc: cancels the drag, or else closes the message, the probe or the findings, or
    /// else deselects.
    pub fn escape(&mut self) {
        if let Some(Gesture { before, viewpoint, .. }) = self.gesture.take() {
            self.pointer.abandon_drag();
            self.panel.dragged_from = None;
            self.restore_viewpoint(viewpoint);
            self.replace_scene(before.scene);
        } else if !self.notices.is_empty() {
            self.dismiss_notices();
        } else if self.is_probing() {
            self.stop_probing();
        } else if self.shows_findings() {
            self.toggle_findings();
        } else {
            self.select(None);
        }
    }
}
