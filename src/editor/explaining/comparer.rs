//! File > Compare with Picture.

use std::path::PathBuf;

use image::DynamicImage;

use crate::editor::document::{BuiltScene, Document};
use crate::editor::jobs::{Job, JobStatus, Jobs};
use crate::explain::Line;
use crate::explain::compare::{Comparison, load_picture};
use crate::formats::image::png_url;
use crate::frame::Frame;
use crate::problem::Result;
use crate::render::aspect;
use crate::text::{rounded, tr};

/// The longest side, in pixels, at which a picture is shown. A larger one is scaled down.
const MAX_SHOWN_SIDE: u32 = 2048;

/// The job that compares our render with the user's picture.
pub struct Comparer {
    jobs: Jobs,
    job: Option<Job<Compared>>,
}

/// The result of comparing our render with the user's picture.
pub struct Compared {
    pub lines: Vec<Line>,
    /// Our picture, theirs and the difference map, as `data:` URLs.
    pub pictures: [String; 3],
}

impl Comparer {
    pub fn new(jobs: Jobs) -> Self {
        Self { jobs, job: None }
    }

    /// Compares the picture at `path` with the scene as it is on screen, at `time`.
    pub fn start(&mut self, path: PathBuf, document: &Document, time: f64) {
        let Some(BuiltScene { scene, render_scene, assets, .. }) = document.built().cloned() else {
            return;
        };
        let camera = document.camera().live();
        let is_framed = document.camera().is_framed();
        let remarks = [
            document.camera().has_moved().then(|| {
                tr!(
                    "Ours is drawn from where the camera is now, which is not where the scene was opened or saved."
                )
            }),
            (document.is_animated() && time != 0.0)
                .then(|| tr!("The motion is at {seconds} s.", seconds = rounded(time, 3))),
        ];
        self.job = Some(self.jobs.start_critical(move |progress| {
            assets.check_memory_for_second_context()?;
            let theirs = load_picture(&path, &render_scene)?;
            let camera = if is_framed {
                render_scene.framing(aspect(theirs.dimensions().into()))
            } else {
                camera
            };
            let frame = Frame::still(&render_scene, camera, time);
            let comparison = Comparison::new(&scene, &frame, assets, theirs, progress)?;
            let mut lines = comparison.lines();
            lines.splice(1..1, remarks.into_iter().flatten().map(Line::prose));
            let pictures = [comparison.ours, comparison.theirs, comparison.map].map(|picture| {
                let side = picture.width().max(picture.height()).min(MAX_SHOWN_SIDE);
                png_url(&DynamicImage::from(picture).thumbnail(side, side))
            });
            Ok(Compared { lines, pictures })
        }));
    }

    pub fn status(&self) -> Option<JobStatus> {
        self.job.as_ref().map(Job::status)
    }

    pub fn cancel(&mut self) {
        self.job = None;
    }

    pub fn poll(&mut self) -> Option<Result<Compared>> {
        Job::take_result(&mut self.job)
    }
}
