//! `shapelight compare`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::options::{SceneOptions, TimeOption, png_path};
use super::printing::{print_json, print_lines};
use super::progress::shown_in_terminal;
use crate::explain::compare::{Comparison, load_picture};
use crate::formats::image as images;
use crate::frame::Assets;
use crate::problem::Result;
use crate::render::aspect;

/// The arguments of `shapelight compare`.
#[derive(clap::Args)]
pub struct Arguments {
    /// The scene that the picture should show
    input: OsString,
    /// A screenshot of your own program, without the window's frame. It gives the size
    picture: PathBuf,
    /// Write the difference map
    #[arg(short, long, value_name = "MAP.png", value_parser = png_path())]
    output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    scene: SceneOptions,
}

/// Runs `shapelight compare`. Returns whether the picture matches.
pub fn run(Arguments { input, picture, output, json, time, scene }: &Arguments) -> Result<bool> {
    let mut assets = Assets::for_output();
    let opened =
        super::opening::built_with(input, time.first_pose(), &scene.overrides, &mut assets)?
            .without_placeholders()?;
    let theirs = load_picture(picture, &opened.render_scene)?;
    let policy = opened.overwrite_policy().protecting([picture]);
    output.iter().try_for_each(|path| policy.check(path))?;
    let frame = opened.still(aspect(theirs.dimensions().into()), time.seconds());
    let comparison = shown_in_terminal(|progress| {
        Comparison::new(&opened.scene, &frame, assets, theirs, progress)
    })?;
    if let Some(output) = output {
        policy.write(output, |out| images::write_png(&comparison.map.clone().into(), out))?;
    }
    if *json { print_json(&comparison.json()) } else { print_lines(&comparison.lines()) }?;
    Ok(comparison.matches)
}
