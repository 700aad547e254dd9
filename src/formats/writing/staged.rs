//! Files that are written in full before they take the place of the old ones.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustix::fs::{AtFlags, CWD, Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tempfile::TempPath;

use super::write_error;
use crate::formats::files;
use crate::problem::Result;
use crate::text::tr;

/// The start of the hidden name that a staged file has until it is renamed.
pub(super) const PREFIX: &str = ".shapelight-staged-";
/// The permissions of a new file, before the umask is applied.
const PERMISSIONS: u32 = 0o666;

/// A finished file in its destination's folder. Dropping it removes it.
///
/// It has no name where the file system allows that (`O_TMPFILE`), so a killed process leaves
/// nothing behind. It is locked, which tells it from one that a killed process did leave.
pub struct StagedFile {
    /// The path as the user gave it, for messages.
    path: PathBuf,
    /// The path with symbolic links followed.
    destination: PathBuf,
    file: File,
    hidden_name: Option<TempPath>,
}

impl StagedFile {
    /// Writes a staged file. Follows a symbolic link at `path`, and takes over the permissions of
    /// the file that is there.
    pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let attempt = || {
            let staged = Self::create(path)?;
            let mut writer = BufWriter::new(&staged.file);
            fill(&mut writer)?;
            writer.into_inner()?.sync_all()?;
            Ok(staged)
        };
        attempt().map_err(|error| write_error(path, error))
    }

    fn create(path: &Path) -> io::Result<Self> {
        let destination = files::link_target(path);
        let older = match fs::metadata(&destination) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if let Some(older) = &older {
            if !older.is_file() {
                return Err(io::Error::other(tr!("it is not a regular file")));
            }
            // A rename would replace a write-protected file without asking.
            File::options().write(true).open(&destination)?;
        }
        let folder = folder_of(&destination);
        fs::metadata(folder)?;
        remove_abandoned(folder);
        let (file, hidden_name) = match create_unnamed(folder) {
            Some(file) => (file, None),
            None => create_named(folder).map(|(file, name)| (file, Some(name)))?,
        };
        // Where locks do not work, `remove_abandoned` cannot take one either.
        let _ = file.try_lock();
        if let Some(older) = older {
            file.set_permissions(older.permissions())?;
        }
        Ok(Self { path: path.into(), destination, file, hidden_name })
    }

    /// Links the file into its folder under a hidden name, since an unnamed file cannot replace
    /// another.
    fn take_hidden_name(&mut self) -> io::Result<TempPath> {
        if let Some(name) = self.hidden_name.take() {
            return Ok(name);
        }
        let link = |name: &Path| {
            let source = descriptor_path(&self.file);
            Ok(rustix::fs::linkat(CWD, source, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
        };
        let named =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder_of(&self.destination), link);
        Ok(named?.into_temp_path())
    }
}

/// Puts the files in place. All that needs room on the disk is done before the first is replaced.
pub fn commit(mut files: Vec<StagedFile>) -> Result<()> {
    let name = |file: &mut StagedFile| {
        file.take_hidden_name().map_err(|error| write_error(&file.path, error))
    };
    let names: Vec<TempPath> = files.iter_mut().map(name).collect::<Result<_>>()?;
    files.iter().zip(names).try_for_each(|(file, name)| {
        name.persist(&file.destination).map_err(|failure| write_error(&file.path, failure.error))
    })
}

/// Raises the limit on open files. Staged files stay open, and the usual soft limit is 1,024.
pub fn allow_open_files(count: usize) {
    let limit = getrlimit(Resource::Nofile);
    if limit.current.is_some_and(|current| 2 * count as u64 > current) {
        // If this fails, so does the export, with the system's reason.
        let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
    }
}

fn folder_of(destination: &Path) -> &Path {
    destination.parent().unwrap_or(destination)
}

fn descriptor_path(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Creates a file without a name. `None` on a file system without `O_TMPFILE`, such as NFS or FAT,
/// and without `/proc`.
fn create_unnamed(folder: &Path) -> Option<File> {
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(PERMISSIONS)).ok()?);
    descriptor_path(&file).exists().then_some(file)
}

fn create_named(folder: &Path) -> io::Result<(File, TempPath)> {
    let created = tempfile::Builder::new()
        .prefix(PREFIX)
        .permissions(fs::Permissions::from_mode(PERMISSIONS))
        .tempfile_in(folder);
    // Only the kind, since the message would name the hidden file.
    Ok(created.map_err(|error| error.kind())?.into_parts())
}

/// Removes the staged files of killed processes. A folder is searched once, not for each frame.
fn remove_abandoned(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let mut searched = SEARCHED.lock().unwrap_or_else(PoisonError::into_inner);
    if !searched.insert(folder.into()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_staged = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        let open = || File::options().write(true).open(entry.path());
        if is_staged && open().is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
