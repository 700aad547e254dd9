//! The check, which runs in the background once the scene and the camera hold still.

use std::sync::{Arc, Weak};
use std::time::Duration;

use glam::UVec2;

use crate::editor::document::{Document, arranging};
use crate::editor::jobs::{Job, Jobs};
use crate::editor::viewport::Viewport;
use crate::explain::check::{CheckReport, Finding, Fix, all_clear, check};
use crate::explain::{Line, Style};
use crate::frame::{Frame, RenderScene};
use crate::gl::Headless;
use crate::problem::Result;
use crate::render::Renderer;
use crate::scene::Camera;
use crate::text::{grouped, language, tr};

const DEBOUNCE: Duration = Duration::from_millis(400);
const MAX_LISTED: usize = 30;
/// Above this triangle count a camera move starts no check, unless there are findings to look at.
const MANY_TRIANGLES: u64 = 500_000;

/// What the findings depend on.
#[derive(PartialEq)]
struct Inputs {
    render_scene: Arc<RenderScene>,
    camera: Camera,
    size: UVec2,
    /// The playback time, or `None` while playing, so that a running spin is checked only once.
    time: Option<f64>,
    language: &'static str,
}

impl Inputs {
    fn of(document: &Document, viewport: &Viewport) -> Option<Self> {
        Some(Self {
            render_scene: document.built().filter(|built| !built.is_draft)?.render_scene.clone(),
            camera: document.camera().live(),
            size: viewport.size().as_uvec2(),
            time: (!viewport.playback().is_playing).then_some(viewport.time()),
            language: language(),
        })
    }
}

/// The background check of one document, and its findings card.
pub struct Checker {
    jobs: Jobs,
    is_card_open: bool,
    /// The inputs of the pending or running check, or else of the last check.
    inputs: Option<Inputs>,
    /// Whether a check waits for the end of a drag.
    is_postponed: bool,
    debounce: Option<Job<()>>,
    job: Option<Job<CheckReport>>,
    outcome: Option<Result<CheckReport>>,
    /// The render scene that `outcome` belongs to.
    checked: Weak<RenderScene>,
}

impl Checker {
    pub fn new(jobs: Jobs) -> Self {
        Self {
            jobs,
            is_card_open: false,
            inputs: None,
            is_postponed: false,
            debounce: None,
            job: None,
            outcome: None,
            checked: Weak::new(),
        }
    }

    pub fn is_card_open(&self) -> bool {
        self.is_card_open
    }

    pub fn set_card_open(&mut self, is_open: bool) {
        self.is_card_open = is_open;
    }

    /// Whether the findings are of the scene as it is now.
    pub fn is_current(&self, document: &Document) -> bool {
        let built = document.built_if_current();
        built.is_some_and(|built| Arc::as_ptr(&built.render_scene) == self.checked.as_ptr())
    }

    /// Schedules a check, if what the findings depend on has changed.
    pub fn check_when_still(&mut self, document: &Document, viewport: &Viewport) {
        let Some(inputs) = Inputs::of(document, viewport) else { return };
        if self.inputs.as_ref() == Some(&inputs) {
            return;
        }
        if let Some(job) = &self.job {
            job.cancel();
        }
        let is_needless = inputs.render_scene.triangles > MANY_TRIANGLES
            && self.is_current(document)
            && !self.is_card_open
            && self.findings(document, viewport).is_empty();
        self.is_postponed = document.is_in_gesture();
        if !self.is_postponed && self.debounce.is_none() && self.job.is_none() && !is_needless {
            self.inputs = Some(inputs);
            self.debounce = Some(self.jobs.start(|_| {
                std::thread::sleep(DEBOUNCE);
                Ok(())
            }));
        }
    }

    /// Cancels a check that a drag has outdated, which would slow that drag's first frame. Schedules
    /// the check that was put off once the drag has ended.
    pub fn follow(&mut self, document: &Document, viewport: &Viewport) {
        let is_due = match document.is_in_gesture() {
            true => self.job.as_ref().is_some_and(|job| !job.is_cancelled()),
            false => std::mem::take(&mut self.is_postponed),
        };
        if is_due {
            self.check_when_still(document, viewport);
        }
    }

    /// Takes in a check that has ended, or starts the one that is due. With `is_busy`, other work is
    /// running, and the check waits for it.
    pub fn poll(&mut self, document: &Document, viewport: &Viewport, is_busy: bool) {
        let is_current = Inputs::of(document, viewport) == self.inputs;
        let is_cancelled = self.job.as_ref().is_some_and(Job::is_cancelled);
        if let Some(outcome) = Job::take_result(&mut self.job) {
            self.inputs.take_if(|_| is_cancelled || !is_current);
            if let Some(inputs) = &self.inputs {
                self.outcome = Some(outcome);
                self.checked = Arc::downgrade(&inputs.render_scene);
            }
            self.check_when_still(document, viewport);
        } else if Job::take_result(&mut self.debounce).is_some() {
            if is_current && !document.is_in_gesture() && !is_busy {
                self.start(document, viewport);
            } else {
                self.inputs = None;
                self.check_when_still(document, viewport);
            }
        }
    }

    fn start(&mut self, document: &Document, viewport: &Viewport) {
        let Some(built) = document.built() else { return };
        let (render_scene, camera, time) =
            (built.render_scene.clone(), document.camera().live(), viewport.time());
        let scene = built.scene.clone();
        let size = viewport.size().as_uvec2();
        let texture_sets = document.texture_sets().clone();
        self.job = Some(self.jobs.start_critical(move |progress| {
            let frame = Frame::still(&render_scene, camera, time);
            let mut report =
                Headless::run(|gl| check(&scene, &frame, size, &mut Renderer::new(gl)?, progress))?;
            for object in &scene.objects {
                if let Some(set) = texture_sets.get(&object.id)
                    && scene.is_shown(object.id)
                {
                    report.check_texture_set(object, set);
                }
            }
            Ok(report)
        }));
    }

    /// The findings to show. Once the camera has moved or objects spin, an out-of-sight object
    /// counts only if it is selected, or if all are out of sight.
    pub fn findings(&self, document: &Document, viewport: &Viewport) -> Vec<&Finding> {
        let Some(Ok(report)) = &self.outcome else { return Vec::new() };
        let is_deliberate =
            !report.is_blank && (document.camera().has_moved() || viewport.time() != 0.0);
        let counts = |finding: &&Finding| {
            !(is_deliberate && finding.is_out_of_sight)
                || finding.object.as_ref().map(|object| object.0) == document.selection()
        };
        report.findings.iter().filter(counts).collect()
    }

    /// The lines of the findings card, which are none while it is closed.
    pub fn card_lines(&self, document: &Document, viewport: &Viewport) -> Vec<Line> {
        if !self.is_card_open {
            return Vec::new();
        }
        let findings = self.findings(document, viewport);
        let mut lines = match &self.outcome {
            None => vec![Line::heading(tr!("Working…"))],
            Some(Err(problem)) => vec![
                Line::heading(tr!("The check could not run.")),
                Line::prose(problem.sentences()),
            ],
            Some(Ok(_)) if findings.is_empty() => document
                .render_scene()
                .map(|render_scene| all_clear(render_scene))
                .unwrap_or_default(),
            Some(Ok(_)) => Vec::new(),
        };
        for (index, finding) in findings.iter().enumerate().take(MAX_LISTED) {
            lines.extend(finding.lines());
            // A fix holds values from the scene that was checked.
            if let Some((name, _)) = finding.fix.as_ref().filter(|_| self.is_current(document)) {
                lines.push(Line { style: Style::Fix(index), ..Line::prose(name.clone()) });
            }
        }
        let rest = findings.len().saturating_sub(MAX_LISTED) as u64;
        if rest > 0 {
            lines.push(Line::heading(tr!("And {count} more", count = grouped(rest))));
        }
        lines
    }

    /// Applies the fix of the finding at `index`, as an undo step.
    pub fn apply_fix(
        &self,
        index: usize,
        document: &mut Document,
        viewport: &Viewport,
    ) -> Result<()> {
        let fix = self.findings(document, viewport).get(index).and_then(|found| found.fix.clone());
        let is_free = self.is_current(document) && !document.is_in_gesture();
        let Some((name, fix)) = fix.filter(|_| is_free) else { return Ok(()) };
        match fix {
            Fix::Keys(keys) => document.edit_values(name, |scene| {
                keys.into_iter().try_for_each(|edit| scene.apply(edit))
            })?,
            Fix::DefaultLights => arranging::restore_default_lights(document)?,
            Fix::Frame(id) => {
                let bounds = document.locator().bounds_of(id).unwrap_or(document.bounds());
                document.move_camera(name, |navigator| navigator.frame(bounds, viewport.aspect()));
            }
            Fix::FitPlanes => document.move_camera(name, |navigator| {
                navigator.pose.camera.near = None;
                navigator.pose.camera.far = None;
            }),
        }
        Ok(())
    }
}
