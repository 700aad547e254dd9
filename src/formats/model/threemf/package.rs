//! The ZIP package of a 3MF file, and the XML in it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use quick_xml::events::{BytesStart, Event};

use crate::formats::archive::{self, Zip};
use crate::formats::model::{ModelReader, damaged};
use crate::formats::unicode::without_bom;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, tr};

pub struct Package<'a> {
    zip: Zip<Cursor<&'a [u8]>>,
    /// The entry of each [`part_name`].
    entries: HashMap<PathBuf, PathBuf>,
}

pub fn invalid(error: impl Display) -> Problem {
    damaged(tr!(
        "This is not valid 3MF: {error}.",
        error = error.to_string().chars().take(200).collect::<String>()
    ))
}

/// A part's name in the form in which it is compared: decoded, in lower case and without a root.
pub fn part_name(written: &str) -> PathBuf {
    let decoded = percent_decode_str(written).decode_utf8_lossy().to_lowercase();
    archive::normalized(decoded.as_ref()).unwrap_or_default()
}

/// An element's attributes, by their names without any prefix.
pub fn attributes<'a>(tag: &'a BytesStart) -> Result<Vec<(&'a str, Cow<'a, str>)>> {
    let mut all = tag.attributes();
    all.with_checks(false);
    all.map(|attribute| {
        let attribute = attribute.map_err(invalid)?;
        Ok((
            attribute.key.local_name().into_inner(),
            attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0).map_err(invalid)?,
        ))
    })
    .collect()
}

impl<'a> Package<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let zip = Zip::new(Cursor::new(bytes))?;
        let entries =
            zip.names().map(|name| (part_name(&name.to_string_lossy()), name.into())).collect();
        Ok(Self { zip, entries })
    }

    pub fn has(&self, part: &Path) -> bool {
        self.entries.contains_key(part)
    }

    pub fn bytes(&mut self, part: &Path, reader: &ModelReader) -> Result<Vec<u8>> {
        let missing =
            || invalid(tr!("it lacks the part `{name}`", name = excerpt(&part.to_string_lossy())));
        let entry = self.entries.get(part).ok_or_else(missing)?;
        reader.memory.add(self.zip.size_of(entry).unwrap_or(0))?;
        let mut bytes = Vec::new();
        self.zip.unpack(entry, &mut bytes, |_, _| reader.task.check()).map(|_| bytes)
    }

    /// Gives the text of a part to `read`.
    pub fn with_text<T>(
        &mut self,
        part: &Path,
        reader: &mut ModelReader,
        read: impl FnOnce(&str, &mut ModelReader) -> Result<T>,
    ) -> Result<T> {
        let bytes = self.bytes(part, reader)?;
        read(&String::from_utf8_lossy(&without_bom(&bytes)), reader)
    }

    /// The name of the part that has the build.
    pub fn root_part(&mut self, reader: &mut ModelReader) -> Result<PathBuf> {
        self.with_text("_rels/.rels".as_ref(), reader, |xml, _| {
            let mut events = quick_xml::Reader::from_str(xml);
            loop {
                match events.read_event().map_err(invalid)? {
                    Event::Start(tag) | Event::Empty(tag) => {
                        let attributes = HashMap::<_, _>::from_iter(attributes(&tag)?);
                        let is_model =
                            attributes.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
                        if let Some(target) = attributes.get("Target").filter(|_| is_model) {
                            return Ok(part_name(target));
                        }
                    }
                    Event::Eof => return Err(invalid(tr!("it names no model part"))),
                    _ => {}
                }
            }
        })
    }
}
