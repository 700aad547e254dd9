//! Decides whether a frame is sure to be quick, so that the window's render thread may draw it.

use std::sync::{Arc, Weak};
use std::time::Duration;

use super::governor::QualityGovernor;
use crate::frame::{Activity, Frame, Quality, RenderScene};
use crate::render::request::Report;

/// A frame that is expected to take longer than this goes to the worker.
const QUICK_FRAME: Duration = Duration::from_millis(40);
/// The most triangles that a GPU is trusted to draw quickly before they have been timed.
const TRUSTED_TRIANGLES: u64 = 500_000;

/// What is known of how long the current scene takes.
#[derive(Default)]
pub struct Router {
    /// Whether the window's context is a software renderer.
    is_on_cpu: bool,
    /// Whether the worker has a GPU and the window none, so that its times say nothing here.
    is_worker_quicker: bool,
    /// Whether the worker's last finished picture was not quick, warm-up included.
    was_worker_slow: bool,
    scene: Weak<RenderScene>,
    /// Which qualities have been timed with `scene`.
    is_timed: [bool; Quality::LEVELS],
    /// Whether the window's context would have to decode images of `scene` again.
    lacks_images: bool,
}

/// Whether a scene may well take long, before it has been timed.
fn looks_slow(render_scene: &RenderScene) -> bool {
    render_scene.triangles > TRUSTED_TRIANGLES || render_scene.has_sampled_lighting()
}

impl Router {
    pub fn new(is_on_cpu: bool) -> Self {
        Self { is_on_cpu, ..Self::default() }
    }

    /// Follows the scene that is to be drawn. Returns whether it is a new one.
    pub fn follow(&mut self, render_scene: &Arc<RenderScene>) -> bool {
        let is_new = self.scene.as_ptr() != Arc::as_ptr(render_scene);
        if is_new {
            self.scene = Arc::downgrade(render_scene);
            self.is_timed = Default::default();
            self.lacks_images = false;
        }
        is_new
    }

    /// Notes that the governor has the time of this frame.
    pub fn note_timed(&mut self, frame: &Frame) {
        if self.scene.as_ptr() == Arc::as_ptr(&frame.render_scene) {
            self.is_timed[frame.quality.level()] = true;
        }
    }

    pub fn note_workers_report(&mut self, report: &Report, is_from_cpu: bool) {
        self.is_worker_quicker = self.is_on_cpu && !is_from_cpu;
        if !report.quality.is_draft() && !report.is_reused {
            self.was_worker_slow = report.time > QUICK_FRAME;
        }
    }

    pub fn note_lack_of_images(&mut self) {
        self.lacks_images = true;
    }

    /// Whether the finished picture is expected to keep the user waiting.
    pub fn is_slow(&self, render_scene: &RenderScene, governor: &QualityGovernor) -> bool {
        match governor.is_full_quality_slow() {
            Some(true) => true,
            Some(false) if self.is_timed[Quality::FULL.level()] || !self.is_on_cpu => false,
            // Glass doubles the shaders, and a software renderer compiles each again for drafts. With
            // a draft first, the first drag need not wait for that.
            _ => looks_slow(render_scene) || self.is_on_cpu && render_scene.has_transmission(),
        }
    }

    /// Whether a frame of the followed scene may be drawn on the window's render thread.
    pub fn is_quick(&self, frame: &Frame, activity: Activity, governor: &QualityGovernor) -> bool {
        let Frame { render_scene, quality, .. } = frame;
        // A user's shader cannot be stopped, and a jump of the camera may fill the picture with it.
        let has_custom_shaders = render_scene.has_custom_shaders();
        let may_jump = has_custom_shaders && activity == Activity::Rest;
        let is_trusted = !self.is_on_cpu && !has_custom_shaders && !looks_slow(render_scene);
        let is_expected_quick = match governor.latest(*quality) {
            Some(time) => {
                time <= QUICK_FRAME && (is_trusted || self.is_timed[quality.level()] && !may_jump)
            }
            None => is_trusted && (quality.is_draft() || !self.was_worker_slow),
        };
        // What a software renderer is slow to draw, it is slow to compile, for a draft too.
        let is_slow = governor.is_full_quality_slow() == Some(true)
            && (self.is_on_cpu || !quality.is_draft());
        is_expected_quick
            && !is_slow
            && !self.is_worker_quicker
            && !self.would_stall_at_first(render_scene)
    }

    /// Whether the first frame in the window's context would take long to decode, upload or compile.
    fn would_stall_at_first(&self, render_scene: &RenderScene) -> bool {
        let has_shadows = render_scene.shadow_lights().next().is_some();
        let is_large = render_scene.triangles > TRUSTED_TRIANGLES || has_shadows;
        self.lacks_images || self.is_on_cpu && is_large
    }
}
