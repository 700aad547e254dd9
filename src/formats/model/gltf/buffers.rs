//! The bytes of a glTF document's buffers.

use std::borrow::Cow;
use std::path::PathBuf;

use data_url::DataUrl;

use super::meshopt;
use super::schema::{Buffer, Root, View, Whole};
use crate::formats::model::finder::base_folders;
use crate::formats::model::{ModelReader, check_byte_count, damaged, read_file};
use crate::formats::{archive, files};
use crate::problem::{Problem, Result};
use crate::text::{excerpt, grouped, tr};

/// The file's buffers, followed by those that decompression has made.
pub struct Buffers<'a> {
    list: Vec<Cow<'a, [u8]>>,
    /// The size of the file and of all buffers outside it, in bytes.
    pub size: usize,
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

impl<'a> Buffers<'a> {
    /// Loads the buffers. `chunk` is the binary chunk of a file of `size` bytes.
    pub fn load(
        root: &Root,
        chunk: Option<&'a [u8]>,
        mut size: usize,
        reader: &mut ModelReader,
    ) -> Result<Self> {
        let fallbacks = meshopt::fallback_buffers(root)?;
        let mut list = Vec::new();
        for (index, Buffer { uri, byte_length }) in root.buffers.iter().enumerate() {
            if fallbacks.contains(&Whole(index)) {
                list.push(Cow::default());
                continue;
            }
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
            list.push(bytes);
        }
        Ok(Self { list, size })
    }

    /// The bytes of a view, which is the document's view `index` or its compressed form.
    pub fn bytes(&self, view: &View, index: Whole) -> Result<&[u8]> {
        let bytes = view.buffer.within(&self.list, "buffers")?;
        let bytes = bytes.get(view.byte_offset.0..view.byte_offset.0 + view.byte_length.0);
        bytes.ok_or_else(|| too_long("bufferViews", index))
    }

    /// Adds a buffer, and returns a view of all of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> View {
        let view = View {
            buffer: Whole(self.list.len()),
            byte_length: Whole(bytes.len()),
            ..View::default()
        };
        self.size += bytes.len();
        self.list.push(bytes.into());
        view
    }
}

pub fn too_long(list: &str, index: Whole) -> Problem {
    damaged(tr!("`{list}[{index}]` counts more than its data hold.", list = list, index = index.0))
}

fn external(uri: &str, size: &mut usize, reader: &mut ModelReader) -> Result<Vec<u8>> {
    let path = reader.finder.find(reader.path(), uri.as_bytes())?;
    // A model in an archive finds nothing outside it.
    if archive::holder(reader.path()).is_none() {
        let real = path.canonicalize().map_err(|error| files::unreadable(&path, &error))?;
        let contains_buffer =
            |folder: &PathBuf| folder.canonicalize().is_ok_and(|top| real.starts_with(top));
        if !base_folders(reader.path()).iter().any(contains_buffer) {
            return Err(Problem::new(
                tr!("The buffer `{name}` lies outside the model's folder.", name = excerpt(uri)),
                tr!("Save that file beside the model, and name it by its path."),
            ));
        }
    }
    *size += files::length(&path)? as usize;
    check_byte_count(*size as u64)?;
    reader.model.files.push(path.clone());
    read_file(&path, reader.memory, reader.task)
}
