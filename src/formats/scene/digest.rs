//! The digest by which a change to a scene file is noticed.

use serde::{Deserialize, Serialize};

/// A file's length and CRC-32, which tell whether it still has the same bytes. Recovery copies
/// store the digest, so it has to be the same in every build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self((bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes)))
    }
}
