//! The rule for what an output may replace, which the window and every command share.

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::staged::{self, StagedFile};
use super::{seal, write_error};
use crate::color::ColorSpace;
use crate::formats::model::{Model, ModelRequest};
use crate::formats::{archive, files};
use crate::problem::{Problem, Result};
use crate::progress::Progress;
use crate::scene::Scene;
use crate::text::{quoted_list, tr};

/// Writes what is made from a scene.
///
/// - The file that the user named is replaced, unless it is an input: one that the scene refers to.
/// - A side file is replaced only if an earlier export to the same name wrote it, or by force.
///   Force never replaces an input.
/// - The files of one export are all written first, and then put in place together.
#[derive(Default)]
pub struct OverwritePolicy {
    inputs: HashSet<PathBuf>,
    /// Models of hidden objects. They are read only if an output exists that they might name.
    unread_models: HashSet<PathBuf>,
    is_forced: bool,
    input_ids: OnceLock<HashSet<FileId>>,
}

/// A file that goes with an export and that the user did not name, such as an OBJ's MTL file.
pub struct SideFile<'a> {
    pub path: PathBuf,
    pub fill: Box<Fill<'a>>,
}

type Fill<'a> = dyn Fn(&mut dyn Write) -> io::Result<()> + 'a;

/// The device and the inode, which are the same by whatever path a file is reached.
type FileId = (u64, u64);

impl OverwritePolicy {
    /// Protects all that `scene` refers to, in use or not. `loaded` are those of its models that
    /// have been read already.
    pub fn new<'a>(scene: &Scene, loaded: impl IntoIterator<Item = &'a Model>) -> Self {
        let loaded: HashSet<_> = loaded.into_iter().map(by_address::ByAddress).collect();
        Self::default()
            .protecting(loaded.iter().flat_map(|model| files_of(model)))
            .protecting_scene(scene)
    }

    /// Adds all that another scene refers to.
    pub fn protecting_scene(mut self, scene: &Scene) -> Self {
        let models = scene.objects.iter().filter_map(|object| Some(object.file()?.as_ref()));
        let may_name_files = |path: &&Path| !files::has_extension(path, "stl");
        let unread = models.filter(may_name_files).filter(|path| !self.inputs.contains(*path));
        self.unread_models.extend(unread.map(Into::into));
        self.protecting(scene.files())
    }

    /// Adds inputs that are not in the scene, such as the unused maps of a texture set.
    pub fn protecting(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.inputs.extend(paths.into_iter().map(Into::into));
        self.input_ids.take();
        self
    }

    /// This policy with `--force` on or off. When forced, it replaces a side file whoever wrote it.
    pub fn forced(self, is_forced: bool) -> Self {
        Self { is_forced, ..self }
    }

    /// This policy for a first check that must not wait. It misses the files that hidden models
    /// name.
    pub fn without_reading_models(self) -> Self {
        Self { unread_models: HashSet::new(), ..self }
    }

    /// Refuses an input as the output. Writing checks that too; this is for before slow work.
    pub fn check(&self, output: &Path) -> Result<()> {
        if !file_id(output).is_some_and(|id| self.input_ids().contains(&id)) {
            return Ok(());
        }
        Err(Problem::new(
            tr!(
                "`{path}` is one of the inputs, and would be overwritten.",
                path = output.display()
            ),
            tr!("Choose another name."),
        ))
    }

    /// Writes the file that the user named, whole or not at all.
    pub fn write(
        &self,
        output: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.write_with_side_files(output, &[], fill)
    }

    /// Writes the file that the user named and those that go with it, all or none.
    pub fn write_with_side_files(
        &self,
        output: &Path,
        side_files: &[SideFile],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.check(output)?;
        self.check_side_files(output, side_files)?;
        staged::allow_open_files(side_files.len());
        let named = StagedFile::write(output, fill)?;
        let mut files = Vec::new();
        for SideFile { path, fill } in side_files {
            let mut content = Vec::new();
            fill(&mut content).map_err(|error| write_error(path, error))?;
            seal::add(output, path, &mut content);
            files.push(StagedFile::write(path, |out| out.write_all(&content))?);
        }
        // Last, so that a program which watches it finds the others in place.
        files.push(named);
        staged::commit(files)
    }

    fn check_side_files(&self, output: &Path, side_files: &[SideFile]) -> Result<()> {
        let paths = || side_files.iter().map(|file| file.path.as_path());
        paths().try_for_each(|path| self.check(path))?;
        let is_foreign = |path: &&Path| {
            !self.is_forced && path.symlink_metadata().is_ok() && !seal::is_intact(output, path)
        };
        let foreign: Vec<_> = paths().filter(is_foreign).map(Path::display).collect();
        if foreign.is_empty() {
            return Ok(());
        }
        Err(Problem::new(
            tr!(
                "The export would also replace {names}, which an export to `{output}` did not write, or which has changed since.",
                names = quoted_list(&foreign),
                output = output.display()
            ),
            tr!("Choose another name, or allow it with --force."),
        ))
    }

    fn input_ids(&self) -> &HashSet<FileId> {
        self.input_ids.get_or_init(|| {
            let mut ids: HashSet<_> = self.inputs.iter().filter_map(|path| file_id(path)).collect();
            for path in &self.unread_models {
                // Of a model that cannot be read, only its own file is known.
                if let Ok(model) =
                    ModelRequest::new(path, ColorSpace::Srgb).load(&Progress::default())
                {
                    ids.extend(files_of(&model).filter_map(|path| file_id(path)));
                }
            }
            ids
        })
    }
}

fn files_of(model: &Model) -> impl Iterator<Item = &PathBuf> {
    model.files.iter().chain(&model.image_files)
}

fn file_id(path: &Path) -> Option<FileId> {
    archive::holder(path).unwrap_or(path).metadata().ok().map(|file| (file.dev(), file.ino()))
}
