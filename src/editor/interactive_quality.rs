//! When the viewport may draw LODs: while the user moves something, and frames are slow.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Editor;
use super::job::Job;
use crate::frame::{FrameTimer, RenderScene};
use crate::render::Report;

/// The limits of the idle time before a full-quality frame. That frame follows once a held pointer
/// or the wheel has rested as long as it takes to draw. Nothing moves while it is drawn, so a short
/// pause must not start it.
const REST: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1500)];

/// The state that decides when the viewport draws LODs, and the job that makes them.
#[derive(Default)]
pub struct InteractiveQuality {
    frame_timer: FrameTimer,
    moved_at: Option<Instant>,
    simplifying: Option<Job<()>>,
    /// Whether making LODs for the current meshes failed. Every frame would otherwise try again.
    has_failed: bool,
    pub is_last_frame_simplified: bool,
}

impl InteractiveQuality {
    pub fn is_making_lods(&self) -> bool {
        self.simplifying.is_some()
    }

    pub fn stop(&mut self) {
        self.moved_at = None;
    }
}

impl Editor {
    pub(super) fn note_motion(&mut self) {
        self.interactive_quality.moved_at = Some(self.advanced_at);
    }

    pub(super) fn is_interactive(&self) -> bool {
        let rest = self.interactive_quality.frame_timer.last_frame().clamp(REST[0], REST[1]);
        let is_recent = |moved_at: Instant| self.advanced_at - moved_at < rest;
        self.interactive_quality.frame_timer.is_slow()
            && (self.navigator.is_flying()
                || self.interactive_quality.moved_at.is_some_and(is_recent))
    }

    pub(super) fn time_frame(&mut self, report: &Report) {
        self.interactive_quality.is_last_frame_simplified = report.is_simplified;
        if !report.is_simplified {
            self.interactive_quality.frame_timer.count(report.time);
        }
        let is_wanted = self.interactive_quality.frame_timer.may_be_slow()
            && self.interactive_quality.simplifying.is_none()
            && !self.interactive_quality.has_failed;
        if let Some(render_scene) = self
            .render_scene()
            .filter(|render_scene| is_wanted && render_scene.lacks_lods())
            .cloned()
        {
            let job = Job::start(&self.waker, move |progress| render_scene.make_lods(progress));
            self.interactive_quality.simplifying = Some(job);
        }
    }

    /// Cancels the LOD job and forgets its failure, if `next` lacks some of the current meshes.
    pub(super) fn stop_simplifying_for(&mut self, next: &RenderScene) {
        let is_outdated = |render_scene: &Arc<RenderScene>| !next.has_all_meshes_of(render_scene);
        let has_begun =
            self.interactive_quality.simplifying.is_some() || self.interactive_quality.has_failed;
        if has_begun && self.render_scene().is_some_and(is_outdated) {
            self.interactive_quality.simplifying = None;
            self.interactive_quality.has_failed = false;
        }
    }

    pub(super) fn collect_lods(&mut self) {
        if let Some(Err(problem)) = Job::collect(&mut self.interactive_quality.simplifying) {
            self.interactive_quality.has_failed = true;
            self.report(problem);
        }
    }
}
