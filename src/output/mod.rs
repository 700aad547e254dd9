//! Saved pictures and animations. The window makes them as the command line does, with a
//! context of their own, so both give the same bytes.

mod animation;
mod bench;
mod motion;
mod video;

use std::path::Path;

use glam::UVec2;
use image::DynamicImage;

pub use animation::{Animation, Container, MAX_FRAMES, MAX_RATE};
pub use motion::{Loop, Motion};

use crate::formats::image::StillFormat;
use crate::formats::writing::OverwritePolicy;
use crate::frame::Frame;
use crate::gl::Headless;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::Renderer;
use crate::text::tr;

/// A picture to make, or the first of an animation.
pub struct Shot {
    pub frame: Frame,
    pub size: UVec2,
}

impl Shot {
    /// Returns the picture, and any notices about it.
    pub fn draw(&self, progress: &Progress) -> Result<(DynamicImage, Vec<Problem>)> {
        self.frame.render_scene.check_built()?;
        Headless::run_again_if_lost(|gl| {
            let mut renderer = Renderer::new(gl)?;
            let mut notices = Vec::new();
            progress.expect(renderer.steps_of_still(&self.frame, self.size) + 1);
            Ok((renderer.still(&self.frame, self.size, progress, &mut notices)?, notices))
        })
    }

    /// Fails if the picture is transparent, and its container cannot be.
    fn check_fits(&self, container: Container) -> Result<()> {
        if !self.frame.is_transparent
            || !matches!(container, Container::Stills(StillFormat::Jpeg) | Container::Mp4)
        {
            return Ok(());
        }
        Err(Problem::new(
            tr!("A JPEG or an MP4 cannot be transparent."),
            tr!("Write a PNG, a WebP or a WebM, or keep the background."),
        ))
    }

    /// Writes the picture in the format that its name says, and returns any notices about it.
    pub fn save(
        &self,
        path: &Path,
        policy: &OverwritePolicy,
        progress: &Progress,
    ) -> Result<Vec<Problem>> {
        policy.check(path)?;
        let format = StillFormat::of(path).unwrap_or(StillFormat::Png);
        self.check_fits(Container::Stills(format))?;
        let (picture, notices) = self.draw(progress)?;
        policy.write(path, |out| {
            format.write(&picture, out)?;
            progress.step(|| ()).map_err(std::io::Error::other)
        })?;
        Ok(notices)
    }
}
