//! Several maps as one material, sorted out by their file names.

mod claim;
mod role;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use claim::{Claim, Kinship, claims};
pub use role::{ROLES, Role, is_named_as_map, recast};

use super::{files, image};
use crate::param::{ImageSource, Settings, Value};
use crate::problem::{Problem, Result};
use crate::scene::material::MODEL;
use crate::text::{grouped, tr, translate};

const MAX_IMAGES: usize = 200;

#[derive(Clone)]
pub struct TextureSet {
    pub name: String,
    /// By name, with those that were left out.
    pub images: Vec<PathBuf>,
    /// The names of the files that are no images.
    pub others: Vec<String>,
    pub material: Settings,
    /// Where two files claim one map.
    pub conflicts: Vec<Problem>,
}

impl TextureSet {
    /// The set in a folder, or in two or more images that a name marks as maps.
    pub fn find(paths: &[PathBuf]) -> Result<Option<Self>> {
        match paths {
            [folder] if folder.is_dir() => Self::in_folder(folder).map(Some),
            [_, _, ..]
                if paths.iter().all(|path| {
                    path.is_file()
                        && !super::input::is_scene_file(path)
                        && !super::model::has_model_extension(path)
                }) =>
            {
                let set = Self::of(paths)?;
                // One `blue metal.jpg` among photos makes no material.
                let has_main_map = ROLES[..2].iter().any(|role| set.material.has(role.maps[0]));
                Ok((has_main_map || set.used().count() > 1).then_some(set))
            }
            _ => Ok(None),
        }
    }

    fn in_folder(folder: &Path) -> Result<Self> {
        let list = |folder: &Path| -> Result<Vec<PathBuf>> {
            let paths = folder
                .read_dir()
                .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
            paths.map_err(|error| files::unreadable(folder, &error))
        };
        let mut paths = list(folder)?;
        // Poly Haven's archives have their maps there.
        let inner = paths
            .iter()
            .find(|path| files::file_name(path).eq_ignore_ascii_case("textures") && path.is_dir());
        paths.extend(inner.map(|inner| list(inner)).transpose()?.unwrap_or_default());
        let set = Self::of(&paths).map_err(|problem| problem.at(folder.display()))?;
        if set.used().next().is_none() {
            if let Some(model) =
                paths.iter().filter(|path| super::model::has_model_extension(path)).min()
            {
                return Err(Problem::new(
                    tr!(
                        "`{path}` is a folder of models, and only a texture set opens as a folder.",
                        path = folder.display()
                    ),
                    tr!("Did you mean `{name}`?", name = model.display()),
                ));
            }
            return Err(Problem::new(
                tr!("No image in `{folder}` is named as a texture map.", folder = folder.display()),
                tr!(
                    "End the names in words such as _color, _normal, _roughness, _metallic and _ao."
                ),
            ));
        }
        Ok(Self {
            name: files::file_name(&folder.canonicalize().unwrap_or_else(|_| folder.into())),
            ..set
        })
    }

    fn of(paths: &[PathBuf]) -> Result<Self> {
        // Hidden files include the `._` copies that macOS puts in an archive.
        let shown =
            paths.iter().filter(|path| !files::file_name(path).starts_with('.') && !path.is_dir());
        let shown: BTreeSet<_> =
            shown.map(|path| files::resolved(&files::absolute(path))).collect();
        let (images, others): (Vec<_>, Vec<_>) =
            shown.into_iter().partition(|path| image::has_image_extension(path));
        let others = others.iter().map(|path| files::file_name(path)).collect();
        if images.len() > MAX_IMAGES {
            return Err(Problem::new(
                tr!(
                    "That makes {found} images, and a texture set has at most {limit}.",
                    found = grouped(images.len() as u64),
                    limit = MAX_IMAGES
                ),
                tr!("Put the maps of one material in a folder of their own."),
            ));
        }
        let (mut material, mut conflicts) =
            (Settings::default().with(&MODEL, Value::Word("pbr")), Vec::new());
        for claim in claims(&images) {
            conflicts.extend(claim.conflicts(&material));
            let Claim { path, role, kinship } = claim;
            for map in role.maps {
                if kinship != Kinship::Stranger && !material.has(map) {
                    role.fill(&mut material, map, &source(path));
                }
            }
        }
        let folder = images.first().and_then(|path| path.parent());
        Ok(Self {
            name: folder.map(files::file_name).unwrap_or_default(),
            images,
            others,
            material,
            conflicts,
        })
    }

    fn used(&self) -> impl Iterator<Item = &'static Role> {
        self.images.iter().filter_map(|path| Role::in_material(&self.material, &source(path)))
    }

    /// A line for each file, which says what it does in `material`.
    pub fn report(&self, material: &Settings) -> impl Iterator<Item = String> {
        let left_out = |name: &String| tr!("{name}: left out", name = name);
        let images = self.images.iter().map(move |path| {
            let maps = crate::scene::material::MAPS
                .iter()
                .filter(|map| material.image(map) == Some(&source(path)));
            let keys = maps.map(|map| map.key).collect::<Vec<_>>().join(", ");
            match Role::in_material(material, &source(path)) {
                Some(role) => {
                    format!("{}: {} → {keys}", files::file_name(path), translate(role.name.label))
                }
                None => left_out(&files::file_name(path)),
            }
        });
        images.chain(self.others.iter().map(left_out))
    }
}

pub fn source(path: &Path) -> ImageSource {
    ImageSource::File(path.into())
}
