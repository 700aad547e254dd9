//! `shapelight bench`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::value_parser;

use super::options::{DEFAULT_SIZE, Options, png_path};
use super::printing::{print, print_json, write_facts};
use super::progress::shown_in_terminal;
use crate::formats::image as images;
use crate::formats::model::FirstPose;
use crate::gl::Headless;
use crate::output::{MAX_FRAMES, Shot};
use crate::problem::Result;
use crate::render::aspect;
use crate::text::{fixed, grouped, rounded, tr};

/// The arguments of `shapelight bench`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to draw
    input: OsString,
    /// How many frames to time, each 2° further round the scene
    #[arg(long, value_name = "N", default_value = "30", value_parser = value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: u32,
    /// Draw as the window does during a drag: as drafts, if finished frames are slow
    #[arg(long)]
    moving: bool,
    /// Play the scene's motion too, at 25 frames to its second
    #[arg(long)]
    play: bool,
    /// Write the last frame, as it was drawn
    #[arg(short, long, value_name = "LAST.png", value_parser = png_path())]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

/// What `shapelight bench` reports. The field names are the keys of its JSON.
#[derive(serde::Serialize)]
struct Figures {
    renderer: String,
    triangles: u64,
    frames: u32,
    load_ms: f64,
    first_frame_ms: f64,
    simplify_ms: Option<f64>,
    frame_ms: f64,
    /// Whether the last frame was a draft.
    draft: bool,
    /// The last frame's share of the full width and height.
    resolution: f64,
}

pub fn run(
    Arguments { input, frames, moving, play, output, json, options }: &Arguments,
) -> Result<()> {
    let size = options.size()?.unwrap_or(DEFAULT_SIZE);
    let (opened, loading) = Headless::prepared_during(|| {
        let start = Instant::now();
        (
            super::opening::built(
                input,
                if *play { FirstPose::Playing } else { options.time.first_pose() },
                &options.scene.overrides,
            ),
            start.elapsed(),
        )
    });
    let opened = opened?.without_placeholders()?;
    let policy = opened.overwrite_policy();
    output.iter().try_for_each(|path| policy.check(path))?;
    let shot = Shot { frame: opened.still(aspect(size), options.time.seconds()), size };
    let timings = shown_in_terminal(|progress| shot.bench(*frames, *moving, *play, progress))?;
    timings.notices.iter().for_each(|notice| notice.print("warning"));
    if let Some(path) = output {
        policy.write(path, |out| images::write_png(&timings.last_picture, out))?;
    }
    let milliseconds = |time: Duration| rounded(time.as_secs_f64() * 1e3, 3);
    let figures = Figures {
        renderer: timings.renderer,
        triangles: opened.render_scene.triangles,
        frames: *frames,
        load_ms: milliseconds(loading),
        first_frame_ms: milliseconds(timings.first_frame),
        simplify_ms: timings.simplifying.map(milliseconds),
        frame_ms: milliseconds(timings.frame),
        draft: timings.quality.is_draft(),
        resolution: timings.quality.scale(),
    };
    if *json { print_json(&figures) } else { print(|out| write_facts(out, figures.facts(), 13)) }
}

impl Figures {
    fn facts(&self) -> Vec<(String, String)> {
        let times = [
            (tr!("Loading"), Some(self.load_ms)),
            (tr!("First frame"), Some(self.first_frame_ms)),
            (tr!("Simplifying"), self.simplify_ms),
            (tr!("A frame"), Some(self.frame_ms)),
        ];
        let times = times
            .into_iter()
            .filter_map(|(label, ms)| Some((label, format!("{} ms", fixed(ms?, 1)))));
        [(tr!("Renderer"), self.renderer.clone()), (tr!("Triangles"), grouped(self.triangles))]
            .into_iter()
            .chain(times)
            .chain(
                self.draft.then(|| (tr!("Resolution"), format!("{:.0}%", 100.0 * self.resolution))),
            )
            .collect()
    }
}
