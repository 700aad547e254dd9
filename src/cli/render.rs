//! `shapelight render`.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::value_parser;

use super::options::Options;
use super::progress;
use super::traces::{self, FrameOption};
use crate::explain::check::check_shows;
use crate::formats::files::has_extension;
use crate::formats::image::StillFormat;
use crate::formats::model::FirstPose;
use crate::formats::shader::has_shader_extension;
use crate::frame::{Frame, Opened, RenderScene};
use crate::gl::Headless;
use crate::output::{Animation, Container, Loop, MAX_FRAMES, MAX_RATE, Motion, Shot};
use crate::problem::{Plain, Problem, Result};
use crate::progress::Progress;
use crate::render::{self, Renderer};
use crate::scene::{Camera, Scene, find_named};
use crate::text::tr;

/// The arguments of `shapelight render`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to draw
    input: OsString,
    /// Further shaders, such as the vertex shader of a fragment shader, or shaders for a model. With --output-dir, further inputs
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// The file to write: .png, .jpg or .webp, or for an animation .gif, .apng, .mp4 or .webm
    #[arg(short, long, value_name = "OUT.png", value_parser = PathBufValueParser::new().try_map(output_path), required_unless_present = "output_dir")]
    output: Option<PathBuf>,
    /// Write a PNG of each input into this folder, named after the input
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath, conflicts_with_all = ["output", "AnimationFlags", "frame", "fix"])]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
    /// Look through this camera of a model, by its name or its index. `frame` shows all instead
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Leave the background out
    #[arg(long)]
    transparent: bool,
    #[command(flatten)]
    frame: FrameOption,
    /// Draw a trace with the cures of its findings
    #[arg(long)]
    fix: bool,
    #[command(flatten)]
    animation: Option<AnimationFlags>,
}

/// With any of these, OUT.png becomes OUT-0000.png, OUT-0001.png and so on.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Animation (OUT.png becomes OUT-0000.png, OUT-0001.png, …)")]
struct AnimationFlags {
    /// What moves [default: the scene, if anything in it moves]
    #[arg(long, value_name = "MOTION", ignore_case = true)]
    animate: Option<Motion>,
    /// The frames of one whole loop [default: its length times the rate, and for spins up to 10 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_FRAMES)))]
    frames: Option<u32>,
    /// Frames a second [default: 25]
    #[arg(long, value_name = "RATE", value_parser = value_parser!(u32).range(1..=i64::from(MAX_RATE)))]
    fps: Option<u32>,
    /// Only these frames of the loop, counted from 0 and with both ends
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_range)]
    range: Option<RangeInclusive<u32>>,
}

fn output_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    Container::of(&path)
        .map(|_| path)
        .ok_or("the name must end in .png, .jpg, .webp, .gif, .apng, .mp4 or .webm")
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range =
        first.trim().parse().ok().zip(last.trim().parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("write the first and the last frame, such as 0-49, or one frame")
}

impl Arguments {
    fn model_camera(&self) -> Option<&str> {
        self.camera.as_deref().filter(|name| *name != "frame")
    }

    /// Opens an input, and sets its picture up as the flags say.
    fn open(&self, input: &OsStr, pose: FirstPose, shaders: &[PathBuf]) -> Result<(Opened, Shot)> {
        let size = self.options.size()?.unwrap_or(super::options::DEFAULT_SIZE);
        let opened = Headless::prepared_during(|| {
            super::opening::built_with_shaders(input, pose, shaders, &self.options.scene.overrides)
        })?
        .without_placeholders()?;
        let (render_scene, time) = (&opened.render_scene, self.options.time.seconds());
        let camera = match self.model_camera() {
            Some(name) => find_camera(render_scene, &opened.scene, name, time)?,
            None if self.camera.is_some() => render_scene.framing(render::aspect(size)),
            None => render_scene.camera(&opened.scene, time, render::aspect(size)),
        };
        let frame =
            Frame { is_transparent: self.transparent, ..Frame::still(render_scene, camera, time) };
        Ok((opened, Shot { frame, size }))
    }
}

/// Returns whether every picture was written.
pub fn run(arguments: &Arguments) -> Result<bool> {
    let Arguments { input, more, output, output_dir, options, .. } = arguments;
    match (output, output_dir) {
        (Some(output), _) => render_one(arguments, output).map(|()| true),
        (None, folder) => {
            super::heap::reuse_freed_memory(true);
            options.size()?;
            let inputs = [&[input.into()], &more[..]].concat();
            let open =
                |input: &Path| arguments.open(input.as_ref(), options.time.first_pose(), &[]);
            super::thumbnails::render_all(&inputs, &folder.clone().unwrap_or_default(), open)
        }
    }
}

fn render_one(arguments: &Arguments, output: &Path) -> Result<()> {
    let Arguments { input, more: shaders, options, .. } = arguments;
    if let Some(other) = shaders.iter().find(|path| !has_shader_extension(path)) {
        let other = Plain(&other.to_string_lossy()).to_string();
        let message = format!(
            "'{other}': only shaders may follow the first input. For a picture of each input, use --output-dir\n"
        );
        clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit();
    }
    let is_still = StillFormat::of(output).is_some() && arguments.animation.is_none();
    let scene_flags = [
        ("a shader", !shaders.is_empty()),
        ("--camera", arguments.camera.is_some()),
        ("--transparent", arguments.transparent),
        ("animation", !is_still),
    ];
    if let Some(worker) =
        arguments.frame.open(input, &[&options.given()[..], &scene_flags].concat())?
    {
        return traces::render(worker, input, output, arguments.fix);
    }
    traces::refuse_flags(&[("--fix", arguments.fix)], "this input, which is no trace");
    super::heap::reuse_freed_memory(!has_extension(input.as_ref(), "stl"));
    let flags = arguments.animation.clone().unwrap_or_default();
    let plays = !is_still && flags.animate != Some(Motion::Turntable);
    let pose = if plays { FirstPose::Playing } else { options.time.first_pose() };
    let (opened, shot) = arguments.open(input, pose, shaders)?;
    let (render_scene, size) = (&opened.render_scene, shot.size);

    let policy = opened.overwrite_policy();
    let notices = if is_still {
        shot.save(output, &policy, &Progress::default())?
    } else {
        let AnimationFlags { animate, frames, fps, range } = flags;
        let mut motion = Loop::new(animate, render_scene)?;
        if arguments.camera.is_some() {
            let (render_scene, scene) = (render_scene.clone(), opened.scene.clone());
            let name = arguments.model_camera().map(String::from);
            motion = motion
                .seen_by(move |time| find_camera(&render_scene, &scene, name.as_ref()?, time).ok());
        }
        let rate = fps.unwrap_or(Animation::DEFAULT_RATE);
        let animation = Animation::new(motion, frames, rate, range, output)?;
        progress::shown(|progress| animation.save(&shot, &policy, progress))?
    };
    notices.iter().for_each(|notice| notice.print("warning"));
    // A shader on its own has only the scene that we have guessed, so a black picture is explained.
    if has_shader_extension(input.as_ref()) && is_still {
        let findings = Headless::run(|gl| {
            check_shows(&opened.scene, &shot.frame, size, &mut Renderer::new(gl)?)
        })?;
        findings
            .into_iter()
            .for_each(|finding| Problem::new(finding.cause, finding.advice).print("warning"));
    }
    Ok(())
}

fn find_camera(
    render_scene: &RenderScene,
    scene: &Scene,
    wanted: &str,
    time: f64,
) -> Result<Camera> {
    let cameras = render_scene.model_cameras(scene, time);
    let names = Vec::from_iter(cameras.iter().map(|(name, _)| (!name.is_empty()).then_some(*name)));
    let index = find_named("camera", wanted, &names).map_err(|mut problem| {
        let framing = tr!("`--camera frame` shows all.");
        problem.cure =
            if names.is_empty() { framing } else { format!("{} {framing}", problem.cure) };
        problem.at("--camera")
    })?;
    Ok(Camera::new(&cameras[index].1))
}
