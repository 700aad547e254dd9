//! Lines, words and numbers of the text formats. They stay bytes, since names come in any encoding
//! and have only to match each other.

use super::damaged;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, tr};

/// Takes the first line off `text`. Lines end in LF or CR, so CRLF leaves an empty one.
pub fn take_line<'a>(text: &mut &'a [u8]) -> Option<&'a [u8]> {
    let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
    let line = (!text.is_empty()).then(|| &text[..end]);
    *text = &text[text.len().min(end + 1)..];
    line
}

/// Gives a problem the number of the line that `part` of `text` starts in.
pub fn at_line(problem: Problem, text: &[u8], part: &[u8]) -> Problem {
    let before = &text[..part.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len())];
    let ends = [b'\n', b'\r'].map(|end| memchr::memchr_iter(end, before).count());
    problem.at(ends[0].max(ends[1]) + 1)
}

/// Whether a byte separates words. Control bytes do, because some programs end a file with NUL or
/// Ctrl+Z.
fn is_space(byte: &u8) -> bool {
    *byte <= b' '
}

/// An iterator over the whitespace-separated words of a text. It holds the unread rest.
#[derive(Clone)]
pub struct Words<'a>(pub &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = &self.0[self.0.iter().position(|byte| !is_space(byte))?..];
        let word;
        (word, self.0) = rest.split_at(rest.iter().position(is_space).unwrap_or(rest.len()));
        Some(word)
    }
}

impl<'a> Words<'a> {
    /// The rest of the text as one name, without the space or the quotes round it.
    pub fn name(&self) -> &'a [u8] {
        let start = self.0.iter().position(|byte| !is_space(byte)).unwrap_or(0);
        match &self.0
            [start..self.0.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)]
        {
            [b'"', name @ .., b'"'] if !name.contains(&b'"') => name,
            name => name,
        }
    }

    /// Parses the next word as a number.
    pub fn number(&mut self) -> Result<f64> {
        number(self.next().ok_or_else(super::cut_off)?)
    }
}

pub fn number(word: &[u8]) -> Result<f64> {
    fast_float2::parse(word).or_else(|_| nonstandard_number(word).ok_or_else(|| not_a_number(word)))
}

/// Parses a number with a locale's decimal comma, or a NaN or infinity as C on Windows prints it.
#[cold]
fn nonstandard_number(word: &[u8]) -> Option<f64> {
    let word = str::from_utf8(word).ok()?.to_ascii_lowercase();
    let bare = word.trim_start_matches(['-', '+']);
    if ["1.#in", "1.#qnan", "1.#snan", "nan("].iter().any(|start| bare.starts_with(start)) {
        Some(f64::NAN)
    } else {
        word.replace(',', ".").parse().ok()
    }
}

pub fn not_a_number(word: &[u8]) -> Problem {
    damaged(tr!("`{text}` is not a number.", text = quoted(word)))
}

pub fn unexpected(word: &[u8]) -> Problem {
    damaged(tr!("`{text}` does not belong here.", text = quoted(word)))
}

/// An excerpt of a word, for a message.
pub fn quoted(word: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(&word[..word.len().min(400)]))
}
