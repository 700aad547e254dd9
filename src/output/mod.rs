//! Saved pictures and animations. The window makes them as the command line does, with a
//! context of their own, so both give the same bytes.

mod animation;
mod bench;
mod motion;

use std::path::Path;

use glam::UVec2;
use image::DynamicImage;

pub use animation::{Animation, Container, MAX_FRAMES, MAX_RATE};
pub use motion::{Loop, Motion};

use crate::formats::image as images;
use crate::formats::writing::OverwritePolicy;
use crate::frame::Frame;
use crate::gl::Headless;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::Renderer;

/// A picture to make, or the first of an animation.
pub struct Shot {
    pub frame: Frame,
    pub size: UVec2,
}

impl Shot {
    /// Returns the picture, and any notices about it.
    pub fn draw(&self, progress: &Progress) -> Result<(DynamicImage, Vec<Problem>)> {
        Headless::run_again_if_lost(|gl| {
            let mut renderer = Renderer::new(gl)?;
            let mut notices = Vec::new();
            progress.expect(renderer.steps_of_still(&self.frame, self.size) + 1);
            Ok((renderer.still(&self.frame, self.size, progress, &mut notices)?, notices))
        })
    }

    /// Writes the picture as a PNG, and returns any notices about it.
    pub fn save(
        &self,
        path: &Path,
        policy: &OverwritePolicy,
        progress: &Progress,
    ) -> Result<Vec<Problem>> {
        policy.check(path)?;
        let (picture, notices) = self.draw(progress)?;
        policy.write(path, |out| {
            images::write_png(&picture, out)?;
            progress.step(|| ()).map_err(std::io::Error::other)
        })?;
        Ok(notices)
    }
}
