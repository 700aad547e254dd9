//! File > Compare with Picture.

use std::path::PathBuf;
use std::sync::Arc;

use image::DynamicImage;

use crate::editor::Editor;
use crate::editor::job::Job;
use crate::explain::Line;
use crate::explain::compare::{Comparison, load_picture};
use crate::formats::image::png_url;
use crate::frame::Frame;
use crate::render::aspect;
use crate::text::{rounded, tr};

/// The longest side, in pixels, at which a picture is shown. A larger one is scaled down.
const MAX_SHOWN_SIDE: u32 = 2048;

/// The running comparison job, and the result that is on screen.
#[derive(Default)]
pub struct Comparing {
    job: Option<Job<Compared>>,
    shown: Option<Arc<Compared>>,
}

/// The result of comparing our render with the user's picture.
pub struct Compared {
    pub lines: Vec<Line>,
    /// Our picture, theirs and the difference map, as `data:` URLs.
    pub pictures: [String; 3],
}

impl Comparing {
    pub(super) fn close(&mut self) {
        self.job.iter().for_each(Job::cancel);
        self.shown = None;
    }

    pub(super) fn finish(&mut self) {
        self.close();
        Job::wait(&mut self.job);
    }
}

impl Editor {
    pub fn compare_with(&mut self, path: PathBuf) {
        self.explaining.comparing.finish();
        let Some(shown) = &self.shown else { return };
        let scene = shown.scene.clone();
        let render_scene = shown.render_scene.clone();
        let assets = shown.assets.clone();
        let camera = self.navigator.pose.camera;
        let is_framed = self.is_framed();
        let time = self.playback.time;
        let remarks = [
            self.has_camera_moved().then(|| tr!("Ours is drawn from where the camera is now, which is not where the scene was opened or saved.")),
            (render_scene.is_animated && time != 0.0).then(|| tr!("The spin is at {seconds} s.", seconds = rounded(time, 3))),
        ];
        self.explaining.comparing.job = Some(Job::start(&self.waker, move |progress| {
            assets.check_memory_for_second_context()?;
            let theirs = load_picture(&path, &render_scene)?;
            let camera = if is_framed {
                render_scene.framing(aspect(theirs.dimensions().into()))
            } else {
                camera
            };
            let comparison = Comparison::new(
                &scene,
                &Frame::still(render_scene, camera, time),
                assets,
                theirs,
                progress,
            )?;
            let mut lines = comparison.lines();
            lines.splice(1..1, remarks.into_iter().flatten().map(Line::prose));
            let pictures = [comparison.ours, comparison.theirs, comparison.map].map(|picture| {
                let side = picture.width().max(picture.height()).min(MAX_SHOWN_SIDE);
                png_url(&DynamicImage::from(picture).thumbnail(side, side))
            });
            Ok(Compared { lines, pictures })
        }));
    }

    pub(in crate::editor) fn comparison_job(&self) -> Option<&Job<Compared>> {
        self.explaining.comparing.job.as_ref()
    }

    pub(super) fn collect_comparison(&mut self) {
        let is_cancelled = self.comparison_job().is_some_and(Job::is_cancelled);
        match Job::collect(&mut self.explaining.comparing.job).filter(|_| !is_cancelled) {
            Some(Ok(compared)) => {
                self.lose_pointer();
                self.navigator.stop();
                self.explaining.comparing.shown = Some(Arc::new(compared));
            }
            Some(Err(problem)) => self.report(problem),
            None => {}
        }
    }

    pub fn compared(&self) -> Option<&Arc<Compared>> {
        self.explaining.comparing.shown.as_ref()
    }
}
