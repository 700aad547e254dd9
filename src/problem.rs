//! The one error type: where, why, and what to do about it.

use std::fmt::{self, Display, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::text::tr;

/// A result whose error is a [`Problem`] by default.
pub type Result<T, E = Problem> = std::result::Result<T, E>;

/// An error or warning for the user: where it is, its cause, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The location: a file, with line and column where there are any, or a command-line flag.
    pub place: Option<String>,
    pub cause: String,
    pub cure: String,
}

impl Problem {
    pub fn new(cause: String, cure: String) -> Self {
        Self { place: None, cause, cure }
    }

    pub fn at(self, place: impl Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }

    /// The cause and the cure without the location, to show beside the control that caused the
    /// problem.
    pub fn sentences(&self) -> String {
        format!("{} {}", self.cause, self.cure)
    }

    /// Writes the problem to standard error. A closed stream is ignored.
    pub fn print(&self, severity: &str) {
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), "{severity}: {self}");
    }
}

impl Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}: ", Plain(place))?;
        }
        write!(out, "{}\n{}", Plain(&self.cause), Plain(&self.cure))
    }
}

impl std::error::Error for Problem {}

/// Turns a panic in `work` into an error, so that a bug costs that piece of work alone.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Problem::new(
            tr!(
                "A bug in Shapelight stopped this work: {message}.",
                message = message.trim_end_matches('.')
            ),
            tr!("The scene is unharmed. Please report the bug, with the steps that led to it."),
        ))
    })
}

/// Displays text with control characters escaped, bidirectional ones too, so that a name from a file cannot steer a
/// terminal.
pub struct Plain<'a>(pub &'a str);

impl Display for Plain<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| {
            let reorders = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if letter.is_control() || reorders {
                write!(out, "{}", letter.escape_default())
            } else {
                out.write_char(letter)
            }
        })
    }
}
