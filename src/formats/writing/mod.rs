//! Writing files: whole or not at all, and never over something that the user did not name.

mod policy;
mod seal;
mod staged;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

pub use policy::{OverwritePolicy, SideFile};

use crate::problem::{Problem, Result};
use crate::text::tr;
use staged::StagedFile;

/// Replaces one of the program's documents, such as a scene or the settings. What is made from a
/// scene goes through an [`OverwritePolicy`] instead.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    staged::commit(vec![StagedFile::write(path, fill)?])
}

/// The error for a file or folder that cannot be written.
pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(
        tr!("`{path}` cannot be written: {error}.", path = path.display(), error = error),
        tr!("Choose a folder that exists, is writable and has room."),
    )
}

/// A writer passes on a [`Problem`] inside an I/O error. Any other error is about `path`.
fn write_error(path: &Path, error: io::Error) -> Problem {
    error.downcast().unwrap_or_else(|error| unwritable(path, &error))
}
