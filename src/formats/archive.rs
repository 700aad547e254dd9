//! ZIP archives. A path such as `chair.zip/textures/oak.png` leads into one.
//!
//! No entry is ever written under its name. It is unpacked when it is opened, into memory or into a
//! temporary file that has no name.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use zip::ZipArchive;

use super::files;
use super::fingerprint::{FingerprintedFile, fingerprinted};
use crate::memory;
use crate::problem::{Problem, Result};
use crate::text::{excerpt, grouped, tr};

/// The limit on all entries together, unpacked.
const MAX_BYTES: u64 = 4 << 30;
/// The bytes that are unpacked between two reports of progress.
const SLICE: u64 = 8 << 20;
/// How many archives inside another are listed. Download sites pack a model's source so.
const MAX_INNER_ARCHIVES: usize = 3;

/// An archive whose directory has been read.
pub struct Zip<R> {
    reader: ZipArchive<R>,
    /// The index and the unpacked size of each file.
    entries: BTreeMap<PathBuf, (usize, u64)>,
}

type SharedZip = Arc<Mutex<Zip<BufReader<File>>>>;

/// The archives that were used last, since a model asks for one entry after another.
static OPEN: Mutex<Vec<(FingerprintedFile, SharedZip)>> = Mutex::new(Vec::new());

fn unreadable(error: impl Display) -> Problem {
    Problem::new(
        tr!("The ZIP archive cannot be read: {error}.", error = error),
        tr!("Download it again, or unpack it with another program."),
    )
}

/// A path without `.` and `..`, and without any root. It is `None` if it climbs above its start.
pub fn normalized(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut path, step| match step {
        Component::Normal(name) => Some(path.join(name)),
        Component::ParentDir => path.pop().then_some(path),
        _ => Some(path),
    })
}

impl<R: Read + Seek> Zip<R> {
    /// Reads the directory, and checks the sizes that it gives.
    pub fn new(source: R) -> Result<Self> {
        let mut reader = ZipArchive::new(source).map_err(unreadable)?;
        let mut entries = BTreeMap::new();
        let mut total = 0u64;
        for index in 0..reader.len() {
            let entry = reader.by_index_raw(index).map_err(unreadable)?;
            total = total.saturating_add(entry.size());
            let name = Vec::from_iter(
                entry.name_raw().iter().map(|byte| if *byte == b'\\' { b'/' } else { *byte }),
            );
            let path = normalized(OsStr::from_bytes(&name).as_ref()).filter(|_| entry.is_file());
            entries.extend(path.map(|path| (path, (index, entry.size()))));
        }
        if total > MAX_BYTES {
            return Err(Problem::new(
                tr!(
                    "The archive unpacks to {found} bytes, and the limit is 4 GiB ({limit}).",
                    found = grouped(total),
                    limit = grouped(MAX_BYTES)
                ),
                tr!("Unpack the files that you need with another program."),
            ));
        }
        Ok(Self { reader, entries })
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.entries.keys().map(PathBuf::as_path)
    }

    pub fn size_of(&self, name: &Path) -> Option<u64> {
        Some(self.entries.get(name)?.1)
    }

    /// Unpacks an entry, and no more of it than the directory announces. `report` is told the bytes
    /// that are done and all of them, and ends the work if it fails.
    pub fn unpack(
        &mut self,
        name: &Path,
        into: &mut impl Write,
        report: impl Fn(u64, u64) -> Result<()>,
    ) -> Result<u64> {
        let in_entry = |error: &dyn Display| {
            unreadable(format_args!("`{}`: {error}", excerpt(&name.to_string_lossy())))
        };
        let &(index, size) =
            self.entries.get(name).ok_or_else(|| in_entry(&tr!("there is no such entry")))?;
        memory::check(size)?;
        // The checksum is compared when the end is read.
        let mut entry =
            self.reader.by_index(index).map_err(|error| in_entry(&error))?.take(size + 1);
        let mut done = 0;
        loop {
            match io::copy(&mut (&mut entry).take(SLICE), into).map_err(|error| in_entry(&error))? {
                0 if done == size => return Ok(size),
                0 => return Err(in_entry(&tr!("it is not as long as announced"))),
                copied => done += copied,
            }
            report(done, size)?;
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn opened(archive: &Path) -> Result<SharedZip> {
    let file = fingerprinted(archive);
    if let Some((_, zip)) = locked(&OPEN).iter().find(|(known, _)| *known == file) {
        return Ok(zip.clone());
    }
    let source = BufReader::new(files::open_regular(archive)?.0);
    let zip =
        Arc::new(Mutex::new(Zip::new(source).map_err(|problem| problem.at(archive.display()))?));
    let mut open = locked(&OPEN);
    open.truncate(MAX_INNER_ARCHIVES);
    open.insert(0, (file, zip.clone()));
    Ok(zip)
}

pub fn has_archive_extension(path: &Path) -> bool {
    files::has_extension(path, "zip")
}

/// The archive on the disk that a path leads into, if it does.
pub fn holder(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|ancestor| has_archive_extension(ancestor) && ancestor.is_file())
}

/// The archive that has a path as an entry, and the entry's name. It may lie inside another archive.
fn locate(path: &Path) -> Result<Option<(SharedZip, PathBuf)>> {
    let Some(outer) = holder(path) else { return Ok(None) };
    let within = |archive: &Path| path.strip_prefix(archive).ok().and_then(normalized);
    let zip = opened(outer)?;
    let Some(name) = within(outer) else { return Ok(None) };
    if locked(&zip).size_of(&name).is_some() {
        return Ok(Some((zip, name)));
    }
    let is_inner =
        |inner: &&Path| has_archive_extension(inner) && locked(&zip).size_of(inner).is_some();
    let Some(inner) = name.ancestors().find(is_inner) else {
        return Ok(None);
    };
    let name = name.strip_prefix(inner).unwrap_or(&name).to_owned();
    let zip = opened(&outer.join(inner))?;
    let exists = locked(&zip).size_of(&name).is_some();
    Ok(exists.then_some((zip, name)))
}

/// The unpacked size of the entry at a path, or `None` if the path names no entry of an archive.
pub fn entry_size(path: &Path) -> Result<Option<u64>> {
    Ok(locate(path)?.and_then(|(zip, name)| locked(&zip).size_of(&name)))
}

/// Unpacks the entry at a path as [`Zip::unpack`] does, and returns its length.
pub fn unpack_entry(
    path: &Path,
    into: &mut impl Write,
    report: impl Fn(u64, u64) -> Result<()>,
) -> Result<u64> {
    let missing = || files::unreadable(path, &io::ErrorKind::NotFound.into());
    let (zip, name) = locate(path)?.ok_or_else(missing)?;
    let unpacked = locked(&zip).unpack(&name, into, report);
    unpacked.map_err(|problem| problem.at(holder(path).unwrap_or(path).display()))
}

/// The unpacked entry at a path, with its length.
pub fn open_entry(path: &Path) -> Result<(File, u64)> {
    let failed = |error| files::unreadable(path, &error);
    let mut file = tempfile::tempfile().map_err(failed)?;
    let length = unpack_entry(path, &mut file, |_, _| Ok(()))?;
    file.rewind().map_err(failed)?;
    Ok((file, length))
}

/// What is in an archive, and in the archives directly inside it.
pub struct Listing {
    /// The paths and sizes of the files. Hidden ones are left out, such as those that macOS adds.
    pub files: Vec<(PathBuf, u64)>,
    /// Why one of the inner archives cannot be read.
    pub inner_problem: Option<Problem>,
}

pub fn list(archive: &Path) -> Result<Listing> {
    let own_files = |archive: &Path| -> Result<Vec<_>> {
        let zip = opened(archive)?;
        let is_shown = |name: &Path| {
            !name.iter().any(|step| step.as_bytes().starts_with(b".") || step == "__MACOSX")
        };
        let zip = locked(&zip);
        let shown = zip.entries.iter().filter(|(name, _)| is_shown(name));
        Ok(shown.map(|(name, (_, size))| (archive.join(name), *size)).collect())
    };
    let mut listing = Listing { files: own_files(archive)?, inner_problem: None };
    let is_inner = |path: &&PathBuf| has_archive_extension(path) && holder(archive).is_none();
    let inner = listing.files.iter().map(|(path, _)| path).filter(is_inner);
    for files in Vec::from_iter(inner.take(MAX_INNER_ARCHIVES).map(|path| own_files(path))) {
        match files {
            Ok(files) => listing.files.extend(files),
            Err(problem) => listing.inner_problem = Some(problem),
        }
    }
    Ok(listing)
}
