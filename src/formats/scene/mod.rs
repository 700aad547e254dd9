//! The scene file.

mod digest;
mod node;
mod overrides;
mod paths;
mod preflight;
mod read;
#[cfg(test)]
mod reference;
mod schema;
#[cfg(test)]
mod tests;
mod tracks;
mod value;
mod write;

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use digest::Digest;
pub use overrides::Override;
pub use read::read_shape;
pub use schema::schema;
pub use write::{Original, lines};

use super::{files, unicode, writing};
use crate::param::Value;
use crate::problem::{Problem, Result};
use crate::scene::Scene;
use crate::text::tr;

const VERSION: f64 = 1.0;
const MAX_MEBIBYTES: u64 = 64;
const UTF_8_BOM: &[u8] = "\u{feff}".as_bytes();

/// A byte range in a scene's text. `None` for a value that `--set` put in.
type Span = Option<Range<usize>>;

/// A problem that has yet to be given its line and column.
struct SpannedProblem {
    span: Span,
    problem: Problem,
}

/// The TOML text of a scene, with the file that it came from.
pub struct SceneText {
    /// The scene's name in messages and the title bar.
    pub name: String,
    /// The file's absolute path. `None` for a generated text.
    pub path: Option<PathBuf>,
    pub text: String,
    /// Whether the file starts with the byte order mark of UTF-8, which a save keeps.
    has_bom: bool,
    /// The digest of the bytes that were read, if any were. They need not be UTF-8.
    read_digest: Option<Digest>,
}

/// Where a scene first names each of its files and uniforms.
#[derive(Default)]
pub struct SourceSpans(HashMap<Value, Span>);

impl SceneText {
    pub fn generated(name: String, text: String) -> Self {
        Self { name, path: None, text, has_bom: false, read_digest: None }
    }

    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = files::read_up_to(path, MAX_MEBIBYTES, tr!("Split the scene."))?;
        let (text, is_malformed) = unicode::decode(&bytes);
        let scene = Self {
            name,
            path: Some(files::absolute(path)),
            text: text.into_owned(),
            has_bom: bytes.starts_with(UTF_8_BOM),
            read_digest: Some(Digest::of(&bytes)),
        };
        if is_malformed {
            let span = scene.text.find(char::REPLACEMENT_CHARACTER).map(|start| start..start);
            let problem = Problem::new(tr!("This is not Unicode text."), tr!("Save it as UTF-8."));
            return Err(scene.place(SpannedProblem { span, problem }));
        }
        Ok(scene)
    }

    /// The digest of the file that the text was read from, or else of the file that it would make.
    pub fn digest(&self) -> Digest {
        self.read_digest.unwrap_or_else(|| Digest::of(&self.to_utf8()))
    }

    fn to_utf8(&self) -> Vec<u8> {
        [if self.has_bom { UTF_8_BOM } else { &[] }, self.text.as_bytes()].concat()
    }

    /// Writes the text as UTF-8, and returns the digest of the new file.
    pub fn write(&self, path: &Path) -> Result<Digest> {
        let bytes = self.to_utf8();
        writing::write_whole(path, |out| out.write_all(&bytes)).map(|()| Digest::of(&bytes))
    }

    /// The folder that the scene's paths start from: that of the file itself, not of a link to it.
    fn folder(&self) -> PathBuf {
        let file = self.path.as_deref().map(files::link_target);
        let parent = file.as_deref().and_then(Path::parent);
        parent.map_or_else(|| files::absolute(Path::new(".")), Path::to_path_buf)
    }

    pub fn read(&self, overrides: &[Override]) -> Result<(Scene, SourceSpans)> {
        preflight::check(&self.text).map_err(|error| self.place(error))?;
        let document = toml_edit::Document::parse(self.text.as_str());
        let mut root = document.map_err(|error| self.syntax_error(&error))?.into_table();
        for change in overrides {
            change.apply(&mut root)?;
        }
        let link = self.path.as_deref().filter(|path| path.is_symlink());
        read::scene(&root, &self.folder(), link.and_then(Path::parent))
            .map_err(|error| self.place(error))
    }

    /// Points a problem with an image or a model at the line that names it, unless it has a place.
    pub fn blame(&self, mentions: &SourceSpans, named: &Value, problem: Problem) -> Problem {
        match mentions.0.get(named).filter(|_| problem.place.is_none()) {
            // Nobody can open a generated text to find the line.
            Some(Some(_)) if self.path.is_none() => problem.at(&self.name),
            Some(span) => self.place(SpannedProblem { span: span.clone(), problem }),
            None => problem,
        }
    }

    fn syntax_error(&self, error: &toml_edit::TomlError) -> Problem {
        let span = error.span().or(Some(0..0));
        let before = span.as_ref().and_then(|span| self.text.get(..span.start)).unwrap_or_default();
        let has_backslash = before.rsplit('\n').next().is_some_and(|line| line.contains('\\'));
        let cure = if has_backslash {
            tr!("Write a path with / or inside single quotes.")
        } else {
            tr!(
                "Write each key once, as key = value, with text in straight quotes and a point in decimals."
            )
        };
        let cause = tr!("This is not valid TOML: {error}.", error = error.message());
        self.place(SpannedProblem { span, problem: Problem::new(cause, cure) })
    }

    fn place(&self, SpannedProblem { span, problem }: SpannedProblem) -> Problem {
        let Some(before) = span.and_then(|span| self.text.get(..span.start)) else {
            return problem.at(format_args!("{}: --set", self.name));
        };
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
        problem.at(format_args!("{}:{line}:{column}", self.name))
    }
}
