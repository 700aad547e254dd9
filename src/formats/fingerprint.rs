//! Tells that a file has changed, without reading it.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A file's inode, length and change time. The modification time would not do, since a copy may
/// keep it. A missing file has a fingerprint too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileFingerprint(Option<(u64, u64, [i64; 2])>);

/// A path, and the fingerprint that its file had before it was read.
pub type FingerprintedFile = (PathBuf, FileFingerprint);

impl FileFingerprint {
    /// The file's present fingerprint. Take it before reading the file, or a save during the
    /// reading would go unnoticed. An entry of an archive has the archive's.
    pub fn of(path: &Path) -> Self {
        let metadata = super::archive::holder(path).unwrap_or(path).metadata().ok();
        Self(metadata.map(|metadata| {
            (metadata.ino(), metadata.len(), [metadata.ctime(), metadata.ctime_nsec()])
        }))
    }

    /// Whether the file is missing or empty, as it is for a moment while an editor saves it.
    pub fn is_empty(self) -> bool {
        self.0.is_none_or(|(_, length, _)| length == 0)
    }
}

pub fn fingerprinted(path: &Path) -> FingerprintedFile {
    (path.into(), FileFingerprint::of(path))
}
