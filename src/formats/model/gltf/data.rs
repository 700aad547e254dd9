//! The buffers of a glTF document, and the views into them.

use std::borrow::Cow;
use std::cell::Cell;
use std::path::PathBuf;

use data_url::DataUrl;

use super::schema::{Buffer, Root, Whole};
use crate::formats::files;
use crate::formats::model::finder::base_folders;
use crate::formats::model::{ModelReader, check_byte_count, damaged, read_file};
use crate::problem::{Problem, Result};
use crate::text::{excerpt, grouped, tr};

/// How many values may be decoded for each byte of the model, and how many besides. Without a
/// limit, a small file could name the same data often enough to fill any memory.
const VALUES_PER_BYTE: usize = 16;
const FREE_VALUES: usize = 4_000_000;

/// A glTF document with its buffers loaded, and a budget of values that may be decoded.
pub struct Data<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The size of the file and its buffers, in bytes.
    pub size: usize,
    spent: Cell<usize>,
}

/// The content of a `data:` URL, or `None` for another URI.
pub fn embedded(uri: &str) -> Option<Result<Vec<u8>>> {
    let decoded = DataUrl::process(uri).ok()?.decode_to_vec();
    Some(
        decoded
            .map(|(bytes, _)| bytes)
            .map_err(|_| damaged(tr!("The embedded data are not valid Base64."))),
    )
}

impl<'a> Data<'a> {
    /// Loads every buffer. `chunk` is the binary chunk of a file of `size` bytes.
    pub fn load(
        root: &'a Root,
        chunk: Option<&'a [u8]>,
        mut size: usize,
        reader: &mut ModelReader,
    ) -> Result<Self> {
        let mut buffers = Vec::new();
        for (index, Buffer { uri, byte_length, .. }) in root.buffers.iter().enumerate() {
            let bytes: Cow<[u8]> = match uri.as_deref().map(|uri| (uri, embedded(uri))) {
                Some((_, Some(bytes))) => bytes?.into(),
                Some((uri, None)) => external(uri, &mut size, reader)?.into(),
                None => chunk.filter(|_| index == 0).unwrap_or_default().into(),
            };
            if bytes.len() < byte_length.0 {
                return Err(damaged(tr!(
                    "Buffer {index} counts {count} bytes, and holds {found}. It is cut off, or the count is wrong.",
                    index = index,
                    count = grouped(byte_length.0 as u64),
                    found = grouped(bytes.len() as u64)
                )));
            }
            buffers.push(bytes);
        }
        Ok(Self { root, buffers, size, spent: Cell::new(0) })
    }

    /// A buffer view's bytes, and its stride or 0.
    pub fn view(&self, index: Whole) -> Result<(&[u8], usize)> {
        let view = index.within(&self.root.buffer_views, "bufferViews")?;
        let bytes = view.buffer.within(&self.buffers, "buffers")?;
        let bytes = bytes.get(view.byte_offset.0..view.byte_offset.0 + view.byte_length.0);
        Ok((bytes.ok_or_else(|| too_long("bufferViews", index))?, view.byte_stride.0))
    }

    /// Charges `count` values to the decoding budget. Call it before they are decoded.
    pub fn charge(&self, count: usize) -> Result<()> {
        let found = self.spent.get().saturating_add(count);
        let limit = FREE_VALUES + VALUES_PER_BYTE * self.size;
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

pub fn too_long(list: &str, index: Whole) -> Problem {
    damaged(tr!("`{list}[{index}]` counts more than its data hold.", list = list, index = index.0))
}

fn external(uri: &str, size: &mut usize, reader: &mut ModelReader) -> Result<Vec<u8>> {
    let path = reader.finder.find(reader.path(), uri.as_bytes())?;
    let real = path.canonicalize().map_err(|error| files::unreadable(&path, &error))?;
    let contains_buffer =
        |folder: &PathBuf| folder.canonicalize().is_ok_and(|top| real.starts_with(top));
    if !base_folders(reader.path()).iter().any(contains_buffer) {
        return Err(Problem::new(
            tr!("The buffer `{name}` lies outside the model's folder.", name = excerpt(uri)),
            tr!("Save that file beside the model, and name it by its path."),
        ));
    }
    *size += files::open_regular(&path)?.1 as usize;
    check_byte_count(*size as u64)?;
    reader.model.files.push(path.clone());
    read_file(&path, reader.memory, reader.task)
}
