//! Opening files safely, and writing them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

/// Refuses folders, devices and pipes: reading one could block or never end.
pub fn open_regular(path: &Path) -> Result<(File, u64)> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        return Err(Problem::new(
            tr!("`{path}` is a folder, a device or a pipe.", path = path.display()),
            tr!("Name a regular file."),
        ));
    }
    // What the system shows as files has no length, and may block too.
    let path = if metadata.len() == 0 { Path::new("/dev/null") } else { path };
    Ok((File::open(path).map_err(|error| unreadable(path, &error))?, metadata.len()))
}

/// Refuses a longer file before it reads any of it. `cure` is for that case.
pub fn read_up_to(path: &Path, mebibytes: u64, cure: String) -> Result<Vec<u8>> {
    let ((file, length), limit) = (open_regular(path)?, mebibytes << 20);
    if length > limit {
        let cause = tr!(
            "The file has {found} bytes, and the limit is {mebibytes} MiB ({limit}).",
            found = grouped(length),
            mebibytes = mebibytes,
            limit = grouped(limit)
        );
        return Err(Problem::new(cause, cure).at(path.display()));
    }
    let mut bytes = Vec::new();
    file.take(limit).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: &io::Error) -> Problem {
    let path = path.display();
    match error.kind() {
        ErrorKind::NotFound => Problem::new(
            tr!("`{path}` does not exist.", path = path),
            tr!("Check its name and folder. Paths in a scene are relative to the scene file."),
        ),
        _ => Problem::new(
            tr!("`{path}` cannot be read: {error}.", path = path, error = error),
            tr!("Check the path and the file's permissions."),
        ),
    }
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

/// An absolute path with its folders as they really are, as far as they exist.
pub fn resolved(path: &Path) -> PathBuf {
    let real = |folder| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.into())
}

/// The way from `folder` to `path`. Both are absolute. A way upward starts from where the folder
/// really is, as the system will take it.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    match path.strip_prefix(folder) {
        Ok(below) if !below.components().any(|step| step == Component::ParentDir) => below.into(),
        _ => {
            let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
            pathdiff::diff_paths(resolved(path), folder).unwrap_or_else(|| path.into())
        }
    }
}

/// A scene file can name only such a path.
pub fn unicode(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| {
        Problem::new(
            tr!("The path `{path}` is not valid Unicode.", path = path.display()),
            tr!("Rename the file or its folder."),
        )
    })
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// For a file dialog's filter: `*.png *.PNG …`
pub fn name_patterns<'a>(extensions: impl IntoIterator<Item = &'a str>) -> String {
    let patterns = extensions.into_iter().map(|end| format!("*.{end} *.{}", end.to_uppercase()));
    Vec::from_iter(patterns).join(" ")
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Fills a new file beside `path`, then renames it. A link is followed, and permissions kept.
/// A `Problem` inside an error of `fill` is passed on as it is.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A link may lead to a file that is not there yet.
        let linked = fs::read_link(path).map_or_else(|_| path.into(), |to| path.with_file_name(to));
        let target = fs::canonicalize(path).unwrap_or_else(|_| absolute(&linked));
        let older = fs::metadata(&target).ok();
        if older.as_ref().is_some_and(|older| !older.is_file()) {
            return Err(io::Error::other(tr!("it is not a regular file")));
        }
        if older.is_some() {
            // A rename would replace a write-protected file without asking.
            File::options().write(true).open(&target)?;
        }
        let folder = target.parent().unwrap_or(&target);
        fs::metadata(folder)?;
        let mut draft = tempfile::Builder::new()
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(folder)
            .map_err(|error| error.kind())?;
        if let Some(older) = older {
            draft.as_file().set_permissions(older.permissions())?;
        }
        let mut writer = BufWriter::new(draft.as_file_mut());
        fill(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    attempt().map_err(|error| error.downcast().unwrap_or_else(|error| unwritable(path, &error)))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Problem {
    Problem::new(
        tr!("`{path}` cannot be written: {error}.", path = path.display(), error = error),
        tr!("Choose a folder that exists, is writable and has room."),
    )
}
