//! `shapelight compare`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::options::{SceneOptions, TimeOption, png_path};
use super::printing::{print_json, print_lines};
use super::progress::shown_in_terminal;
use crate::explain::compare::{Comparison, load_picture};
use crate::formats::{files, image as images};
use crate::frame::Assets;
use crate::problem::{Problem, Result};
use crate::render::aspect;
use crate::text::tr;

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

/// Returns whether the picture matches.
pub fn run(Arguments { input, picture, output, json, time, scene }: &Arguments) -> Result<bool> {
    let mut assets = Assets::for_output();
    let opened = super::opening::staged_with(input, &scene.overrides, &mut assets)?
        .without_placeholders()?;
    let theirs = load_picture(picture, &opened.stage)?;
    if let Some(output) = output {
        opened.stage.spare_own_files(output)?;
        if output.canonicalize().ok() == picture.canonicalize().ok() {
            let cause = tr!(
                "`{path}` is the picture that is compared, and would be overwritten.",
                path = output.display()
            );
            return Err(Problem::new(cause, tr!("Choose another name.")));
        }
    }
    let frame = opened.still(aspect(theirs.dimensions().into()), time.time);
    let comparison = shown_in_terminal(|progress| {
        Comparison::new(&opened.scene, &frame, assets, theirs, progress)
    })?;
    if let Some(output) = output {
        files::write_whole(output, |out| images::write_png(&comparison.map.clone().into(), out))?;
    }
    if *json { print_json(&comparison.json()) } else { print_lines(&comparison.lines()) }?;
    Ok(comparison.matches)
}
