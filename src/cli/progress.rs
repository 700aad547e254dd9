//! Shows a long job's progress on standard error, and lets Ctrl+C cancel the job.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::progress::Progress;

const BAR_WIDTH: usize = 30;
/// How long a cancelled job has to stop by itself.
const GRACE: Duration = Duration::from_millis(500);

/// Runs a job that writes files, showing its progress. Ctrl+C cancels the job.
///
/// A command may call this only once.
pub fn shown<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let interrupted = progress.clone();
    let (_running, finished) = channel::<()>();
    // Without the handler Ctrl+C still stops the job, and only leaves out the message.
    if let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP]) {
        thread::spawn(move || {
            signals.forever().next();
            interrupted.cancel();
            if finished.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
                // The job is stuck, as in a slow shader. Its unfinished files are not in place yet.
                Progress::cancellation().print("error");
                // `process::exit` would shut the graphics driver down while it draws.
                signal_hook::low_level::exit(1);
            }
        });
    }
    watched(&progress, work)
}

/// Runs a job that only reads, showing its progress in a terminal but not in a log. Ctrl+C ends the
/// process at once.
pub fn shown_in_terminal<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if stderr().is_terminal() { watched(&progress, work) } else { work(&progress) }
}

/// Runs `work` while another thread reports its progress: in a terminal as a bar that is erased at
/// the end, and in a log as a line for each tenth.
fn watched<T>(progress: &Progress, work: impl FnOnce(&Progress) -> T) -> T {
    let (running, finished) = channel::<()>();
    let is_terminal = stderr().is_terminal();
    let watch = move || {
        let mut reported_tenth = None;
        let mut timeout = Duration::from_millis(300);
        while finished.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout) {
            let percent = ((progress.fraction() * 100.0) as usize).min(100);
            if is_terminal {
                let _ = write!(
                    stderr(),
                    "[{:BAR_WIDTH$}] {percent:3}%\r",
                    "#".repeat(percent * BAR_WIDTH / 100)
                );
            } else if reported_tenth.unwrap_or(0) != percent / 10 {
                let _ = writeln!(stderr(), "{:3}%", percent / 10 * 10);
            }
            reported_tenth = Some(percent / 10);
            timeout = Duration::from_millis(100);
        }
        if is_terminal && reported_tenth.is_some() {
            let _ = write!(stderr(), "{:1$}\r", "", BAR_WIDTH + 7);
        }
    };
    thread::scope(|scope| {
        let _running = running;
        scope.spawn(watch);
        work(progress)
    })
}
