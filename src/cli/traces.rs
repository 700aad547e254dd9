//! What the commands do with a program or its trace.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::value_parser;

use super::printing::{print_json, print_lines};
use crate::capture::{DEFAULT_FRAMES, Finding, Launch, Recording, Worker};
use crate::formats::image::StillFormat;
use crate::formats::input::has_trace_extension;
use crate::formats::writing::OverwritePolicy;
use crate::problem::Result;
use crate::progress::Progress;

/// The flags that run a program.
#[derive(clap::Args)]
pub struct RunOptions {
    /// End the program after so many frames [default: 60]
    #[arg(long, value_name = "N",  value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Run an OpenGL program and record it. All that follows is the program and its arguments
    #[arg(long, value_name = "PROGRAM", num_args = 1.., allow_hyphen_values = true)]
    run: Vec<OsString>,
}

/// The `--frame` flag.
#[derive(clap::Args)]
pub struct FrameOption {
    /// The frame of a program or a trace, counted from 1 [default: the last]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub frame: Option<u32>,
}

/// Exits with a usage error if one of some flags is given.
pub fn refuse_flags(flags: &[(&str, bool)], subject: &str) {
    if let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) {
        clap::Error::raw(
            ErrorKind::ArgumentConflict,
            format!("{flag} does not apply to {subject}\n"),
        )
        .exit();
    }
}

impl RunOptions {
    /// Exits with a usage error if a flag is given that needs `--run`.
    pub fn refuse_unused_flags(&self) {
        refuse_flags(&[("--frames", self.frames.is_some())], "an input, but only to --run");
    }

    /// The program to record, if one is given, up to `frame` unless `--frames` says otherwise.
    pub fn launch(&self, frame: Option<u32>) -> Option<Launch> {
        let frames = self.frames.or(frame).unwrap_or(DEFAULT_FRAMES);
        (!self.run.is_empty()).then(|| Launch { command: self.run.clone(), folder: None, frames })
    }

    pub fn record(&self, frame: Option<u32>) -> Result<Recording> {
        Recording::new(
            &self.launch(frame).expect("the command requires --run"),
            &Progress::default(),
        )
    }
}

impl FrameOption {
    /// A worker on the input if that is a trace. The flags of scenes are refused then, and `--frame`
    /// otherwise.
    pub fn open(&self, input: &OsStr, scene_flags: &[(&str, bool)]) -> Result<Option<Worker>> {
        if !has_trace_extension(input.as_ref()) {
            refuse_flags(&[("--frame", self.frame.is_some())], "this input, which is no trace");
            return Ok(None);
        }
        refuse_flags(scene_flags, "a trace");
        let mut worker = Worker::start(input.as_ref(), self.number(), None)?;
        if let Some(loss) = worker.summary(&Progress::default())?.loss() {
            loss.at(input.display()).print("warning");
        }
        Ok(Some(worker))
    }

    pub fn number(&self) -> Option<usize> {
        self.frame.map(|frame| frame as usize)
    }
}

/// Runs `shapelight check --run`. Returns whether it found nothing wrong.
pub fn check_program(run: &RunOptions, frame: &FrameOption, json: bool) -> Result<bool> {
    let recording = run.record(frame.frame)?;
    if let Some(bad_read) = &recording.bad_read {
        return print_findings(&[Finding::of_bad_read(bad_read)], json).map(|()| false);
    }
    let worker = Worker::start(&recording.path(), frame.number(), Some(recording.ending))?;
    recording.warning().inspect(|warning| warning.print("warning"));
    check(worker, json)
}

pub fn check(mut worker: Worker, json: bool) -> Result<bool> {
    let findings = worker.findings(&Progress::default())?;
    match findings.is_empty() && !json {
        true => print_lines(&worker.summary(&Progress::default())?.all_clear())?,
        false => print_findings(&findings, json)?,
    }
    Ok(findings.is_empty())
}

fn print_findings(findings: &[Finding], json: bool) -> Result<()> {
    match json {
        true => print_json(
            &serde_json::json!({ "findings": Vec::from_iter(findings.iter().map(Finding::json)) }),
        ),
        false => print_lines(&Vec::from_iter(findings.iter().flat_map(Finding::lines))),
    }
}

pub fn info(mut worker: Worker, json: bool) -> Result<()> {
    let summary = worker.summary(&Progress::default())?;
    if json { print_json(&summary.json()) } else { print_lines(&summary.lines()) }
}

pub fn probe(mut worker: Worker, x: i64, y: i64, is_json: bool) -> Result<()> {
    let probed = worker.probe([x, y], &Progress::default())?;
    if is_json { print_json(&probed.json) } else { print_lines(&probed.lines) }
}

pub fn render(mut worker: Worker, input: &OsStr, output: &Path, is_cured: bool) -> Result<()> {
    let picture = Arc::unwrap_or_clone(worker.picture(is_cured, &Progress::default())?);
    let picture = image::DynamicImage::from(picture).into_rgb8().into();
    let format = StillFormat::of(output).unwrap_or(StillFormat::Png);
    OverwritePolicy::default().protecting([input]).write(output, |out| format.write(&picture, out))
}
