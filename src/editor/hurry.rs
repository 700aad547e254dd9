//! When the viewport may draw simplified meshes: while the user moves something, and frames are slow.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Editor;
use super::job::Job;
use crate::frame::{Pace, Stage};
use crate::render::Report;

/// The full picture follows once a held pointer or the wheel has rested as long as that picture
/// takes, within these limits. Nothing moves while it is drawn, so a short pause must not start it.
const REST: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(1500)];

#[derive(Default)]
pub struct Hurry {
    pace: Pace,
    moved_at: Option<Instant>,
    simplifying: Option<Job<()>>,
    /// Simplifying the present meshes failed, and every frame would try it again.
    has_failed: bool,
    pub is_last_frame_simplified: bool,
}

impl Hurry {
    pub fn stop(&mut self) {
        self.moved_at = None;
    }
}

impl Editor {
    pub(super) fn note_motion(&mut self) {
        self.hurry.moved_at = Some(self.advanced_at);
    }

    pub(super) fn is_hurried(&self) -> bool {
        let rest = self.hurry.pace.last_frame().clamp(REST[0], REST[1]);
        let is_recent = |moved_at: Instant| self.advanced_at - moved_at < rest;
        self.hurry.pace.is_slow()
            && (self.navigator.is_flying() || self.hurry.moved_at.is_some_and(is_recent))
    }

    pub(super) fn keep_pace(&mut self, report: &Report) {
        self.hurry.is_last_frame_simplified = report.is_simplified;
        if !report.is_simplified {
            self.hurry.pace.count(report.time);
        }
        let is_wanted = self.hurry.pace.may_be_slow()
            && self.hurry.simplifying.is_none()
            && !self.hurry.has_failed;
        if let Some(stage) = self.stage().filter(|own| is_wanted && own.lacks_levels()).cloned() {
            let job = Job::start(&self.waker, move |progress| stage.make_levels(progress));
            self.hurry.simplifying = Some(job);
        }
    }

    /// Ends the work on meshes that the next stage does not have.
    pub(super) fn stop_simplifying_for(&mut self, next: &Stage) {
        let is_outdated = |stage: &Arc<Stage>| !next.has_all_meshes_of(stage);
        let has_begun = self.hurry.simplifying.is_some() || self.hurry.has_failed;
        if has_begun && self.stage().is_some_and(is_outdated) {
            (self.hurry.simplifying, self.hurry.has_failed) = (None, false);
        }
    }

    pub(super) fn collect_levels(&mut self) {
        if let Some(Err(problem)) = Job::collect(&mut self.hurry.simplifying) {
            self.hurry.has_failed = true;
            self.report(problem);
        }
    }
}
