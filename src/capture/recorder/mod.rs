//! Runs a program under apitrace's tracer. Two small libraries of ours are preloaded round it: see
//! the C files in this folder.

mod chatter;
mod environment;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub use chatter::BadRead;
use environment::{Preloads, path_of};
pub use environment::{Tracer, users_environment};
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use crate::formats::writing::unwritable;
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::text::tr;
use crate::trace::MAX_BYTES;

pub const DEFAULT_FRAMES: u32 = 60;
/// How long a program may show no further frame.
const WAIT_FOR_FRAME: Duration = Duration::from_secs(10);
/// How long a program may take until its first OpenGL call.
const WAIT_FOR_OPENGL: Duration = Duration::from_secs(60);
/// How long a program has to write out its trace, once it is told to end.
const WAIT_FOR_END: Duration = Duration::from_secs(3);
/// The signal with which `count_frames.c` ends the program.
const END_SIGNAL: i32 = signal_hook::consts::SIGUSR2;
const POLL: Duration = Duration::from_millis(10);

/// A program to record.
#[derive(Clone, PartialEq)]
pub struct Launch {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The folder that it starts in, if that is not ours.
    pub folder: Option<PathBuf>,
    /// How many frames it may show.
    pub frames: u32,
}

/// How a recorded program came to an end.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The program had shown its frames, or showed no more.
    Stopped,
    Exited(i32),
    /// A signal ended the program.
    Crashed(i32),
}

/// A trace in a file without a name, of which nothing is left however we end.
pub struct Recording {
    trace: File,
    pub ending: Ending,
    pub bad_read: Option<BadRead>,
}

/// How a program is recorded in one run.
#[derive(Clone, Copy)]
enum Attempt {
    /// Through GLX, until the program loads a driver for EGL.
    GlxUntilEgl,
    Egl,
    /// Through GLX, with no driver for EGL.
    GlxAlone,
}

/// What our preloaded libraries have told of one run.
struct Report {
    loads_egl: bool,
    has_frames: bool,
}

impl Ending {
    fn of(status: ExitStatus) -> Self {
        match status.signal() {
            Some(END_SIGNAL) => Self::Stopped,
            Some(signal) => Self::Crashed(signal),
            None => Self::Exited(status.code().unwrap_or(0)),
        }
    }

    /// A sentence about an end that was not the usual one.
    pub fn remark(self) -> Option<String> {
        match self {
            Self::Stopped | Self::Exited(0) => None,
            Self::Exited(code) => Some(tr!("The program exited with status {code}.", code = code)),
            Self::Crashed(signal) => Some(tr!(
                "The program crashed with {signal}.",
                signal = signal_hook::low_level::signal_name(signal).unwrap_or("?")
            )),
        }
    }
}

impl Recording {
    /// Runs a program, with its output on our standard error, until it has shown its frames.
    pub fn new(launch: &Launch, progress: &Progress) -> Result<Self> {
        let (first, report) = Self::attempt(launch, Attempt::GlxUntilEgl, progress)?;
        if !report.loads_egl {
            return Ok(first);
        }
        announce(&tr!("The program uses EGL, so it is started again for that."));
        let (second, report) = Self::attempt(launch, Attempt::Egl, progress)?;
        if report.has_frames || second.bad_read.is_some() {
            return Ok(second);
        }
        // JOGL and GTK 4 fail under the tracer for EGL, and draw through GLX where EGL has no driver.
        announce(&tr!("It shows no frame through EGL, so it is started once more for GLX."));
        let (third, report) = Self::attempt(launch, Attempt::GlxAlone, progress)?;
        if report.has_frames && third.require_context().is_ok() {
            return Ok(third);
        }
        announce(&tr!("That failed too. The run through EGL is kept, so read that one's output."));
        Ok(second)
    }

    /// Runs the program once.
    fn attempt(
        Launch { command: program, folder, frames }: &Launch,
        attempt: Attempt,
        progress: &Progress,
    ) -> Result<(Self, Report)> {
        let (tracer, at_egl) = match attempt {
            Attempt::GlxUntilEgl => (Tracer::Glx, "end"),
            Attempt::Egl => (Tracer::Egl, "load"),
            Attempt::GlxAlone => (Tracer::Glx, "refuse"),
        };
        let scratch =
            || tempfile::tempfile().map_err(|error| unwritable(&std::env::temp_dir(), &error));
        let mut recording = Self { trace: scratch()?, ending: Ending::Stopped, bad_read: None };
        let (preloads, status) = (Preloads::new(tracer)?, scratch()?);
        let mut command = Command::new(&program[0]);
        if let Some(folder) = folder {
            command.current_dir(folder);
        }
        command.args(&program[1..]).stdout(io::stderr()).stderr(Stdio::piped());
        command.env_clear().envs(users_environment().iter().cloned());
        command.envs(preloads.variables(&recording.trace, &status, *frames));
        command.env("SHAPELIGHT_AT_EGL", at_egl);
        let child = command
            .spawn()
            .map_err(|error| not_started(program[0].as_ref(), folder.as_deref(), &error))?;
        let report = recording.supervise(child, status, progress);
        progress.check().map(|()| (recording, report))
    }

    /// The warning for a program that did not end as usual.
    pub fn warning(&self) -> Option<Problem> {
        Some(Problem::new(self.ending.remark()?, tr!("It is checked up to its last OpenGL call.")))
    }

    /// The path by which other processes can open the trace while this lasts.
    pub fn path(&self) -> PathBuf {
        path_of(&self.trace)
    }

    /// Fails unless the program has made a context current.
    pub fn require_context(&self) -> Result<()> {
        Survey::of_file(&self.path(), Some(self.ending)).map(drop)
    }

    /// Waits for the program's end, or brings it about.
    fn supervise(&mut self, mut child: Child, mut status: File, progress: &Progress) -> Report {
        let errors = child
            .stderr
            .take()
            .map(|errors| thread::spawn(|| chatter::pass_on(errors, END_SIGNAL)));
        let length = |file: &File| file.metadata().map_or(0, |file| file.len());
        let mut deadline = Instant::now() + WAIT_FOR_OPENGL;
        let mut frames_shown = None;
        let exit = loop {
            let trace_length = length(&self.trace);
            let frames = (trace_length > 0).then(|| length(&status));
            if std::mem::replace(&mut frames_shown, frames) != frames {
                deadline = Instant::now() + WAIT_FOR_FRAME;
            }
            // The file is compressed, and the limit also holds for what it unpacks to.
            let is_full = trace_length > MAX_BYTES / 2;
            match child.try_wait() {
                Ok(None) if Instant::now() < deadline && !is_full && progress.check().is_ok() => {
                    thread::sleep(POLL);
                }
                exit => break exit.ok().flatten(),
            }
        };
        let mut letters = Vec::new();
        _ = status.read_to_end(&mut letters);
        // Closing the file takes its path away, which the program's watcher takes for the order to end.
        drop(status);
        wait_until(WAIT_FOR_END, || !matches!(child.try_wait(), Ok(None)));
        _ = child.kill();
        _ = child.wait();
        // A process that the program has left behind may hold the pipe open.
        wait_until(10 * POLL, || errors.as_ref().is_none_or(|thread| thread.is_finished()));
        self.bad_read =
            errors.filter(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()?);
        self.ending = exit.map_or(Ending::Stopped, Ending::of);
        Report { loads_egl: letters.contains(&b'e'), has_frames: letters.contains(&b'f') }
    }
}

/// Writes a line of ours among the program's own output.
fn announce(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}

fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < limit {
        thread::sleep(POLL / 5);
    }
}

fn not_started(program: &Path, folder: Option<&Path>, error: &io::Error) -> Problem {
    let cure = if program.components().count() == 1
        && folder.unwrap_or(Path::new(".")).join(program).is_file()
    {
        tr!("For a program in this folder, write `./{name}`.", name = program.display())
    } else {
        tr!("Give an executable and its arguments, such as `./main` or `python3 main.py`.")
    };
    let cause =
        tr!("`{name}` cannot be started: {error}.", name = program.display(), error = error);
    Problem::new(cause, cure)
}

/// The error for a program of which no OpenGL context was recorded.
pub fn nothing_recorded(ending: Ending) -> Problem {
    let has_display =
        ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let cure = match ending.remark() {
        _ if !has_display => {
            tr!("There is no display for its window. Start it from a desktop, or under `xvfb-run`.")
        }
        Some(remark) => tr!("{remark} See its output above, and mend that first.", remark = remark),
        None => tr!(
            "Give the program that draws, and not a launcher that returns at once. It has to use OpenGL through GLX or EGL, be linked dynamically, and run outside a snap or a Flatpak."
        ),
    };
    Problem::new(tr!("Nothing was recorded: the program made no OpenGL context."), cure)
}
