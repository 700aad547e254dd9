//! A long job's progress on standard error, and Ctrl+C as its Cancel.

use std::io::{IsTerminal, Write, stderr};
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use crate::progress::Progress;

const BAR_WIDTH: usize = 30;

/// For a job that writes files. A command has one at most.
pub fn shown<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let interrupted = progress.clone();
    // Without the handler Ctrl+C still stops the job, and only leaves out the message.
    let _ = ctrlc::set_handler(move || interrupted.cancel());
    watched(&progress, work)
}

/// For a job that only reads, which a log need not hear of and Ctrl+C may end at once.
pub fn shown_in_terminal<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if stderr().is_terminal() { watched(&progress, work) } else { work(&progress) }
}

/// A terminal gets a bar, which goes at the end, and a log a line for each tenth.
fn watched<T>(progress: &Progress, work: impl FnOnce(&Progress) -> T) -> T {
    let ((running, finished), is_terminal) = (channel::<()>(), stderr().is_terminal());
    let watch = move || {
        let (mut told, mut patience) = (None, Duration::from_millis(300));
        while finished.recv_timeout(patience) == Err(RecvTimeoutError::Timeout) {
            let percent = ((progress.fraction() * 100.0) as usize).min(100);
            if is_terminal {
                let _ = write!(
                    stderr(),
                    "[{:BAR_WIDTH$}] {percent:3}%\r",
                    "#".repeat(percent * BAR_WIDTH / 100)
                );
            } else if told.unwrap_or(0) != percent / 10 {
                let _ = writeln!(stderr(), "{:3}%", percent / 10 * 10);
            }
            (told, patience) = (Some(percent / 10), Duration::from_millis(100));
        }
        if is_terminal && told.is_some() {
            let _ = write!(stderr(), "{:1$}\r", "", BAR_WIDTH + 7);
        }
    };
    thread::scope(|scope| {
        let _running = running;
        scope.spawn(watch);
        work(progress)
    })
}
