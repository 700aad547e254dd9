//! Finds and reads the MTL files that an OBJ file names.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::map::named_image;
use crate::formats::model::finder::real_and_linked;
use crate::formats::model::words::{Words, take_line};
use crate::formats::model::{ModelReader, read_file};
use crate::formats::unicode::without_bom;
use crate::problem::Result;

const MAX_LIBRARIES: usize = 1000;

/// An MTL file.
pub struct Library {
    pub path: PathBuf,
    pub text: Vec<u8>,
}

/// A material's lines, in the text of its library.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub library: &'a Library,
    pub lines: &'a [u8],
}

impl Library {
    /// Each material with its name, in the file's order.
    pub fn blocks(&self) -> Vec<(&[u8], Block<'_>)> {
        let mut rest = &self.text[..];
        let mut blocks = Vec::<(_, Block)>::new();
        while let (left, Some(line)) = (rest.len(), take_line(&mut rest)) {
            let mut words = Words(line);
            if words.next().is_some_and(|word| word.eq_ignore_ascii_case(b"newmtl")) {
                if let Some((_, last)) = blocks.last_mut() {
                    last.lines = &last.lines[..last.lines.len() - left];
                }
                blocks.push((words.name(), Block { library: self, lines: rest }));
            }
        }
        blocks
    }

    /// Tells the finder of every image, also those of materials and maps that are not drawn.
    fn list_images(&self, reader: &mut ModelReader) -> Result<()> {
        let mut rest = &self.text[..];
        let names = std::iter::from_fn(|| take_line(&mut rest)).filter_map(named_image);
        for name in names.collect::<HashSet<_>>() {
            reader.task.check()?;
            reader.finder.list_image(&self.path, name);
        }
        Ok(())
    }
}

/// Reads the libraries of an OBJ file's `mtllib` lines. A missing one is a warning.
pub fn read_all(
    lines: &[&[u8]],
    uses_materials: bool,
    reader: &mut ModelReader,
) -> Result<Vec<Library>> {
    let mut libraries = Vec::new();
    let mut seen = HashSet::new();
    for path in find_all(lines, uses_materials, reader) {
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        }
        match read_file(&path, reader.memory, reader.task) {
            Ok(bytes) => {
                let library =
                    Library { path: path.clone(), text: without_bom(&bytes).into_owned() };
                library.list_images(reader)?;
                libraries.push(library);
            }
            Err(problem) => reader.notes.warn(problem),
        }
        reader.model.files.push(path);
    }
    reader.task.check().map(|()| libraries)
}

fn find_all(lines: &[&[u8]], uses_materials: bool, reader: &mut ModelReader) -> Vec<PathBuf> {
    let model = reader.path();
    let mut seen = HashSet::new();
    let mut results = Vec::new();
    for line in
        lines.iter().filter(|line| !line.is_empty() && seen.insert(**line)).take(MAX_LIBRARIES)
    {
        // A line is one name with spaces, or else several names.
        let whole = reader.finder.find(model, line);
        let names = Words(line).map(|word| Words(word).name());
        if whole.is_err() && names.clone().all(|name| name.to_ascii_lowercase().ends_with(b".mtl"))
        {
            results.extend(names.take(MAX_LIBRARIES).map(|name| reader.finder.find(model, name)));
        } else {
            results.push(whole);
        }
    }
    // Whoever renames a model renames its library too, and leaves the line as it was.
    if uses_materials && results.iter().all(Result::is_err) {
        for namesake in real_and_linked(model).iter().map(|path| path.with_extension("mtl")) {
            match reader.finder.find(model, namesake.file_name().unwrap_or_default().as_bytes()) {
                Ok(path) => return vec![path],
                Err(problem) if results.is_empty() => results.push(Err(problem)),
                Err(_) => {}
            }
        }
    }
    let found =
        results.into_iter().map(|result| result.map_err(|problem| reader.notes.warn(problem)));
    found.flatten().collect()
}
