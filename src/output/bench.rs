//! Times the frames of an orbit, drawn as the window draws them.

use std::time::{Duration, Instant};

use image::DynamicImage;

use super::Shot;
use crate::frame::{Frame, FrameTimer};
use crate::gl::{Headless, Target};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::{Renderer, check_size};

const DEGREES_PER_FRAME: f64 = 2.0;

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
    pub last_picture: DynamicImage,
    pub notices: Vec<Problem>,
}

impl Shot {
    /// Times an orbit of `frames` frames, at least 1. With `is_moving`, they are drawn as during a
    /// drag.
    pub fn bench(&self, frames: u32, is_moving: bool, progress: &Progress) -> Result<Timings> {
        let start = Instant::now();
        progress.expect(frames as usize);
        Headless::run(|gl| {
            // A window's frame is drawn in one piece.
            check_size(self.size.to_array().map(u64::from), gl.max_texture_size())?;
            let mut renderer = Renderer::new(gl)?;
            let target = Target::flat(gl, self.size)?;
            let mut notices = Vec::new();
            let mut timed = |frame: &Frame| {
                let start = Instant::now();
                let report = renderer.draw(frame, target.destination(), 1.0)?;
                if let Some(failure) = report.failures.into_iter().next() {
                    return Err(failure);
                }
                notices.extend(report.notices);
                gl.finish();
                Ok(start.elapsed())
            };
            let mut frame = self.frame.clone();
            let mut frame_timer = FrameTimer::default();
            frame_timer.count(timed(&frame)?);
            let first_frame = start.elapsed();
            let mut simplifying = None;
            if is_moving {
                frame_timer.count(timed(&frame)?);
                frame.gizmos.is_interactive = frame_timer.is_slow();
            }
            if frame.gizmos.is_interactive && frame.render_scene.lacks_lods() {
                let start = Instant::now();
                frame.render_scene.make_lods(progress)?;
                simplifying = Some(start.elapsed());
            }
            let orbit = (1..=frames)
                .map(|index| frame.orbited(f64::from(index) * DEGREES_PER_FRAME / 360.0));
            let mut times: Vec<Duration> =
                orbit.map(|frame| progress.step(|| timed(&frame))?).collect::<Result<_>>()?;
            times.sort();
            Ok(Timings {
                renderer: gl.renderer(),
                first_frame,
                simplifying,
                frame: (times[times.len() / 2] + times[(times.len() - 1) / 2]) / 2,
                last_picture: DynamicImage::from(target.read()).into_rgb8().into(),
                notices,
            })
        })
    }
}
