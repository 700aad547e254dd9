//! One statement of an OBJ file: a line, or several that backslashes join.

use crate::formats::model::words::{Words, take_line};
use crate::mesh::Topology;

/// The kind of an OBJ statement, which its first word gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Position,
    Uv,
    Normal,
    Element(Topology),
    /// `usemtl`. Like `Group` and `Smoothing`, it changes the state.
    Material,
    Group,
    Smoothing,
    Library,
    Other,
}

/// One statement of an OBJ file: its first word, and the text after it.
pub struct Statement<'a> {
    pub keyword: Keyword,
    pub word: &'a [u8],
    pub rest: Words<'a>,
}

impl Keyword {
    fn of(word: &[u8]) -> Self {
        match word {
            b"v" | b"V" => Self::Position,
            b"f" | b"F" | b"fo" => Self::Element(Topology::Triangles),
            [b'v' | b'V', b't' | b'T'] => Self::Uv,
            [b'v' | b'V', b'n' | b'N'] => Self::Normal,
            b"l" | b"L" => Self::Element(Topology::Lines),
            b"p" | b"P" => Self::Element(Topology::Points),
            b"g" | b"G" | b"o" | b"O" => Self::Group,
            b"s" | b"S" => Self::Smoothing,
            _ if word.eq_ignore_ascii_case(b"usemtl") => Self::Material,
            _ if word.eq_ignore_ascii_case(b"mtllib") => Self::Library,
            _ => Self::Other,
        }
    }

    pub fn changes_state(self) -> bool {
        matches!(self, Self::Material | Self::Group | Self::Smoothing)
    }
}

fn is_continued(line: &[u8]) -> bool {
    line.trim_ascii_end().ends_with(b"\\")
}

impl<'a> Statement<'a> {
    /// Takes the next statement off `text`.
    pub fn take(text: &mut &'a [u8]) -> Option<Self> {
        loop {
            let start = *text;
            let mut line = Words(take_line(text)?);
            let (length, Some(word)) = (line.0.len(), line.next()) else { continue };
            let (keyword, after_word) = (Keyword::of(word), length - line.0.len());
            // A name or a comment may well end in the backslash of a Windows folder.
            let has_numbers = matches!(
                keyword,
                Keyword::Position | Keyword::Uv | Keyword::Normal | Keyword::Element(_)
            );
            if has_numbers && is_continued(line.0) && !line.0.contains(&b'#') {
                while take_line(text).is_some_and(|next| next.is_empty() || is_continued(next)) {}
                line = Words(&start[after_word..start.len() - text.len()]);
            }
            return Some(Self { keyword, word, rest: line });
        }
    }

    /// The statement's numbers or corners, up to any comment.
    pub fn arguments(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let words = self.rest.clone().take_while(|word| word[0] != b'#');
        words.map(|word| word.strip_suffix(b"\\").unwrap_or(word)).filter(|word| !word.is_empty())
    }
}
