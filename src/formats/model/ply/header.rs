//! The header of a PLY file, which says what its elements hold.

use crate::formats::model::words::{Words, at_line, take_line, unexpected};
use crate::formats::model::{cut_off, damaged};
use crate::problem::Result;
use crate::text::tr;

/// How the body of a PLY file stores its numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// The type of a PLY number, with its size in bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

/// A column of a PLY element: one number, or a list of numbers.
pub struct Property {
    /// The property's name, in lower case.
    pub name: Vec<u8>,
    pub kind: Type,
    /// The type of the list's length, if the property is a list.
    pub list: Option<Type>,
}

/// The declaration of a table in a PLY file, such as `vertex` or `face`.
pub struct Element {
    pub name: Vec<u8>,
    pub count: usize,
    pub properties: Vec<Property>,
}

/// A parsed PLY header, with the bytes that follow it.
pub struct Header<'a> {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    pub textures: Vec<&'a [u8]>,
    pub body: &'a [u8],
}

impl Type {
    fn named(word: &[u8]) -> Result<Self> {
        Ok(match &word.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::Signed(1),
            b"short" | b"int16" => Self::Signed(2),
            b"int" | b"int32" => Self::Signed(4),
            b"int64" => Self::Signed(8),
            b"uchar" | b"uint8" => Self::Unsigned(1),
            b"ushort" | b"uint16" => Self::Unsigned(2),
            b"uint" | b"uint32" => Self::Unsigned(4),
            b"uint64" => Self::Unsigned(8),
            b"float" | b"float32" => Self::Float(4),
            b"double" | b"float64" => Self::Float(8),
            _ => return Err(unexpected(word)),
        })
    }

    /// The size of a binary value, in bytes.
    pub fn size(self) -> usize {
        let (Self::Signed(size) | Self::Unsigned(size) | Self::Float(size)) = self;
        size
    }
}

impl Element {
    /// The first property that has one of these names.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        let named = |name: &&str| {
            self.properties.iter().position(|property| {
                property.name == name.as_bytes() && property.list.is_some() == is_list
            })
        };
        names.iter().find_map(named)
    }

    /// The fewest bytes that the element's rows can take.
    pub fn min_size(&self, encoding: Encoding) -> usize {
        let size = |property: &Property| {
            if encoding == Encoding::Text {
                2
            } else {
                property.list.unwrap_or(property.kind).size()
            }
        };
        self.count.saturating_mul(self.properties.iter().map(size).sum())
    }
}

impl<'a> Header<'a> {
    pub fn read(text: &'a [u8]) -> Result<Self> {
        let mut start = Words(text);
        if !start.next().is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
            return Err(damaged(tr!("The file does not start with `{word}`.", word = "ply")));
        }
        let has_crlf = start.0.starts_with(b"\r\n");
        let mut header = Self {
            encoding: Encoding::Text,
            elements: Vec::new(),
            textures: Vec::new(),
            body: start.0,
        };
        loop {
            let before = header.body;
            let line = take_line(&mut header.body).ok_or_else(cut_off)?;
            if Words(line).name().eq_ignore_ascii_case(b"end_header") {
                // After a bare CR, a line feed would be the first byte of the data.
                let has_line_feed = (has_crlf || !start.0.starts_with(b"\r"))
                    && before[line.len()..].starts_with(b"\r\n");
                header.body = &header.body[usize::from(has_line_feed)..];
                return Ok(header);
            }
            header.take(line).map_err(|problem| {
                at_line(if header.body.is_empty() { cut_off() } else { problem }, text, line)
            })?;
        }
    }

    fn take(&mut self, line: &'a [u8]) -> Result<()> {
        let mut words = Words(line);
        let mut next = || words.next().unwrap_or_default().to_ascii_lowercase();
        match (&next()[..], next()) {
            (b"format", name) => {
                self.encoding = match &name[..] {
                    b"ascii" => Encoding::Text,
                    b"binary_little_endian" => Encoding::LittleEndian,
                    b"binary_big_endian" => Encoding::BigEndian,
                    _ => return Err(unexpected(&name)),
                }
            }
            (b"element", name) => {
                let count = str::from_utf8(&next())
                    .ok()
                    .and_then(|count| count.parse().ok())
                    .ok_or_else(|| unexpected(line))?;
                self.elements.push(Element { name, count, properties: Vec::new() });
            }
            (b"property", kind) => {
                let (list, kind) = if kind == b"list" {
                    (Some(Type::named(&next())?), next())
                } else {
                    (None, kind)
                };
                let property = Property { kind: Type::named(&kind)?, list, name: next() };
                self.elements.last_mut().ok_or_else(|| unexpected(line))?.properties.push(property);
            }
            (b"comment", word) if word == b"texturefile" => self.textures.push(words.name()),
            // Data here means that `end_header` is missing.
            ([b'0'..=b'9' | b'-', ..], _) => return Err(unexpected(line)),
            // Some programs write comments without the keyword.
            _ => {}
        }
        Ok(())
    }
}
