//! `shapelight check`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::options::{DEFAULT_SIZE, Options};
use super::printing::{print_json, print_lines};
use super::traces::{self, FrameOption, RunOptions};
use crate::explain::check::{Finding, all_clear, check};
use crate::gl::Headless;
use crate::problem::Result;
use crate::progress::Progress;
use crate::render::{Renderer, aspect};

/// The arguments of `shapelight check`.
#[derive(clap::Args)]
pub struct Arguments {
    /// What to check
    #[arg(required_unless_present = "run", conflicts_with = "run")]
    input: Option<OsString>,
    /// Further shaders, such as the vertex shader of a fragment shader, or shaders for a model
    #[arg(value_name = "SHADER", value_parser = PathBufValueParser::new().try_map(super::opening::shader_path))]
    shaders: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    frame: FrameOption,
    #[command(flatten)]
    program: RunOptions,
}

/// Runs `shapelight check`. Returns whether it found nothing wrong.
pub fn run(
    Arguments { input, shaders, json, options, frame, program }: &Arguments,
) -> Result<bool> {
    let scene_flags = [&options.given()[..], &[("a shader", !shaders.is_empty())]].concat();
    let Some(input) = input else {
        traces::refuse_flags(&scene_flags, "a program");
        return traces::check_program(program, frame, *json);
    };
    program.refuse_unused_flags();
    if let Some(worker) = frame.open(input, &scene_flags)? {
        return traces::check(worker, *json);
    }
    let size = options.size()?.unwrap_or(DEFAULT_SIZE);
    let opened = super::opening::built_with_shaders(
        input,
        options.time.first_pose(),
        shaders,
        &options.scene.overrides,
    )?;
    let opened = super::opening::require_models(opened)?;
    let frame = opened.still(aspect(size), options.time.seconds());
    let mut checked = Headless::run(|gl| {
        check(&opened.scene, &frame, size, &mut Renderer::new(gl)?, &Progress::default())
    })?;
    if let Some((object, set)) = opened.scene.objects.first().zip(opened.set.as_ref()) {
        checked.check_texture_set(object, set);
    }
    let findings = checked.findings;
    match &findings[..] {
        _ if *json => print_json(
            &serde_json::json!({ "findings": Vec::from_iter(findings.iter().map(Finding::json)) }),
        ),
        [] => print_lines(&all_clear(&opened.render_scene)),
        _ => print_lines(&Vec::from_iter(findings.iter().flat_map(Finding::lines))),
    }?;
    Ok(findings.is_empty())
}
