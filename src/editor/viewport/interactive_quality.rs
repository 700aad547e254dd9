//! When the viewport may draw LODs: while the user moves something, and frames are slow.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::editor::jobs::{Job, Jobs};
use crate::editor::notices::Notices;
use crate::frame::{FrameTimer, RenderScene};
use crate::render::Report;

/// The limits of the idle time before a full-quality frame. That frame follows once a held pointer
/// or the wheel has rested as long as it takes to draw. Nothing moves while it is drawn, so a short
/// pause must not start it.
const REST: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1500)];

/// The state that decides when the viewport draws LODs, and the job that makes them.
pub struct InteractiveQuality {
    jobs: Jobs,
    frame_timer: FrameTimer,
    moved_at: Option<Instant>,
    /// The render scene on screen.
    render_scene: Option<Arc<RenderScene>>,
    simplifying: Option<Job<()>>,
    /// Whether making LODs for the current meshes failed. Every frame would otherwise try again.
    has_failed: bool,
}

impl InteractiveQuality {
    pub fn new(jobs: Jobs) -> Self {
        Self {
            jobs,
            frame_timer: FrameTimer::default(),
            moved_at: None,
            render_scene: None,
            simplifying: None,
            has_failed: false,
        }
    }

    pub fn note_motion(&mut self, now: Instant) {
        self.moved_at = Some(now);
    }

    pub fn end_motion(&mut self) {
        self.moved_at = None;
    }

    /// Whether the frame at `now` should use the LODs.
    pub fn is_active(&self, now: Instant, is_flying: bool) -> bool {
        let rest = self.frame_timer.last_frame().clamp(REST[0], REST[1]);
        let is_recent = |moved_at: Instant| now - moved_at < rest;
        self.frame_timer.is_slow() && (is_flying || self.moved_at.is_some_and(is_recent))
    }

    /// Counts a frame's time, and starts to make LODs if frames may be slow.
    pub fn time_frame(&mut self, report: &Report) {
        if !report.is_simplified {
            self.frame_timer.count(report.time);
        }
        if self.frame_timer.may_be_slow()
            && self.simplifying.is_none()
            && !self.has_failed
            && let Some(render_scene) = self.render_scene.clone()
            && render_scene.lacks_lods()
        {
            self.simplifying =
                Some(self.jobs.start(move |progress| render_scene.make_lods(progress)));
        }
    }

    /// Follows the render scene on screen. If a mesh has gone, the LOD job is cancelled and its
    /// failure forgotten.
    pub fn follow(&mut self, next: Option<&Arc<RenderScene>>) {
        if self.render_scene.as_ref() == next {
            return;
        }
        let has_begun = self.simplifying.is_some() || self.has_failed;
        if let Some((former, next)) = self.render_scene.as_ref().zip(next)
            && has_begun
            && !next.has_all_meshes_of(former)
        {
            self.simplifying = None;
            self.has_failed = false;
        }
        self.render_scene = next.cloned();
    }

    pub fn poll(&mut self, notices: &mut Notices) {
        if let Some(Err(problem)) = Job::take_result(&mut self.simplifying) {
            self.has_failed = true;
            notices.report(problem);
        }
    }
}
