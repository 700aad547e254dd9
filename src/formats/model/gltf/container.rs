//! From the bytes of a `.gltf` or a `.glb` to its document.

use super::schema::{Root, Version};
use crate::formats::model::{cut_off, damaged};
use crate::formats::unicode::without_bom;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, grouped, tr};

/// The limit on JSON objects and arrays together. Once parsed, each takes up to some hundred bytes.
const MAX_JSON_OBJECTS: usize = 4_000_000;

/// Parses the document, and returns it with the binary chunk, if there is one.
pub fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (json, chunk) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, None) };
    let json = without_bom(json);
    // The padding should be spaces, and is sometimes zeros.
    let json = &json[..json.iter().rposition(|byte| *byte > b' ').map_or(0, |last| last + 1)];
    let found = memchr::memchr2_iter(b'{', b'[', json).count();
    if found > MAX_JSON_OBJECTS {
        return Err(Problem::new(
            tr!(
                "That makes {found} objects, and the limit is {limit}.",
                found = grouped(found as u64),
                limit = grouped(MAX_JSON_OBJECTS as u64)
            ),
            tr!("Simplify the model, or split it."),
        ));
    }
    // Some exporters write names in their system's code page.
    let (json, _) = encoding_rs::UTF_8.decode_without_bom_handling(json);
    match serde_json::from_str::<Root>(&json) {
        Ok(root) => check_version(&root.asset.version).map(|()| (root, chunk)),
        Err(error) if error.is_eof() => Err(cut_off()),
        Err(error) => {
            serde_json::from_str::<Version>(&json)
                .map_or(Ok(()), |document| check_version(&document.asset.version))?;
            let text = error.to_string();
            let text = text.rsplit_once(" at line ").map_or(&text[..], |(cause, _)| cause);
            let problem = damaged(tr!(
                "This is not valid glTF: {error}.",
                error = text.chars().take(200).collect::<String>()
            ));
            Err(problem.at(format_args!("{}:{}", error.line(), error.column())))
        }
    }
}

fn check_version(version: &str) -> Result<()> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("") => Err(damaged(tr!(
            "This is not valid glTF: {error}.",
            error = tr!("it has no `asset.version`")
        ))),
        _ => Err(Problem::new(
            tr!("This is glTF {version}, and only glTF 2 is read.", version = excerpt(version)),
            tr!("Convert it, as with: assimp export OLD.gltf NEW.glb -fglb2"),
        )),
    }
}

fn take_number(bytes: &mut &[u8]) -> Result<usize> {
    let (number, rest) = bytes.split_first_chunk().ok_or_else(cut_off)?;
    *bytes = rest;
    Ok(u32::from_le_bytes(*number) as usize)
}

fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let mut header = &bytes[4..];
    check_version(&take_number(&mut header)?.to_string())?;
    let length = take_number(&mut header)?;
    let mut rest = bytes.get(12..length).ok_or_else(|| {
        damaged(tr!(
            "The header counts {count} bytes, and the file holds {found}. It is cut off, or the count is wrong.",
            count = grouped(length as u64),
            found = grouped(bytes.len() as u64)
        ))
    })?;
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 && binary.is_none() {
        let length = take_number(&mut rest)?;
        let kind = rest.split_off(..4);
        let content = rest.split_off(..length).ok_or_else(cut_off)?;
        match kind {
            Some(b"JSON") => json = json.or(Some(content)),
            Some(b"BIN\0") => binary = Some(content),
            _ => {}
        }
    }
    Ok((
        json.ok_or_else(|| {
            damaged(tr!("This is not valid glTF: {error}.", error = tr!("it has no JSON chunk")))
        })?,
        binary,
    ))
}
