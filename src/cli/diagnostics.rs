//! `shapelight --diagnostics`: what a bug report needs to say about the machine.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use super::printing::{print, write_facts};
use crate::capture::Tracer;
use crate::gl::Headless;
use crate::text::tr;

/// The name under which the program asks a driver. That has a process of its own, since a driver may crash.
pub const PROBE_NAME: &str = "shapelight-driver-probe";

/// Prints the renderer of the window or of the commands, or why there is none.
pub fn serve() -> ExitCode {
    let is_window = std::env::args().nth(1).is_some_and(|which| which == "window");
    let renderer =
        if is_window { window_renderer() } else { Headless::run(|gl| Ok(gl.description())) };
    let printed = renderer.and_then(|renderer| print(|out| writeln!(out, "{renderer}")));
    printed
        .map_err(|problem| problem.print("error"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(feature = "gui")]
use crate::ui::{qt_version, window_renderer};

#[cfg(not(feature = "gui"))]
fn window_renderer() -> crate::problem::Result<String> {
    Ok(qt_version())
}

#[cfg(not(feature = "gui"))]
fn qt_version() -> String {
    tr!("This build has no window.")
}

fn missing(reason: &str) -> String {
    tr!("Missing. {reason}", reason = reason.trim().replace('\n', " "))
}

fn renderer(which: &str) -> String {
    match Command::new("/proc/self/exe").arg0(PROBE_NAME).arg(which).output() {
        Ok(output) if output.status.success() => {
            String::from_utf8_lossy(&output.stdout).trim().into()
        }
        Ok(output) => {
            let errors = String::from_utf8_lossy(&output.stderr);
            missing(
                errors
                    .rsplit_once("error: ")
                    .map_or(&output.status.to_string(), |(_, reason)| reason),
            )
        }
        Err(error) => missing(&error.to_string()),
    }
}

fn ffmpeg() -> String {
    let output = Command::new("ffmpeg").arg("-version").stdin(Stdio::null()).output().ok();
    let version = output
        .and_then(|output| Some(String::from_utf8_lossy(&output.stdout).split(' ').nth(2)?.into()));
    version.unwrap_or_else(|| {
        missing(&tr!("MP4 and WebM need the program `ffmpeg`, which is not installed."))
    })
}

fn system() -> String {
    let release = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    let name = release
        .lines()
        .find_map(|line| line.strip_prefix("PRETTY_NAME="))
        .unwrap_or(std::env::consts::OS);
    format!("{}, {}", name.trim_matches('"'), std::env::consts::ARCH)
}

/// It never fails, since a broken machine is what it is for.
pub fn run() {
    let tracer = |tracer: Tracer| {
        tracer
            .path()
            .map_or_else(|problem| missing(&problem.sentences()), |path| path.display().to_string())
    };
    let facts = vec![
        ("Shapelight".into(), env!("CARGO_PKG_VERSION").into()),
        ("Qt".into(), qt_version()),
        (tr!("System"), system()),
        (tr!("Window"), renderer("window")),
        (tr!("Commands"), renderer("commands")),
        (tr!("GLX tracer"), tracer(Tracer::Glx)),
        (tr!("EGL tracer"), tracer(Tracer::Egl)),
        ("ffmpeg".into(), ffmpeg()),
    ];
    _ = print(|out| write_facts(out, facts, 13));
}
