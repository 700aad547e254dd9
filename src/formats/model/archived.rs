//! The model that a ZIP archive stands for.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::EXTENSIONS;
use crate::formats::archive::{self, Listing};
use crate::formats::files;
use crate::problem::{Problem, Result};
use crate::text::{quoted_list, tr};

/// The models in an archive, the best first: by how much its format holds, and then by its size.
pub fn models_in(archive: &Path) -> Result<Vec<PathBuf>> {
    let Listing { files, inner_problem } = archive::list(archive)?;
    let ranked = files.into_iter().filter_map(|(path, size)| {
        let rank =
            EXTENSIONS.iter().position(|extension| files::has_extension(&path, extension))?;
        Some((rank, Reverse(size), path))
    });
    let mut ranked = Vec::from_iter(ranked);
    if let Some(problem) = inner_problem.filter(|_| ranked.is_empty()) {
        return Err(problem);
    }
    ranked.sort();
    Ok(ranked.into_iter().map(|(.., path)| path).collect())
}

/// The best model in an archive, with a warning if it has others that are not the same in another format.
pub fn choose(archive: &Path) -> Result<(PathBuf, Option<Problem>)> {
    let models = models_in(archive)?;
    let Some((best, others)) = models.split_first() else {
        return Err(Problem::new(
            tr!("`{path}` holds no model in a format that is read.", path = archive.display()),
            tr!("Convert it to glTF (.gltf, .glb), FBX, 3MF, OBJ, STL or PLY."),
        ));
    };
    let within = |path: &PathBuf| path.strip_prefix(archive).unwrap_or(path).display().to_string();
    let is_twin = |other: &Path| {
        other.file_stem() == best.file_stem() && other.extension() != best.extension()
    };
    let others = Vec::from_iter(others.iter().filter(|other| !is_twin(other)));
    let warning = others.first().map(|first| {
        Problem::new(
            tr!(
                "The archive holds several models. This is `{name}`, and the others are {names}.",
                name = within(best),
                names = quoted_list(&Vec::from_iter(others.iter().copied().map(within)))
            ),
            tr!("Open another by its path, such as `{path}`.", path = first.display()),
        )
    });
    Ok((best.clone(), warning))
}
