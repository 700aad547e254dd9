//! `shapelight probe`.

use std::ffi::OsString;

use super::options::{DEFAULT_SIZE, Options};
use super::printing::{print_json, print_lines};
use super::traces::{self, FrameOption};
use crate::explain::check::check;
use crate::explain::probe::{Probe, assignment_lines};
use crate::gl::Headless;
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, aspect, check_pixel};

/// The arguments of `shapelight probe`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What is drawn
    input: OsString,
    /// The pixel's column, from 0 at the left
    #[arg(allow_negative_numbers = true)]
    x: i64,
    /// Its row, from 0 at the top
    #[arg(allow_negative_numbers = true)]
    y: i64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    frame: FrameOption,
}

pub fn run(Arguments { input, x, y, json, options, frame }: &Arguments) -> Result<()> {
    if let Some(worker) = frame.open(input, &options.given())? {
        return traces::probe(worker, *x, *y, *json);
    }
    let size = options.size()?.unwrap_or(DEFAULT_SIZE);
    let pixel = check_pixel(*x, *y, size)?;
    let opened = super::opening::built_with_all_models(
        input,
        options.time.first_pose(),
        &options.scene.overrides,
    )?;
    let frame = opened.still(aspect(size), options.time.seconds());
    let (reading, checked) = Headless::run(|gl| {
        let mut renderer = Renderer::new(gl)?;
        Ok((
            renderer.read_still(&frame, size, pixel)?,
            check(&opened.scene, &frame, size, &mut renderer, &Progress::default())?,
        ))
    })?;
    let probe = Probe::new(&opened.scene, &opened.render_scene, &reading);
    let findings: Vec<_> = probe.concerning(checked.findings.iter()).collect();
    if *json {
        print_json(&probe.json(&findings))
    } else {
        print_lines(&[probe.lines(&findings), assignment_lines(&probe.invocations())].concat())
    }
}
