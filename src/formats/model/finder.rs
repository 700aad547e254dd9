//! Finds the files that a model names, though the names were written on another machine.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode;
use unicode_normalization::UnicodeNormalization;

use super::words::quoted;
use crate::param::{Content, ImageSource, ModelImage, Reading};
use crate::problem::{Problem, Result};
use crate::text::tr;

/// Where archives keep their images, from the model's folder.
const IMAGE_FOLDERS: [&str; 6] = ["textures", "texture", "images", "maps", "tex", "../textures"];

pub struct Finder {
    pub model: PathBuf,
    /// For each folder that was searched, its entries by their folded names.
    listings: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

/// Windows and macOS ignore letter case, and macOS takes accents apart.
fn folded(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect::<String>().to_lowercase()
}

impl Finder {
    pub fn new(model: &Path) -> Self {
        Self { model: model.into(), listings: HashMap::new() }
    }

    pub fn folder(&self) -> PathBuf {
        self.model.parent().unwrap_or(Path::new("")).into()
    }

    /// The file as it is named from `folder`, or else one of that name near the model.
    pub fn find(&mut self, folder: &Path, name: &[u8]) -> Result<PathBuf> {
        let scheme = memchr::memmem::find(name, b"://").filter(|length| *length > 1);
        if scheme.is_some()
            || name.get(..5).is_some_and(|start| start.eq_ignore_ascii_case(b"file:"))
        {
            return Err(Problem::new(
                tr!("`{name}` is a URL, and only local files are read.", name = quoted(name)),
                tr!("Save that file beside the model, and name it by its path."),
            ));
        }
        let unescaped = String::from_utf8_lossy(name).replace("\\ ", " ").into_bytes();
        let spellings =
            [percent_decode(name).collect(), name.to_vec(), unescaped].map(|own: Vec<u8>| {
                let slashed: Vec<_> =
                    own.iter().map(|byte| if *byte == b'\\' { b'/' } else { *byte }).collect();
                PathBuf::from(OsStr::from_bytes(&slashed))
            });
        let home = self.folder();
        let as_named = spellings.iter().map(|own| (folder, own.clone()));
        let by_file_name = spellings.iter().filter_map(|own| own.file_name()).flat_map(|own| {
            let inside = IMAGE_FOLDERS.map(|inner| (home.as_path(), Path::new(inner).join(own)));
            [(folder, own.into()), (home.as_path(), own.into())].into_iter().chain(inside)
        });
        let found = as_named.chain(by_file_name).find_map(|(start, way)| self.follow(start, &way));
        found.ok_or_else(|| {
            Problem::new(
                tr!(
                    "The model names `{name}`, which does not exist.",
                    name = String::from_utf8_lossy(&name[name.len().saturating_sub(200)..])
                ),
                tr!("Put that file beside the model."),
            )
        })
    }

    fn follow(&mut self, start: &Path, way: &Path) -> Option<PathBuf> {
        let path = way.iter().try_fold(start.to_path_buf(), |folder, step| {
            let exact = folder.join(step);
            if exact.exists() {
                return Some(exact);
            }
            let listing = self.listings.entry(folder).or_insert_with_key(|folder| {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                entries.map(|entry| (folded(&entry.file_name()), entry.path())).collect()
            });
            listing.get(&folded(step)).cloned()
        });
        path.filter(|path| !path.is_dir())
    }

    /// One that is not found is reported when the images are loaded.
    pub fn image(&mut self, folder: &Path, name: &[u8], reading: Reading) -> ImageSource {
        let (name, content) = match self.find(folder, name) {
            Ok(path) => (path.display().to_string(), Content::File(path)),
            Err(problem) => (quoted(name), Content::Unusable(problem.at(self.model.display()))),
        };
        ImageSource::OfModel(Arc::new(ModelImage { name, content, reading }))
    }
}
