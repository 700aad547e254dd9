//! Opens shader files in the user's text editor.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::jobs::{Job, Jobs};
use super::notices::Notices;
use crate::problem::Problem;
use crate::text::tr;

/// The program that opens files as the desktop would, and its running processes.
pub struct ExternalEditor {
    opener: Option<PathBuf>,
    jobs: Jobs,
    running: Vec<Job<()>>,
}

impl ExternalEditor {
    pub fn new(opener: Option<PathBuf>, jobs: Jobs) -> Self {
        Self { opener, jobs, running: Vec::new() }
    }

    pub fn open(&mut self, paths: Vec<PathBuf>) {
        let Some(opener) = &self.opener else { return };
        // One job a file, since the opener may last as long as the text editor does.
        for path in paths {
            let mut command = Command::new(opener);
            command.arg(&path).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
            self.running.push(self.jobs.start_untracked(move |_| match command.status() {
                Ok(status) if status.success() => Ok(()),
                _ => Err(Problem::new(
                    tr!("`xdg-open` found no editor for `{path}`.", path = path.display()),
                    tr!("Open it in any text editor. Every save shows at once."),
                )),
            }));
        }
    }

    /// Warns of each file that could not be opened.
    pub fn poll(&mut self, notices: &mut Notices) {
        self.running.retain(|job| {
            let Some(result) = job.try_result() else { return true };
            notices.warn(result.err());
            false
        });
    }
}
