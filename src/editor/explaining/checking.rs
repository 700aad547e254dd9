//! The check, which runs in the background once the scene and the camera hold still.

use std::sync::{Arc, Weak};
use std::time::Duration;

use glam::UVec2;

use crate::editor::Editor;
use crate::editor::job::Job;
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
#[derive(Clone, PartialEq)]
struct Subject {
    render_scene: Arc<RenderScene>,
    camera: Camera,
    size: UVec2,
    /// The playback time, or `None` while playing, so that a running spin is checked only once.
    time: Option<f64>,
    language: &'static str,
}

/// The state of the background scene check and its findings card.
#[derive(Default)]
pub struct Checking {
    pub is_open: bool,
    /// The inputs of the pending or running check, or else of the last check.
    subject: Option<Subject>,
    wait: Option<Job<()>>,
    job: Option<Job<CheckReport>>,
    outcome: Option<Result<CheckReport>>,
    /// The render scene that `outcome` belongs to.
    checked: Weak<RenderScene>,
}

impl Checking {
    pub(super) fn forget(&mut self) {
        self.subject = None;
        self.outcome = None;
        self.is_open = false;
        self.job.iter().for_each(Job::cancel);
    }

    pub(super) fn finish(&mut self) {
        self.forget();
        Job::wait(&mut self.job);
    }
}

impl Editor {
    fn subject_to_check(&self) -> Option<Subject> {
        Some(Subject {
            render_scene: self.shown.as_ref().filter(|shown| !shown.is_draft)?.render_scene.clone(),
            camera: self.navigator.pose.camera,
            size: self.viewport.as_uvec2(),
            time: (!self.playback.is_playing).then_some(self.playback.time),
            language: language(),
        })
    }

    pub fn is_checking(&self) -> bool {
        self.explaining.checking.wait.is_some() || self.explaining.checking.job.is_some()
    }

    /// Whether the findings are of the scene as it is now.
    pub(super) fn are_findings_current(&self) -> bool {
        self.built().is_some_and(|shown| {
            Arc::as_ptr(&shown.render_scene) == self.explaining.checking.checked.as_ptr()
        })
    }

    pub fn check_when_still(&mut self) {
        let Some(subject) = self.subject_to_check() else { return };
        let checking = &self.explaining.checking;
        if checking.subject.as_ref() == Some(&subject) {
            return;
        }
        checking.job.iter().for_each(Job::cancel);
        let is_idle = subject.render_scene.triangles > MANY_TRIANGLES
            && self.are_findings_current()
            && !checking.is_open
            && self.findings().is_empty();
        if !self.is_checking() && !is_idle {
            self.explaining.checking.subject = Some(subject);
            self.explaining.checking.wait = Some(Job::start(&self.waker, |_| {
                std::thread::sleep(DEBOUNCE);
                Ok(())
            }));
        }
    }

    pub(super) fn collect_check(&mut self) {
        let is_current = self.subject_to_check() == self.explaining.checking.subject;
        let is_cancelled = self.explaining.checking.job.as_ref().is_some_and(Job::is_cancelled);
        if let Some(outcome) = Job::collect(&mut self.explaining.checking.job) {
            let checking = &mut self.explaining.checking;
            checking.subject.take_if(|_| is_cancelled || !is_current);
            if let Some(subject) = &checking.subject {
                (checking.outcome, checking.checked) =
                    (Some(outcome), Arc::downgrade(&subject.render_scene));
            }
            self.check_when_still();
        } else if Job::collect(&mut self.explaining.checking.wait).is_some() {
            let is_still = is_current && !self.is_in_gesture() && !self.is_working();
            let Some(shown) = self.shown.as_ref().filter(|_| is_still) else {
                self.explaining.checking.subject = None;
                return self.check_when_still();
            };
            let frame = Frame::still(
                shown.render_scene.clone(),
                self.navigator.pose.camera,
                self.playback.time,
            );
            let scene = shown.scene.clone();
            let size = self.viewport.as_uvec2();
            let sets = self.panel.sets.clone();
            self.explaining.checking.job = Some(Job::start(&self.waker, move |progress| {
                let mut checked = Headless::run(|gl| {
                    check(&scene, &frame, size, &mut Renderer::new(gl)?, progress)
                })?;
                for object in scene.objects.iter() {
                    if let Some(set) = sets.get(&object.id)
                        && frame.render_scene.object_bounds_of(object.id).is_some()
                    {
                        checked.check_texture_set(object, set);
                    }
                }
                Ok(checked)
            }));
        }
    }

    /// The findings to show. Once the camera has moved or objects spin, an out-of-sight object
    /// counts only if it is selected, or if all are out of sight.
    pub(super) fn findings(&self) -> Vec<&Finding> {
        let Some(Ok(checked)) = &self.explaining.checking.outcome else { return Vec::new() };
        let is_deliberate =
            !checked.is_blank && (self.has_camera_moved() || self.playback.time != 0.0);
        let counts = |finding: &&Finding| {
            !(is_deliberate && finding.is_out_of_sight)
                || finding.object.as_ref().map(|object| object.0) == self.selection
        };
        checked.findings.iter().filter(counts).collect()
    }

    /// The count of findings for the status bar, or an empty string if there are none.
    pub fn badge(&self) -> String {
        match self.findings()[..] {
            [] => String::new(),
            [_] => tr!("1 finding"),
            ref all => tr!("{count} findings", count = grouped(all.len() as u64)),
        }
    }

    pub(in crate::editor) fn shows_findings(&self) -> bool {
        self.explaining.checking.is_open
    }

    pub(in crate::editor) fn toggle_findings(&mut self) {
        self.explaining.checking.is_open ^= true;
        self.check_when_still();
    }

    pub(super) fn finding_lines(&self) -> Vec<Line> {
        let Checking { is_open: true, outcome, .. } = &self.explaining.checking else {
            return Vec::new();
        };
        let findings = self.findings();
        let mut lines = match outcome {
            None => vec![Line::heading(tr!("Working…"))],
            Some(Err(problem)) => vec![
                Line::heading(tr!("The check could not run.")),
                Line::prose(problem.sentences()),
            ],
            Some(Ok(_)) if findings.is_empty() => {
                self.render_scene().map(|render_scene| all_clear(render_scene)).unwrap_or_default()
            }
            Some(Ok(_)) => Vec::new(),
        };
        for (index, finding) in findings.iter().enumerate().take(MAX_LISTED) {
            lines.extend(finding.lines());
            // A fix holds values from the scene that was checked.
            let fix = finding.fix.iter().filter(|_| self.are_findings_current());
            lines.extend(
                fix.map(|(name, _)| Line { style: Style::Fix(index), ..Line::prose(name.clone()) }),
            );
        }
        let rest = findings.len().saturating_sub(MAX_LISTED) as u64;
        lines.extend(
            (rest > 0).then(|| Line::heading(tr!("And {count} more", count = grouped(rest)))),
        );
        lines
    }

    pub fn apply_cure(&mut self, index: usize) {
        let Some(finding) = self.findings().get(index).map(|finding| (*finding).clone()) else {
            return;
        };
        let is_free = self.are_findings_current() && !self.is_in_gesture();
        let Some((name, fix)) = finding.fix.filter(|_| is_free) else { return };
        match fix {
            Fix::Keys(keys) => {
                self.command(name, |scene| keys.into_iter().try_for_each(|edit| scene.apply(edit)));
            }
            Fix::DefaultLights => self.restore_default_lights(),
            Fix::Frame(id) => self.move_camera(name, |editor| {
                let bounds =
                    editor.render_scene().and_then(|render_scene| render_scene.bounds_of(id));
                editor.navigator.frame(bounds.unwrap_or(editor.bounds()), editor.aspect());
            }),
            Fix::FitPlanes => self.move_camera(name, |editor| {
                editor.navigator.pose.camera.near = None;
                editor.navigator.pose.camera.far = None;
            }),
        }
    }
}
