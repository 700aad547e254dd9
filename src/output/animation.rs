//! Draws the frames of a loop into a GIF, an APNG, a video or numbered pictures.

use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::UVec2;

use super::video::Encoder;
use super::{Loop, Shot};
use crate::formats::image::StillFormat;
use crate::formats::writing::OverwritePolicy;
use crate::formats::{apng, files, gif};
use crate::gl::Headless;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::Renderer;
use crate::text::{grouped, quoted_list, tr};

pub const MAX_FRAMES: u32 = 100_000;
pub const MAX_RATE: u32 = 120;

/// The fewest digits in the name of a numbered frame.
const MIN_DIGITS: usize = 4;

/// A GIF's palette is chosen from this many frames, at most this large.
const SAMPLES: u32 = 8;
const SAMPLE_SIDE: f64 = 320.0;

/// The file format of an animation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Container {
    Gif,
    Apng,
    Mp4,
    WebM,
    /// One numbered picture for each frame.
    Stills(StillFormat),
}

impl Container {
    pub fn of(path: &Path) -> Option<Self> {
        let all =
            [("gif", Self::Gif), ("apng", Self::Apng), ("mp4", Self::Mp4), ("webm", Self::WebM)];
        all.into_iter()
            .find(|(extension, _)| files::has_extension(path, extension))
            .map(|(_, container)| container)
            .or(StillFormat::of(path).map(Self::Stills))
    }
}

/// An animation to save: its loop, its frames and its path.
pub struct Animation {
    motion: Loop,
    /// The number of frames in the whole loop.
    frames: u32,
    rate: u32,
    /// The frames to write.
    range: RangeInclusive<u32>,
    path: PathBuf,
}

impl Animation {
    pub const DEFAULT_RATE: u32 = 25;

    /// Checks the range and the rate. `path` has the extension of a [`Container`].
    pub fn new(
        motion: Loop,
        frames: Option<u32>,
        rate: u32,
        range: Option<RangeInclusive<u32>>,
        path: &Path,
    ) -> Result<Self> {
        let frames = frames.unwrap_or_else(|| motion.default_frames(rate));
        let range = range.unwrap_or(0..=frames - 1);
        if *range.end() >= frames {
            return Err(Problem::new(
                tr!(
                    "The loop has no frame {found}: its last is {last}.",
                    found = range.end(),
                    last = frames - 1
                ),
                tr!("Frames are counted from 0, and --frames sets how many there are."),
            ));
        }
        if Container::of(path) == Some(Container::Gif) && rate > gif::MAX_RATE {
            return Err(Problem::new(
                tr!(
                    "A GIF cannot play {found} frames a second: the limit is {limit}.",
                    found = rate,
                    limit = gif::MAX_RATE
                ),
                tr!("Lower the rate, or write an APNG."),
            ));
        }
        Ok(Self { motion, frames, rate, range, path: path.into() })
    }

    /// The path of a numbered frame: `turn.png` gives `turn-0000.png` and so on, with the digits
    /// that the last frame needs.
    fn numbered(&self, index: u32) -> PathBuf {
        let digits = (self.frames - 1).to_string().len().max(MIN_DIGITS);
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{index:0digits$}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }

    /// The files that the animation writes.
    pub fn paths(&self) -> Vec<PathBuf> {
        match Container::of(&self.path) {
            Some(Container::Stills(_)) => {
                self.range.clone().map(|index| self.numbered(index)).collect()
            }
            _ => vec![self.path.clone()],
        }
    }

    /// Draws and writes the frames, and returns any notices. When it is cancelled, the numbered
    /// files that are finished stay.
    pub fn save(
        &self,
        first: &Shot,
        policy: &OverwritePolicy,
        progress: &Progress,
    ) -> Result<Vec<Problem>> {
        self.paths().iter().try_for_each(|path| policy.check(path))?;
        let mut notices = Vec::from_iter(self.motion.warning());
        let size = first.size;
        let count = self.range.clone().count();
        let container = Container::of(&self.path);
        container.map_or(Ok(()), |container| first.check_fits(container))?;
        let video =
            container.filter(|container| matches!(container, Container::Mp4 | Container::WebM));
        if video.is_some() && size % 2 != UVec2::ZERO {
            notices.push(Problem::new(
                tr!("A video's sides have to be even, so the picture is stretched by one pixel."),
                tr!("Choose an even width and height."),
            ));
        }
        Headless::run_again_if_lost(|gl| {
            let encoder =
                video.map(|container| Encoder::start(container, first, self.rate)).transpose()?;
            let mut renderer = Renderer::new(gl)?;
            progress.expect(count * renderer.steps_of_still(&first.frame, size));
            let mut draw = |share: f64, size: UVec2, progress: &Progress| {
                let frame = self.motion.frame(&first.frame, share);
                frame.render_scene.check_built()?;
                renderer.still(&frame, size, progress, &mut notices)
            };
            let palette = match container {
                Some(Container::Gif) => {
                    let shrink = (SAMPLE_SIDE / f64::from(size.max_element())).min(1.0);
                    let small = (size.as_dvec2() * shrink).ceil().as_uvec2();
                    let shares = (0..SAMPLES).map(|index| f64::from(index) / f64::from(SAMPLES));
                    let samples = shares.map(|share| draw(share, small, &Progress::default()));
                    Some(gif::Palette::new(&samples.collect::<Result<Vec<_>>>()?))
                }
                _ => None,
            };
            let pictures = self
                .range
                .clone()
                .map(|index| draw(f64::from(index) / f64::from(self.frames), size, progress));
            if let Some(encoder) = encoder {
                let mut video = encoder.encode(pictures)?;
                return policy.write(&self.path, |out| io::copy(&mut video, out).map(drop));
            } else if let Some(Container::Stills(format)) = container {
                return self.paths().iter().zip(pictures).try_for_each(|(path, picture)| {
                    let picture = picture?;
                    policy.write(path, |out| format.write(&picture, out))
                });
            }
            let pictures = pictures.map(|picture| picture.map_err(io::Error::other));
            policy.write(&self.path, |out| match &palette {
                Some(palette) => gif::write(out, size, self.rate, palette, pictures),
                None => apng::write(
                    out,
                    size,
                    self.rate,
                    (count as u32, first.frame.is_transparent),
                    pictures,
                ),
            })
        })?;
        notices.extend(self.leftover_warning());
        Ok(notices)
    }

    /// Names the numbered files that are no frames of this loop, which a video encoder would take too.
    fn leftover_warning(&self) -> Option<Problem> {
        StillFormat::of(&self.path)?;
        let prefix = format!("{}-", self.path.file_stem()?.display());
        let suffix = format!(".{}", self.path.extension()?.display());
        let is_leftover = |name: &String| {
            let number = name.strip_prefix(&prefix).and_then(|rest| rest.strip_suffix(&suffix));
            let index = number.filter(|digits| digits.len() >= MIN_DIGITS).map(str::parse::<u32>);
            matches!(index, Some(Ok(index))
                if index >= self.frames || files::file_name(&self.numbered(index)) != *name)
        };
        let entries = files::absolute(&self.path).parent()?.read_dir().ok()?.flatten();
        let mut names: Vec<_> =
            entries.map(|entry| files::file_name(&entry.path())).filter(is_leftover).collect();
        names.sort();
        (!names.is_empty()).then(|| {
            Problem::new(
                tr!(
                    "Frames of another animation are still in the folder, {count} in all: {names}.",
                    count = grouped(names.len() as u64),
                    names = quoted_list(&names)
                ),
                tr!("Delete or move them before you make a video of the new frames."),
            )
        })
    }
}
