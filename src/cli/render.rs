//! `shapelight render`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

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
use crate::frame::{Frame, RenderScene};
use crate::gl::Headless;
use crate::output::{Animation, Container, Loop, MAX_FRAMES, MAX_RATE, Motion, Shot};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::render::{self, Renderer};
use crate::scene::{Camera, Scene, find_named};
use crate::text::tr;

/// The arguments of `shapelight render`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to draw
    input: OsString,
    /// Further shaders, such as the vertex shader of a fragment shader, or shaders for a model
    #[arg(value_name = "SHADER", value_parser = PathBufValueParser::new().try_map(super::opening::shader_path))]
    shaders: Vec<PathBuf>,
    /// The file to write: .png, .jpg or .webp, or for an animation .gif, .apng, .mp4 or .webm
    #[arg(short, long, value_name = "OUT.png", value_parser = PathBufValueParser::new().try_map(output_path))]
    output: PathBuf,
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

pub fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { input, shaders, output, options, .. } = arguments;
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
    let size = options.size()?.unwrap_or(super::options::DEFAULT_SIZE);
    let flags = arguments.animation.clone().unwrap_or_default();
    let plays = !is_still && flags.animate != Some(Motion::Turntable);
    let pose = if plays { FirstPose::Playing } else { options.time.first_pose() };
    let opened = Headless::prepared_during(|| {
        super::opening::built_with_shaders(input, pose, shaders, &options.scene.overrides)
    })?
    .without_placeholders()?;
    let (render_scene, time) = (&opened.render_scene, options.time.seconds());
    let model_camera = arguments.camera.as_deref().filter(|name| *name != "frame");
    let camera = match model_camera {
        Some(name) => find_camera(render_scene, &opened.scene, name, time)?,
        None if arguments.camera.is_some() => render_scene.framing(render::aspect(size)),
        None => render_scene.camera(&opened.scene, time, render::aspect(size)),
    };
    let still = Frame::still(render_scene, camera, time);
    let shot = Shot { frame: Frame { is_transparent: arguments.transparent, ..still }, size };

    let policy = opened.overwrite_policy();
    let notices = if is_still {
        shot.save(output, &policy, &Progress::default())?
    } else {
        let AnimationFlags { animate, frames, fps, range } = flags;
        let mut motion = Loop::new(animate, render_scene)?;
        if arguments.camera.is_some() {
            let (render_scene, scene) = (render_scene.clone(), opened.scene.clone());
            let name = model_camera.map(String::from);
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
