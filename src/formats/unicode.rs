//! Turns the bytes of scenes, shaders and text models into text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or UTF-16 after a byte order mark, and drops the mark. The flag tells whether
/// some bytes were malformed, and have become U+FFFD.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    (text, is_malformed)
}

/// The bytes of a model after any byte order mark, with UTF-16 decoded. Other bytes are neither
/// checked nor copied: a model may name its files in a legacy code page, or go on in binary.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, length)) if encoding == UTF_8 => bytes[length..].into(),
        Some(_) => decode(bytes).0.into_owned().into_bytes().into(),
        None => bytes.into(),
    }
}
