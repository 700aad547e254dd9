//! The mark by which a later export knows a side file as the work of an earlier one.
//!
//! A seal is a CRC-32 of the export's file name and the side file's content, in a comment or a PNG
//! text chunk. So it holds for that export alone, and only until somebody edits the file.

use std::path::Path;

use crate::formats::files;

/// The size limit for a side file. Nothing that an export writes beside its file is larger.
const MAX_MEBIBYTES: u64 = 4096;
/// The length of the `IEND` chunk that a PNG has to end with. The seal goes before it.
const PNG_END_BYTES: usize = 12;

/// Adds the seal of an export to `output` to the content of the side file at `path`.
pub fn add(output: &Path, path: &Path, content: &mut Vec<u8>) {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(output.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(content);
    let end = content.len().saturating_sub(trailer_length(path));
    content.splice(end..end, seal(path, checksum.finalize()));
}

/// Whether the file at `path` is as an export to `output` wrote it.
pub fn is_intact(output: &Path, path: &Path) -> bool {
    let Ok(mut content) = files::read_up_to(path, MAX_MEBIBYTES, String::new()) else {
        return false;
    };
    let end = content.len().saturating_sub(trailer_length(path));
    let Some(start) = end.checked_sub(seal(path, 0).len()) else { return false };
    let found: Vec<u8> = content.drain(start..end).collect();
    add(output, path, &mut content);
    content[start..end] == found
}

fn trailer_length(path: &Path) -> usize {
    if files::has_extension(path, "png") { PNG_END_BYTES } else { 0 }
}

/// The bytes of a seal. Their length depends on the kind of file alone.
fn seal(path: &Path, checksum: u32) -> Vec<u8> {
    let text = format!("Shapelight export {checksum:08x}");
    if files::has_extension(path, "png") {
        let chunk = format!("tEXtComment\0{text}").into_bytes();
        let data_length = chunk.len() as u32 - 4;
        return [&data_length.to_be_bytes(), &chunk[..], &crc32fast::hash(&chunk).to_be_bytes()]
            .concat();
    }
    let comment = if files::has_extension(path, "mtl") { "#" } else { "//" };
    format!("\n{comment} {text}\n").into_bytes()
}
