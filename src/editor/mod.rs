//! The open document and all that the window does to it, free of Qt.

mod camera_table;
mod commands;
mod controls;
mod draft;
mod dropping;
mod edits;
mod entry;
mod explaining;
mod exporting;
mod fields;
mod filters;
mod folders;
mod form;
mod gizmos;
mod graph;
mod interactive_quality;
mod job;
mod list;
mod loading;
mod material_assignment;
mod measuring;
mod menus;
mod models;
mod navigator;
mod options;
mod parts;
mod persistence;
mod playback;
mod pointer;
mod request;
mod scene_camera;
mod shading;
mod status;
#[cfg(test)]
mod tests;
mod watching;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DVec2;

pub use explaining::Compared;
pub use exporting::ClipboardContent;
pub use fields::Field;
pub use filters::file_filters;
pub use job::Waker;
pub use list::ListRow;
pub use menus::menu;
pub use navigator::Fly;
pub use persistence::{Intent, Places};
pub use pointer::{Button, Modifiers};
pub use request::Request;

use crate::edit::History;
use crate::formats::scene::SceneText;
use crate::frame::{Assets, Frame, RenderScene};
use crate::mesh::BoundingSphere;
use crate::param::Settings;
use crate::problem::{Problem, Result};
use crate::render::Report;
use crate::scene::{Id, Object, Scene};
use gizmos::{OverlayToggles, Tool};
use navigator::Navigator;
use persistence::{Document, Preferences, Question, Recovery, Saving};
use playback::{FrameRate, Playback};
use scene_camera::{SceneCamera, Viewpoint};

/// The state of one window: the document, its history, the camera, the tools and the background
/// jobs.
pub struct Editor {
    document: Document,
    scene: Arc<Scene>,
    selection: Option<Id>,
    history: History<Viewpoint>,
    gesture: Option<edits::Gesture>,

    /// The last scene that was built, which the viewport shows.
    shown: Option<BuiltScene>,
    waker: Waker,
    loading: loading::Loading,
    saving: Saving,
    pub exporting: exporting::Exporting,
    measuring: measuring::Measuring,
    explaining: explaining::Explaining,
    recovery: Recovery,
    shading: shading::Shading,
    watching: watching::Watching,

    pub navigator: Navigator,
    scene_camera: SceneCamera,
    pub playback: Playback,
    advanced_at: Instant,

    tool: Tool,
    shows: OverlayToggles,
    pointer: pointer::Pointer,
    panel: fields::Panel,
    /// The viewport's size in logical pixels.
    viewport: DVec2,
    question: Option<Question>,
    form: Option<form::Form>,
    /// What was entered in the forms.
    options: Settings,
    preferences: Preferences,
    preferences_file: Option<PathBuf>,
    pub is_system_dark: bool,
    /// Whether the user has chosen to quit.
    pub is_finished: bool,

    notices: Vec<Problem>,
    /// Whether an error is among the notices.
    pub has_error: bool,
    /// What was just done, for the status bar.
    news: Option<String>,
    samples: u32,
    /// How long the last frame took to draw.
    draw_time: Duration,
    frame_rate: FrameRate,
    interactive_quality: interactive_quality::InteractiveQuality,
}

/// A scene together with the render scene and the assets that were built from it.
struct BuiltScene {
    scene: Arc<Scene>,
    render_scene: Arc<RenderScene>,
    assets: Assets,
    /// Whether the render scene has a coarse stand-in for the selection.
    is_draft: bool,
}

impl Editor {
    pub fn new(waker: Waker, places: Places) -> Self {
        let scene = Scene::default();
        let navigator = Navigator::default();
        let mut editor = Self {
            document: Document::new(
                SceneText::generated(String::new(), "version = 1\n".into()),
                &scene,
            ),
            scene: Arc::new(scene),
            selection: None,
            history: History::default(),
            gesture: None,
            shown: None,
            shading: shading::Shading::new(places.opener),
            watching: watching::Watching::new(places.watches.then(|| waker.clone())),
            waker,
            loading: Default::default(),
            saving: Saving::default(),
            exporting: Default::default(),
            measuring: Default::default(),
            explaining: Default::default(),
            recovery: Recovery::new(places.recovery),
            scene_camera: SceneCamera::new(navigator.pose.camera),
            navigator,
            playback: Playback::default(),
            advanced_at: Instant::now(),
            tool: Tool::Turn,
            shows: OverlayToggles { crosshair: true, readout: true, lamps: true, grid: false },
            pointer: Default::default(),
            panel: Default::default(),
            viewport: DVec2::new(960.0, 660.0),
            question: None,
            form: None,
            options: Settings::default(),
            preferences: Preferences::default(),
            preferences_file: places.preferences,
            is_system_dark: true,
            is_finished: false,
            notices: Vec::new(),
            has_error: false,
            news: None,
            samples: 0,
            draw_time: Duration::ZERO,
            frame_rate: FrameRate::default(),
            interactive_quality: Default::default(),
        };
        editor.load_preferences();
        editor
    }

    /// Takes in what the jobs have finished.
    pub fn collect(&mut self) {
        self.collect_loading();
        self.collect_save();
        self.collect_export();
        self.collect_recovery_copy();
        self.collect_explanations();
        self.collect_openings();
        self.collect_changes();
        self.collect_lods();
        self.measure();
    }

    /// Whether no background job is running or waiting to be collected.
    pub fn is_idle(&self) -> bool {
        !(self.is_working()
            || self.saving.job.is_some()
            || self.recovery.is_writing()
            || self.measuring.job.is_some()
            || self.is_checking()
            || self.is_rereading()
            || self.interactive_quality.is_making_lods())
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    /// What the viewport is to draw.
    pub fn frame(&self) -> Option<Frame> {
        Some(Frame {
            render_scene: self.render_scene()?.clone(),
            camera: self.navigator.pose.camera,
            time: self.playback.time,
            is_transparent: false,
            gizmos: self.gizmos(),
        })
    }

    fn render_scene(&self) -> Option<&Arc<RenderScene>> {
        self.shown.as_ref().map(|shown| &shown.render_scene)
    }

    /// The last built scene, or `None` if the document has been edited since.
    fn built(&self) -> Option<&BuiltScene> {
        self.shown.as_ref().filter(|shown| Arc::ptr_eq(&shown.scene, &self.scene))
    }

    fn bounds(&self) -> BoundingSphere {
        self.render_scene().map_or(BoundingSphere::UNIT, |render_scene| render_scene.bounds)
    }

    fn aspect(&self) -> f64 {
        self.viewport.x / self.viewport.y
    }

    pub fn resize(&mut self, viewport: DVec2) {
        let is_framed = self.is_framed();
        self.viewport = viewport.max(DVec2::ONE);
        if is_framed {
            self.reset_camera();
        }
    }

    pub fn has_spin(&self) -> bool {
        self.render_scene().is_some_and(|render_scene| render_scene.is_animated)
    }

    fn is_prompting(&self) -> bool {
        self.question.is_some() || self.form.is_some() || self.compared().is_some()
    }

    fn is_spinning(&self) -> bool {
        self.playback.is_playing
            && !self.pointer.is_held()
            && !self.is_prompting()
            && self.has_spin()
    }

    /// Handles the press or release of a fly key. With Ctrl or Alt a letter is a shortcut, and does
    /// not fly.
    pub fn fly_key(&mut self, key: Fly, modifiers: Modifiers, is_down: bool) {
        self.navigator.hold(Fly::Faster, modifiers.shift);
        let flies = is_down && !modifiers.control && !modifiers.alt;
        self.navigator.take_key(key, flies, self.advanced_at);
    }

    /// Whether the window's timer has to run.
    pub fn is_moving(&self) -> bool {
        self.is_spinning() || self.navigator.is_flying() || self.is_interactive()
    }

    /// Brings the spin and the flight up to `now`. It runs before every input as well as on the
    /// timer, so that the result does not depend on the frame rate.
    pub fn advance(&mut self, now: Instant) {
        let seconds = now.saturating_duration_since(self.advanced_at).as_secs_f64();
        self.advanced_at = now;
        if self.is_spinning() {
            self.playback.time += seconds * self.playback.speed;
        }
        self.navigator.fly(seconds);
        self.probe_at_crosshair_in_flight();
    }

    pub fn frame_drawn(&mut self, outcome: Result<Report>) {
        if self.is_moving() {
            self.frame_rate.count_frame(Instant::now());
        } else {
            self.frame_rate = FrameRate::default();
        }
        match outcome {
            Ok(report) => {
                self.samples = report.samples;
                self.draw_time = report.time;
                self.time_frame(&report);
                report.notices.into_iter().for_each(|notice| self.warn(notice));
                report.failures.into_iter().for_each(|failure| self.report(failure));
                self.take_reading(report.reading);
                self.check_when_still();
            }
            Err(problem) => self.report(problem),
        }
    }

    pub fn selection(&self) -> Option<Id> {
        self.selection
    }

    pub fn selected_object(&self) -> Option<&Object> {
        self.scene.object(self.selection?)
    }

    pub fn select(&mut self, id: Option<Id>) {
        let id = id.filter(|id| self.scene.settings(*id).is_some());
        if id != self.selection {
            // Between two objects or two lights, the same field stays in view.
            let kind = |id: Option<Id>| id.map(|id| self.scene.light(id).is_some());
            self.panel.rewinds += i32::from(kind(id) != kind(self.selection));
            self.selection = id;
            self.panel.part = None;
            self.panel.refusal = None;
            self.measure();
        }
    }
}
