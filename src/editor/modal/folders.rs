//! Turns the text typed in a form into a path, and lists the folders next to one.

use std::path::{Path, PathBuf};

use crate::formats::files;
use crate::problem::{Problem, Result};
use crate::text::tr;

/// The path that typed text names, with `~` expanded to the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    let below_home = Path::new(text).strip_prefix("~").ok().zip(dirs::home_dir());
    below_home.map_or(text.into(), |(rest, home)| home.join(rest))
}

/// The parent folder and then the subfolders that are not hidden, each with its label.
pub fn neighbours(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut inside: Vec<_> = (entries.map(|entry| (files::file_name(&entry.path()), entry.path())))
        .filter(|(name, path)| !name.starts_with('.') && path.is_dir())
        .collect();
    inside.sort_by_cached_key(|(name, _)| name.to_lowercase());
    let above = files::absolute(folder).parent().unwrap_or(folder).into();
    inside.insert(0, (tr!("The folder above"), above));
    inside
}

/// The absolute path of `name` in `folder`, with `extension` added if it is missing. Fails if the
/// name has another image format's extension, or the folder does not exist.
pub fn named_path(folder: &str, name: &str, extension: &str) -> Result<PathBuf> {
    let mut path = files::absolute(&typed_path(folder).join(typed_path(name)));
    let is_jpeg = extension == "jpg" && files::has_extension(&path, "jpeg");
    if !files::has_extension(&path, extension) && !is_jpeg {
        if image::ImageFormat::from_path(&path).is_ok() {
            return Err(Problem::new(
                tr!("`{name}` has the ending of another format.", name = files::file_name(&path)),
                tr!(
                    "End the name in .{extension}, or leave the ending out.",
                    extension = extension
                ),
            ));
        }
        path.as_mut_os_string().push(format!(".{extension}"));
    }
    path.parent().map_or(Ok(()), require_folder).map(|()| path)
}

pub fn require_folder(folder: &Path) -> Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    Err(Problem::new(
        tr!("There is no folder `{path}`.", path = folder.display()),
        tr!("Choose a folder that exists, is writable and has room."),
    ))
}
