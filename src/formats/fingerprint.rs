//! Tells that a file has changed, without reading it.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A copy may keep its time of writing, so the time of any change counts, and which file it is.
/// A missing file has a stamp too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileFingerprint(Option<(u64, u64, [i64; 2])>);

pub type FingerprintedFile = (PathBuf, FileFingerprint);

impl FileFingerprint {
    /// Take it before reading the file, or a save during the reading would go unnoticed.
    pub fn of(path: &Path) -> Self {
        let file = path.metadata().ok();
        Self(file.map(|own| (own.ino(), own.len(), [own.ctime(), own.ctime_nsec()])))
    }

    /// As a file is for a moment while it is saved.
    pub fn is_empty(self) -> bool {
        self.0.is_none_or(|(_, length, _)| length == 0)
    }
}

pub fn fingerprinted(path: &Path) -> FingerprintedFile {
    (path.into(), FileFingerprint::of(path))
}
