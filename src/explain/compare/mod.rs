//! Holds another renderer's picture against ours.

mod cells;
mod search;
mod suspects;

use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use image::{Rgb, RgbImage};

use super::lines::percent;
use super::{Line, lesson};
use crate::color::ColorSpace;
use crate::formats::{files, image as images};
use crate::frame::{Assets, Frame, Stage};
use crate::gl::Headless;
use crate::param::{ImageSource, Settings, Value};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::{MAX_SIDE, Renderer};
use crate::scene::mistake::Mistake;
use crate::scene::{Scene, render};
use crate::text::{grouped, tr};
use cells::Cells;
use search::Verdict;
use suspects::{Studio, Suspect};

/// A smaller picture has too few cells to judge.
const MIN_SIDE: u32 = 16;

pub struct Comparison {
    pub matches: bool,
    /// Those that explain the difference.
    pub mistakes: Vec<Mistake>,
    /// Others that would look the same.
    doubles: Vec<Vec<Mistake>>,
    /// Of the picture, where it differs from the right one.
    pub differing: f64,
    pub ours: RgbImage,
    pub theirs: RgbImage,
    pub map: RgbImage,
}

/// What is transparent in it shows the scene's background.
pub fn load_picture(path: &Path, stage: &Stage) -> Result<RgbImage> {
    let image = images::load(&ImageSource::File(files::absolute(path).into()))?;
    let (width, height) = (image.width(), image.height());
    if width.min(height) < MIN_SIDE || width.max(height) > MAX_SIDE {
        let cause = tr!(
            "The picture is {width} × {height} pixels, and a side has to be from {least} to {limit}.",
            width = width,
            height = height,
            least = MIN_SIDE,
            limit = grouped(MAX_SIDE)
        );
        return Err(
            Problem::new(cause, tr!("Take the screenshot at another size.")).at(path.display())
        );
    }
    let texel = |x, y| glam::Vec4::from(images::texel(&image, x, y, true));
    // A framebuffer whose alpha nobody wrote has none at all.
    let has_alpha =
        image.color().has_alpha() && (0..height).any(|y| (0..width).any(|x| texel(x, y).w > 0.0));
    Ok(RgbImage::from_par_fn(width, height, |x, y| {
        let own = texel(x, y);
        let shown: Vec3 =
            stage.background.as_vec3().lerp(own.truncate(), if has_alpha { own.w } else { 1.0 });
        Rgb(shown.to_array().map(|channel| (channel * 255.0).round() as u8))
    }))
}

impl Comparison {
    /// `frame` was built from `scene`, with `assets`. Its views and its own mistakes are left out.
    pub fn new(
        scene: &Scene,
        frame: &Frame,
        assets: Assets,
        theirs: RgbImage,
        progress: &Progress,
    ) -> Result<Self> {
        // A raw stage ignores its grading, and with ours it needs no programs of its own.
        let graded = |stage: Stage| match stage.space {
            ColorSpace::Raw => Stage { grading: frame.stage.grading, ..stage },
            ColorSpace::Srgb => stage,
        };
        let converted = in_other_space(scene, assets, progress)?
            .map(graded)
            .map(|stage| Frame { stage: Arc::new(stage), ..frame.clone() }.plain());
        let size = UVec2::from(theirs.dimensions());
        let (Verdict { culprit, doubles }, ours) = Headless::run(|gl| {
            let renderer = &mut Renderer::new(gl)?;
            let mut studio = Studio {
                renderer,
                progress,
                frame: frame.plain(),
                converted,
                size,
                background_encodings: 0,
            };
            let verdict = search::search(&mut studio, &theirs)?;
            Ok((verdict, studio.draw(&Suspect::default(), size)?))
        })?;
        let [a, b] = [&ours, &theirs]
            .map(|own| Cells::of(own, (size / 2).min(UVec2::splat(2048))).coarse(size));
        let difference = a.difference(&b, frame.stage.background.as_vec3() * 255.0);
        // A large picture was searched at a smaller size.
        let matches = culprit.as_ref().map_or(difference.is_noise(), |own| own.0.is_empty());
        let mut doubles: Vec<_> = doubles.iter().map(Suspect::mistakes).collect();
        doubles.sort();
        doubles.dedup();
        Ok(Self {
            matches,
            mistakes: culprit.iter().flat_map(Suspect::mistakes).collect(),
            doubles,
            differing: difference.share(),
            map: difference.map(&ours, &theirs),
            ours,
            theirs,
        })
    }

    pub fn lines(&self) -> Vec<Line> {
        let names = |mistakes: &[Mistake]| {
            Vec::from_iter(mistakes.iter().map(|own| own.word())).join(" + ")
        };
        if self.matches {
            let detail =
                tr!("Any differences are those of anti-aliasing, tessellation and compression.");
            return vec![Line::heading(tr!("The picture matches")), Line::prose(detail)];
        }
        if self.mistakes.is_empty() {
            let detail = tr!(
                "{share} of it is different. The scene has to have your program's shapes, camera, background, lights and materials; example:cube is a start. The screenshot must have no window frame. Probe the scene where they differ, to get the right numbers.",
                share = percent(self.differing)
            );
            return vec![
                Line::heading(tr!("The picture differs, and no classic mistake explains it")),
                Line::prose(detail),
            ];
        }
        let mut lines = vec![Line::heading(tr!(
            "The picture differs, and this explains it: {names}",
            names = names(&self.mistakes)
        ))];
        lines.extend(self.doubles.iter().map(|own| {
            Line::prose(tr!("In this scene, {names} would look the same.", names = names(own)))
        }));
        lines.extend(self.mistakes.iter().flat_map(|own| lesson(*own)));
        lines
    }

    pub fn json(&self) -> serde_json::Value {
        let words = |mistakes: &[Mistake]| Vec::from_iter(mistakes.iter().map(|own| own.word()));
        serde_json::json!({
            "matches": self.matches,
            "mistakes": words(&self.mistakes),
            "alternatives": Vec::from_iter(self.doubles.iter().map(|own| words(own))),
            "differing": self.differing,
        })
    }
}

/// `None` unless the colour space changes more than the maps and the encoding.
fn in_other_space(scene: &Scene, mut assets: Assets, progress: &Progress) -> Result<Option<Stage>> {
    let materials = scene.objects.iter().flat_map(|own| own.parts.values().chain([&own.material]));
    let mut tables = materials.chain(scene.lights().iter().map(|own| &own.settings));
    let is_graded = [&render::TONE_MAP, &render::EXPOSURE, &render::ENVIRONMENT]
        .iter()
        .any(|own| scene.render.has(own));
    if !is_graded && !tables.any(Settings::has_hex_color) {
        return Ok(None);
    }
    let other = if render::color_space(&scene.render) == ColorSpace::Srgb { "raw" } else { "srgb" };
    let render = scene.render.clone().with(&render::COLOR, Value::Word(other));
    Stage::build(&Scene { render, ..scene.clone() }, &mut assets, progress).map(Some)
}
