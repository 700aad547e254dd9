//! Between a scene's bytes and its text. A file is saved in the encoding that it came in.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

/// The encoding that a byte order mark names, if there is one.
#[derive(Clone, Copy, Default)]
pub struct Mark(Option<&'static Encoding>);

/// Tells whether a file still has the bytes that it had. Recovery copies store it, so it has to be
/// the same in every build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self((bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes)))
    }
}

/// Also returns whether some bytes were not text.
pub fn decode(bytes: &[u8]) -> (String, Mark, bool) {
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    (text.into_owned(), Mark(Encoding::for_bom(bytes).map(|(encoding, _)| encoding)), is_damaged)
}

/// `encoding_rs` writes no UTF-16.
pub fn encode(text: &str, Mark(mark): Mark) -> Vec<u8> {
    let text = [if mark.is_some() { "\u{feff}" } else { "" }, text].concat();
    match mark {
        Some(own) if own == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(own) if own == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    }
}
