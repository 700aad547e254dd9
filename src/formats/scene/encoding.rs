//! Converts between a scene's bytes and its text. A file is saved in the encoding that it came in.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::{Deserialize, Serialize};

/// The encoding that a byte order mark names, if there is one.
#[derive(Clone, Copy, Default)]
pub struct ByteOrderMark(Option<&'static Encoding>);

/// A file's length and CRC-32, which tell whether it still has the same bytes. Recovery copies
/// store the digest, so it has to be the same in every build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self((bytes.len() as u64) << 32 | u64::from(crc32fast::hash(bytes)))
    }
}

/// Decodes UTF-8, or the encoding that a byte order mark names. Returns the text, the mark, and
/// whether some bytes were malformed.
pub fn decode(bytes: &[u8]) -> (String, ByteOrderMark, bool) {
    let (text, _, is_damaged) = UTF_8.decode(bytes);
    (
        text.into_owned(),
        ByteOrderMark(Encoding::for_bom(bytes).map(|(encoding, _)| encoding)),
        is_damaged,
    )
}

/// Encodes text with its byte order mark. UTF-16 is done here, since `encoding_rs` cannot write it.
pub fn encode(text: &str, ByteOrderMark(mark): ByteOrderMark) -> Vec<u8> {
    let text = [if mark.is_some() { "\u{feff}" } else { "" }, text].concat();
    match mark {
        Some(encoding) if encoding == UTF_16LE => {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(encoding) if encoding == UTF_16BE => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        _ => text.into_bytes(),
    }
}
