//! Problems that do not stop a frame.

use crate::problem::{Problem, Result};

/// What went wrong in a frame that could still be drawn.
#[derive(Default)]
pub struct Log {
    pub notices: Vec<Problem>,
    /// Why some programs or images could not be had, so that stand-ins were drawn.
    pub failures: Vec<Problem>,
    /// Whether a program was built or an image uploaded, which later frames will not do again.
    pub is_warm_up: bool,
}

impl Log {
    /// Notes that a program has been built, or why it could not be.
    pub fn note_program<T>(&mut self, program: Result<T>) -> Option<T> {
        self.is_warm_up = true;
        self.unless_failed(program)
    }

    /// Keeps an error for the frame's report, so that the rest of the frame is still drawn.
    pub fn unless_failed<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|problem| self.failures.push(problem)).ok()
    }
}
