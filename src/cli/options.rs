//! The flags that the commands share.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use glam::UVec2;

use crate::formats::files;
use crate::formats::model::FirstPose;
use crate::formats::scene::Override;
use crate::param::HUGE;
use crate::problem::Result;
use crate::render::{MAX_SIDE, check_size};

pub const DEFAULT_SIZE: UVec2 = UVec2::new(1280, 720);

/// The flags of the commands that draw: `--size`, `--time` and `--set`.
#[derive(clap::Args)]
pub struct Options {
    /// Size in pixels [default: 1280x720; for the window, its last size]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    size: Option<[u64; 2]>,
    #[command(flatten)]
    pub time: TimeOption,
    #[command(flatten)]
    pub scene: SceneOptions,
}

/// The `--time` flag.
#[derive(clap::Args)]
pub struct TimeOption {
    /// The time of the scene's motion. With it, a model on its own plays its first clip [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = parse_time, allow_negative_numbers = true)]
    time: Option<f64>,
}

/// The `--set` flag.
#[derive(clap::Args)]
pub struct SceneOptions {
    /// Change one key of the scene, such as render.samples=1 or object.Ball.position=[0,1,0]
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub overrides: Vec<Override>,
}

impl TimeOption {
    /// The flag's name, and whether it is given.
    pub fn given(&self) -> (&'static str, bool) {
        ("--time", self.seconds() != 0.0)
    }

    pub fn seconds(&self) -> f64 {
        self.time.unwrap_or(0.0)
    }

    pub fn first_pose(&self) -> FirstPose {
        if self.time.is_some() { FirstPose::Playing } else { FirstPose::Rest }
    }
}

impl SceneOptions {
    /// The flag's name, and whether it is given.
    pub fn given(&self) -> (&'static str, bool) {
        ("--set", !self.overrides.is_empty())
    }
}

impl Options {
    /// Each flag's name, and whether it is given.
    pub fn given(&self) -> [(&'static str, bool); 3] {
        [("--size", self.size.is_some()), self.time.given(), self.scene.given()]
    }

    pub fn size(&self) -> Result<Option<UVec2>> {
        let checked = |size: [u64; 2]| {
            check_size(size, MAX_SIDE).map(|()| size.map(|side| side as u32).into())
        };
        self.size.map(checked).transpose()
    }
}

pub fn png_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| {
        files::has_extension(&path, "png").then_some(path).ok_or("the name must end in .png")
    })
}

fn parse_size(text: &str) -> Result<[u64; 2], &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|pixels| *pixels > 0);
    (text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?])))
    .ok_or("write two whole numbers above 0, such as 1280x720")
}

fn parse_time(text: &str) -> Result<f64, &'static str> {
    (text.parse().ok().filter(|seconds: &f64| seconds.abs() <= HUGE))
        .ok_or("write a number of seconds up to a billion, such as 1.5")
}
