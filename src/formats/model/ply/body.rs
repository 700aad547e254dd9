//! The numbers of a PLY file, row by row.

use super::header::{Element, Encoding, Property, Type};
use crate::formats::model::words::{Words, number};
use crate::formats::model::{PARSING, cut_off, damaged};
use crate::problem::Result;
use crate::progress::Task;
use crate::text::{self, tr};

/// A cursor over the data that follow a PLY header.
pub struct Body<'a> {
    pub rest: &'a [u8],
    pub has_surplus: bool,
    length: usize,
    encoding: Encoding,
}

/// The values of each property in one row: one, or a list.
#[derive(Default)]
pub struct Row {
    values: Vec<f64>,
    ends: Vec<usize>,
}

impl Row {
    pub fn list(&self, property: usize) -> &[f64] {
        &self.values[property.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[property]]
    }

    pub fn number(&self, property: usize) -> f64 {
        self.values[self.ends[property] - 1]
    }
}

impl<'a> Body<'a> {
    pub fn new(bytes: &'a [u8], encoding: Encoding) -> Self {
        Self { rest: bytes, has_surplus: false, length: bytes.len(), encoding }
    }

    pub fn each_row(
        &mut self,
        element: &Element,
        task: &Task,
        mut take: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut row = Row::default();
        for index in 0..if element.properties.is_empty() { 0 } else { element.count } {
            if index % (1 << 16) == 0 {
                task.report(PARSING, self.length - self.rest.len(), self.length)?;
            }
            row.values.clear();
            row.ends.clear();
            for property in &element.properties {
                let count = property.list.map_or(Ok(1), |kind| self.list_length(kind))?;
                for _ in 0..count {
                    row.values.push(self.number(property.kind)?);
                }
                row.ends.push(row.values.len());
            }
            self.end_row();
            take(&row)?;
        }
        Ok(())
    }

    /// The corners of faces that are written in the most common way: nothing but triangles, each
    /// a byte and three small 32-bit indices. Otherwise it reads nothing.
    pub fn plain_triangles(&mut self, element: &Element) -> Option<Vec<u32>> {
        let is_plain = matches!(
            element.properties[..],
            [Property {
                list: Some(Type::Unsigned(1) | Type::Signed(1)),
                kind: Type::Unsigned(4) | Type::Signed(4),
                ..
            }]
        );
        let rows = self.rest.as_chunks::<13>().0.get(..element.count)?;
        if !is_plain || self.encoding != Encoding::LittleEndian {
            return None;
        }
        let mut corners = Vec::with_capacity(3 * rows.len());
        for [size, indices @ ..] in rows {
            let [a, b, c] = bytemuck::cast::<_, [u32; 3]>(*indices).map(u32::from_le);
            if *size != 3 || (a | b | c) > i32::MAX as u32 {
                return None;
            }
            corners.extend([a, b, c]);
        }
        self.rest = &self.rest[size_of_val(rows)..];
        Some(corners)
    }

    /// Skips to the end of a text row's line. MeshLab writes some with more values than its header
    /// names.
    fn end_row(&mut self) {
        if self.encoding == Encoding::Text {
            let surplus;
            (surplus, self.rest) = self
                .rest
                .split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
            self.has_surplus |= Words(surplus).next().is_some();
        }
    }

    fn list_length(&mut self, kind: Type) -> Result<usize> {
        match self.number(kind)? {
            length if length > self.rest.len() as f64 => Err(cut_off()),
            length if length >= 0.0 && length.fract() == 0.0 => Ok(length as usize),
            length => {
                Err(damaged(tr!("A list cannot have {found} items.", found = text::number(length))))
            }
        }
    }

    #[inline]
    fn number(&mut self, kind: Type) -> Result<f64> {
        if self.encoding == Encoding::Text {
            let mut words = Words(self.rest);
            let word = words.next().ok_or_else(cut_off)?;
            self.rest = words.0;
            return number(word);
        }
        if let (Type::Float(4), Encoding::LittleEndian, Some((bytes, rest))) =
            (kind, self.encoding, self.rest.split_first_chunk())
        {
            self.rest = rest;
            return Ok(f32::from_le_bytes(*bytes).into());
        }
        let bytes = self.rest.split_off(..kind.size()).ok_or_else(cut_off)?;
        let join = |bits: u64, byte: &u8| bits << 8 | u64::from(*byte);
        let bits = match self.encoding {
            Encoding::BigEndian => bytes.iter().fold(0, join),
            _ => bytes.iter().rfold(0, join),
        };
        Ok(match kind {
            Type::Float(4) => f32::from_bits(bits as u32).into(),
            Type::Float(_) => f64::from_bits(bits),
            Type::Unsigned(_) => bits as f64,
            Type::Signed(size) => ((bits << (64 - 8 * size)) as i64 >> (64 - 8 * size)) as f64,
        })
    }
}
