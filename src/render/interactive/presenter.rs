//! Shows a viewport's last whole picture, and sees to the next.
//!
//! A frame that is known to be quick is drawn here, on the window's render thread. Any other goes
//! to the worker. The strokes of the gizmos are always drawn here, over whichever picture there is.

use std::time::{Duration, Instant};

use glam::{UVec2, Vec4};

use super::governor::QualityGovernor;
use super::routing::Router;
use super::worker::{Drawn, PendingFrame, Wake, Worker, WorkerGone};
use crate::frame::{Activity, Quality};
use crate::gl::{Destination, Gl, State, Target};
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::renderer::Renderer;
use crate::render::request::{Report, Request};
use crate::render::tile::Tile;

/// A frame that was expected to be quick is handed to the worker after this long.
const DEADLINE: Duration = Duration::from_millis(50);
/// A draft of a scene that has been replaced is given up after this long.
const MAX_OUTDATED_DRAFT: Duration = Duration::from_secs(1);

/// Keeps a viewport's picture up to date, without ever holding its thread up for long.
pub struct Presenter {
    gl: Gl,
    renderer: Renderer,
    governor: QualityGovernor,
    router: Router,
    /// The request that was answered last, with a picture or with an error.
    answered: Option<Request>,
    picture: Option<Target>,
    /// The target that the next picture is drawn in, so that giving it up spoils nothing.
    spare: Option<Target>,
    /// The worker's frame. It comes before the worker, so that it is cancelled before the worker is
    /// waited for.
    pending: Option<PendingFrame>,
    worker: WorkerState,
    wake: Wake,
    /// Whether the scene has changed since a frame was drawn or sent.
    is_scene_new: bool,
    needs_warm_up: bool,
}

enum WorkerState {
    NotStarted,
    Running(Worker),
    /// There is no second context, so all frames are drawn here.
    Unavailable,
}

impl Presenter {
    /// A presenter that calls `wake`, from any thread, when it has more to show.
    pub fn new(gl: &Gl, wake: Wake) -> Result<Self> {
        Ok(Self {
            gl: gl.clone(),
            renderer: Renderer::new(gl)?,
            governor: QualityGovernor::default(),
            router: Router::new(gl.draws_on_the_cpu()),
            answered: None,
            picture: None,
            spare: None,
            pending: None,
            worker: WorkerState::NotStarted,
            wake,
            is_scene_new: false,
            needs_warm_up: gl.draws_on_the_cpu(),
        })
    }

    /// Whether the worker is drawing a picture that is yet to be shown.
    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    /// Fills the destination with the best picture of `wanted` that can be had at once. Returns the
    /// reports of the pictures that have been finished since the last call.
    pub fn present(
        &mut self,
        mut wanted: Request,
        activity: Activity,
        destination: Destination,
    ) -> Vec<Result<Report>> {
        if std::mem::take(&mut self.needs_warm_up) {
            self.warm_up(destination);
        }
        let strokes = std::mem::take(&mut wanted.frame.gizmos.strokes);
        let mut reports = Vec::from_iter(self.take_pending(activity));
        self.cancel_outdated(&wanted);
        self.is_scene_new |= self.router.follow(&wanted.frame.render_scene);
        // At rest, a draft that is drawn here is followed at once by the finished picture.
        for _ in 0..2 {
            let Some(quality) = self.next_quality(&wanted, activity) else { break };
            if activity == Activity::Rest && quality.is_draft() {
                self.governor.expect_slow();
            }
            let mut request = wanted.at_quality(quality);
            // A new shader is shown before it is probed, since the probe has more to compile.
            if self.is_scene_new
                && activity == Activity::Rest
                && request.frame.render_scene.has_custom_shaders()
            {
                request.frame.gizmos.probed = None;
            }
            let is_quick = matches!(self.worker, WorkerState::Unavailable)
                || self.router.is_quick(&request.frame, activity, &self.governor);
            match is_quick.then(|| self.draw_here(&request)).flatten() {
                Some(drawn) => reports.push(self.accept(&request, drawn, activity)),
                None => self.send_to_worker(request),
            }
        }

        match &self.picture {
            Some(picture) => picture.destination().copy_color_into(&self.gl, destination),
            None => {
                let background = wanted.frame.render_scene.background.as_vec3();
                destination.begin(&self.gl, Vec4::from((background, 1.0)));
            }
        }
        let tile = Tile::whole(destination.size, wanted.pixel_ratio);
        let stroked = self.renderer.pipeline.draw_strokes(&strokes, &tile, destination);
        self.gl.apply(State::default());
        reports.extend(stroked.and(self.gl.check()).err().map(Err));
        reports
    }

    /// Enlarges a tiny picture, since a software renderer compiles a shader for that. It would
    /// otherwise do so for the first draft of a lower resolution, while the controls wait.
    fn warm_up(&self, destination: Destination) {
        if let Ok(tiny) = Target::flat(&self.gl, UVec2::splat(3)) {
            tiny.destination().copy_color_into(&self.gl, destination);
        }
    }

    /// The quality at which `wanted` is to be drawn next, or `None` if nothing is to be drawn now.
    fn next_quality(&self, wanted: &Request, activity: Activity) -> Option<Quality> {
        if self.pending.is_some() {
            return None;
        }
        let answered = self.answered.as_ref();
        if let Some(same) =
            answered.filter(|answered| answered.at_quality(Quality::FULL) == *wanted)
        {
            let is_due = same.frame.quality.is_draft() && activity == Activity::Rest;
            return is_due.then_some(Quality::FULL);
        }
        Some(if self.is_kept(wanted) {
            Quality::FULL
        } else if activity == Activity::Rest
            && self.router.is_slow(&wanted.frame.render_scene, &self.governor)
        {
            self.governor.best_draft(activity, true)
        } else {
            self.governor.choose(activity)
        })
    }

    /// Draws a frame in this context. Returns `None` if it turns out to be slow.
    fn draw_here(&mut self, request: &Request) -> Option<Result<Report>> {
        let is_alone = matches!(self.worker, WorkerState::Unavailable);
        let progress =
            if is_alone { Progress::default() } else { Progress::until(Instant::now() + DEADLINE) };
        self.renderer.textures().may_decode = is_alone;
        let drawn = Target::flat_reusing(&self.gl, request.picture_size(), self.spare.take())
            .and_then(|spare| {
                self.renderer.draw(request, self.spare.insert(spare).destination(), &progress)
            });
        if std::mem::take(&mut self.renderer.textures().has_refused_to_decode) {
            self.router.note_lack_of_images();
            return None;
        }
        match drawn {
            Ok(_) => std::mem::swap(&mut self.picture, &mut self.spare),
            Err(_) if progress.is_cancelled() && !self.gl.is_lost() => return None,
            Err(_) => {}
        }
        if let (true, WorkerState::Running(worker)) = (self.is_scene_new, &self.worker) {
            worker.free_other_scenes(&request.frame);
        }
        self.is_scene_new = false;
        Some(drawn)
    }

    fn send_to_worker(&mut self, request: Request) {
        if let WorkerState::NotStarted = self.worker {
            self.worker = WorkerState::Running(Worker::start(self.wake.clone()));
        }
        if std::mem::take(&mut self.is_scene_new) {
            self.renderer.free_other_scenes(&request.frame);
        }
        if let WorkerState::Running(worker) = &self.worker {
            self.pending = Some(worker.draw(request));
        }
    }

    /// Takes in the worker's picture, if it has come.
    fn take_pending(&mut self, activity: Activity) -> Option<Result<Report>> {
        let answer = self.pending.as_ref()?.poll()?;
        let pending = self.pending.take()?;
        let drawn = match answer {
            Ok(drawn) => drawn,
            Err(WorkerGone) => {
                self.worker = WorkerState::Unavailable;
                return None;
            }
        };
        let shown = drawn.and_then(|Drawn { pixels, report, is_from_cpu }| {
            self.router.note_workers_report(&report, is_from_cpu);
            let size = pixels.dimensions().into();
            let picture = Target::flat_reusing(&self.gl, size, self.picture.take())?;
            self.picture.insert(picture).write_upward(&pixels);
            Ok(report)
        });
        Some(self.accept(&pending.request, shown, activity))
    }

    /// Gives up a slow frame that is no longer wanted. A quick frame is finished, and so is a draft
    /// of the current scene, or steady motion would never show one.
    fn cancel_outdated(&mut self, wanted: &Request) {
        let Some(PendingFrame { request, started, .. }) = &self.pending else { return };
        let is_given_up = if request.frame.quality.is_draft() {
            request.frame.render_scene != wanted.frame.render_scene
                && started.elapsed() > MAX_OUTDATED_DRAFT
        } else if request == wanted || self.is_kept(request) {
            false
        } else {
            self.governor.record_unfinished(started.elapsed());
            self.router.is_slow(&request.frame.render_scene, &self.governor)
        };
        self.pending.take_if(|_| is_given_up);
    }

    /// Whether a request differs from the finished picture only in the outline and the probe, so
    /// that the worker need not draw its scene again.
    fn is_kept(&self, request: &Request) -> bool {
        self.answered
            .as_ref()
            .is_some_and(|answered| answered.scene_alone() == request.scene_alone())
    }

    /// Notes a frame's outcome.
    fn accept(
        &mut self,
        request: &Request,
        drawn: Result<Report>,
        activity: Activity,
    ) -> Result<Report> {
        // After an error, there is nothing to refine.
        let quality = if drawn.is_ok() { request.frame.quality } else { Quality::FULL };
        self.answered = Some(request.at_quality(quality));
        let report = drawn?;
        if self.governor.record(&report, activity) {
            self.router.note_timed(&request.frame);
        }
        Ok(report)
    }
}
