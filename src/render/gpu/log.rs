//! Problems that do not stop a frame.

use crate::problem::{Problem, Result};

/// What went wrong in a frame that could still be drawn.
#[derive(Default)]
pub struct Log {
    pub notices: Vec<Problem>,
    /// Why some programs or images could not be had, so that stand-ins were drawn.
    pub failures: Vec<Problem>,
}

impl Log {
    /// Keeps an error for the frame's report, so that the rest of the frame is still drawn.
    pub fn unless_failed<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|problem| self.failures.push(problem)).ok()
    }
}
