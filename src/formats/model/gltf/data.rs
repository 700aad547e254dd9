//! The views into a glTF document's buffers, and the limit on what is decoded from them.

use std::cell::Cell;

use super::buffers::Buffers;
use super::schema::{Root, Whole};
use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

/// How many values may be decoded for each byte of the model, and how many besides. Without a
/// limit, a small file could name the same data often enough to fill any memory.
const VALUES_PER_BYTE: usize = 16;
const FREE_VALUES: usize = 4_000_000;

/// A glTF document with its buffers loaded, and a budget of values that may be decoded.
pub struct Data<'a> {
    pub root: &'a Root,
    buffers: Buffers<'a>,
    spent: Cell<usize>,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, buffers: Buffers<'a>) -> Self {
        Self { root, buffers, spent: Cell::new(0) }
    }

    /// The size of the file and its buffers, in bytes.
    pub fn size(&self) -> usize {
        self.buffers.size
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, index: Whole) -> Result<(&[u8], usize)> {
        let view = index.within(&self.root.buffer_views, "bufferViews")?;
        Ok((self.buffers.bytes(view, index)?, view.byte_stride.0))
    }

    /// Charges `count` values to the decoding budget. Call it before they are decoded.
    pub fn charge(&self, count: usize) -> Result<()> {
        let found = self.spent.get().saturating_add(count);
        let limit = FREE_VALUES + VALUES_PER_BYTE * self.size();
        self.spent.set(found);
        if found <= limit {
            return Ok(());
        }
        Err(Problem::new(
            tr!(
                "The model unfolds to at least {found} values, and the limit for its size is {limit}.",
                found = grouped(found as u64),
                limit = grouped(limit as u64)
            ),
            tr!("Let its nodes share their meshes."),
        ))
    }
}
