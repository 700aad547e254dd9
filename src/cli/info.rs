//! `shapelight info`.

use std::ffi::OsString;
use std::io::{self, Write};

use super::options::{SceneOptions, TimeOption};
use super::printing::{print, print_json, write_facts};
use super::traces::{self, FrameOption};
use crate::frame::Opened;
use crate::measure::Measures;
use crate::problem::{Plain, Result};

/// The arguments of `shapelight info`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure
    input: OsString,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    scene: SceneOptions,
    #[command(flatten)]
    frame: FrameOption,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let scene_flags = [arguments.time.given(), arguments.scene.given()];
    if let Some(worker) = arguments.frame.open(&arguments.input, &scene_flags)? {
        return traces::info(worker, arguments.json);
    }
    let opened = super::opening::without_shaders(
        &arguments.input,
        arguments.time.first_pose(),
        &arguments.scene.overrides,
    )?;
    let Opened { scene, render_scene, .. } = super::opening::require_models(opened)?;
    let posed = render_scene.at(arguments.time.seconds());
    posed.check_built()?;
    let measures = Measures::of(&scene, &posed, None);
    if arguments.json { print_json(&measures) } else { print(|out| write(out, &measures)) }
}

fn write(out: &mut dyn Write, measures: &Measures) -> io::Result<()> {
    let objects = measures.objects.iter().map(|object| (Some(&object.name), object.facts()));
    for (name, facts) in [(None, measures.facts())].into_iter().chain(objects) {
        name.map_or(Ok(()), |name| writeln!(out, "\n{}", Plain(name)))?;
        write_facts(out, facts, 11)?;
    }
    Ok(())
}
