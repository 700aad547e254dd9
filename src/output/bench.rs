//! Times the frames of an orbit, drawn as the window draws them.

use std::time::{Duration, Instant};

use glam::UVec2;
use image::DynamicImage;

use super::Shot;
use crate::frame::{Activity, Frame, Quality};
use crate::gl::{Gl, Headless, Target};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::{QualityGovernor, Renderer, Request, check_size};

const DEGREES_PER_FRAME: f64 = 2.0;
/// How many frames in a row have one quality once a drag has settled.
const SETTLED_FRAMES: usize = 4;
/// The most frames that a drag is given to settle.
const MAX_SETTLING_FRAMES: usize = 40;

/// The results of a benchmark.
pub struct Timings {
    /// The renderer's name, as the driver gives it.
    pub renderer: String,
    /// The time to the first frame, including the context, the shaders and the uploads.
    pub first_frame: Duration,
    /// The time to build the LODs, if any were built.
    pub simplifying: Option<Duration>,
    /// The median frame time.
    pub frame: Duration,
    /// The quality of the last frame.
    pub quality: Quality,
    pub last_picture: DynamicImage,
    pub notices: Vec<Problem>,
}

impl Shot {
    /// Times an orbit of `frames` frames, at least 1. With `is_moving`, they are drawn as during a
    /// drag. With `plays`, time goes on from each to the next.
    pub fn bench(
        &self,
        frames: u32,
        is_moving: bool,
        plays: bool,
        progress: &Progress,
    ) -> Result<Timings> {
        let start = Instant::now();
        progress.expect(frames as usize);
        Headless::run(|gl| {
            // A window's frame is drawn in one piece.
            check_size(self.size.to_array().map(u64::from), gl.max_texture_size())?;
            let mut viewport = TimedViewport::new(gl, self.size, progress)?;
            viewport.draw(&self.frame, Activity::Rest)?;
            let first_frame = start.elapsed();
            let mut simplifying = None;
            let activity = if is_moving { Activity::Drag } else { Activity::Rest };
            if is_moving {
                viewport.draw(&self.frame.orbited(-DEGREES_PER_FRAME / 360.0), Activity::Rest)?;
                let is_slow = viewport.governor.choose(activity).is_draft();
                if is_slow && self.frame.render_scene.lacks_lods() {
                    let start = Instant::now();
                    self.frame.render_scene.make_lods(progress)?;
                    simplifying = Some(start.elapsed());
                }
                viewport.settle(&self.frame)?;
            }
            let step = if plays { 1.0 / f64::from(super::Animation::DEFAULT_RATE) } else { 0.0 };
            // The renderer poses each frame, so that is timed too.
            let orbit = (1..=frames).map(f64::from).map(|index| Frame {
                time: self.frame.time + index * step,
                ..self.frame.orbited(index * DEGREES_PER_FRAME / 360.0)
            });
            let mut times: Vec<Duration> = orbit
                .map(|frame| progress.step(|| viewport.draw(&frame, activity))?)
                .collect::<Result<_>>()?;
            times.sort();
            Ok(Timings {
                renderer: gl.renderer(),
                first_frame,
                simplifying,
                frame: (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2,
                quality: viewport.quality,
                last_picture: DynamicImage::from(viewport.screen.read()).into_rgb8().into(),
                notices: viewport.notices,
            })
        })
    }
}

/// Stands in for the window's viewport: it chooses each frame's quality, and stretches a draft.
struct TimedViewport<'a> {
    gl: &'a Gl,
    progress: &'a Progress,
    renderer: Renderer,
    governor: QualityGovernor,
    screen: Target,
    draft: Option<Target>,
    /// The quality of the last frame.
    quality: Quality,
    notices: Vec<Problem>,
}

impl<'a> TimedViewport<'a> {
    fn new(gl: &'a Gl, size: UVec2, progress: &'a Progress) -> Result<Self> {
        let (governor, draft, quality, notices) = Default::default();
        let (renderer, screen) = (Renderer::new(gl)?, Target::flat(gl, size)?);
        Ok(Self { gl, progress, renderer, governor, screen, draft, quality, notices })
    }

    /// Draws a frame, and returns how long that took.
    fn draw(&mut self, frame: &Frame, activity: Activity) -> Result<Duration> {
        let start = Instant::now();
        self.quality = self.governor.choose(activity);
        let request = Request::new(&frame.at_quality(self.quality), self.screen.size);
        let report = if self.quality.is_draft() {
            let draft = Target::flat_reusing(self.gl, request.picture_size(), self.draft.take())?;
            let draft = self.draft.insert(draft).destination();
            let report = self.renderer.draw(&request, draft, self.progress)?;
            draft.copy_color_into(self.gl, self.screen.destination());
            self.gl.finish();
            report
        } else {
            self.renderer.draw(&request, self.screen.destination(), self.progress)?
        };
        self.governor.record(&report, activity);
        self.notices.extend(report.notices);
        report.failures.into_iter().next().map_or(Ok(start.elapsed()), Err)
    }

    /// Drags the camera to and fro until the quality holds.
    fn settle(&mut self, frame: &Frame) -> Result<()> {
        let mut streak = 0;
        for index in 0..MAX_SETTLING_FRAMES {
            let former = self.quality;
            self.draw(&frame.orbited((index % 2) as f64 * -1e-3), Activity::Drag)?;
            streak = if self.quality == former { streak + 1 } else { 1 };
            if streak == SETTLED_FRAMES {
                break;
            }
        }
        Ok(())
    }
}
