//! Several maps as one material, sorted out by their file names and then by their pixels.

mod claim;
mod convention;
mod name;
mod pixels;
mod role;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use claim::{Claim, Kinship, claims};
pub use name::is_named_as_map;
use name::{Doubt, Name};
pub use role::{ROLES, Role, recast};

use super::model::models_in;
use super::{archive, files, image};
use crate::param::{ImageSource, Settings};
use crate::problem::{Problem, Result};
use crate::scene::material::{
    ALPHA, AlphaMode, BASE_COLOR, BASE_COLOR_MAP, DIFFUSE, DIFFUSE_MAP, MAPS, MODEL, NORMAL_MAP,
    ShadingModel,
};
use crate::text::{grouped, quoted_list, tr, translate};

const MAX_IMAGES: usize = 200;

/// Several texture maps, and the one material that they make.
#[derive(Clone)]
pub struct TextureSet {
    pub name: String,
    /// Every image file, used or not, in the order of their names.
    pub images: Vec<PathBuf>,
    /// The files that are no images, or are in a format that is not read.
    pub others: Vec<PathBuf>,
    pub material: Settings,
    /// The warnings for where two files claim one map.
    conflicts: Vec<Problem>,
    /// The warning that the set's archive has maps in other folders too.
    other_folders: Option<Problem>,
}

impl TextureSet {
    /// The set in a folder, in an archive without a model, or in two or more images that a name marks as maps.
    ///
    /// It reads only names, and [`Self::inspected`] completes the set.
    pub fn find(paths: &[PathBuf]) -> Result<Option<Self>> {
        match paths {
            [folder] if folder.is_dir() => Self::in_folder(folder).map(Some),
            [path] if archive::has_archive_extension(path) && models_in(path)?.is_empty() => {
                Self::in_archive(path).map(Some)
            }
            [_, _, ..]
                if paths.iter().all(|path| {
                    path.is_file()
                        && !super::input::is_scene_file(path)
                        && !super::model::has_model_extension(path)
                }) =>
            {
                let set = Self::of(paths)?;
                // One `blue metal.jpg` among photos makes no material.
                let has_main_map =
                    set.material.has(&BASE_COLOR_MAP) || set.material.has(&NORMAL_MAP);
                Ok((has_main_map || set.used().count() > 1).then_some(set))
            }
            _ => Ok(None),
        }
    }

    pub fn in_folder(folder: &Path) -> Result<Self> {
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

    /// The set in that folder of an archive which has the most maps.
    fn in_archive(path: &Path) -> Result<Self> {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for (file, _) in archive::list(path)?.files {
            folders.entry(file.parent().map(PathBuf::from)).or_default().push(file);
        }
        let count_maps = |files: &Vec<PathBuf>| {
            files
                .iter()
                .filter(|file| image::has_image_extension(file) && is_named_as_map(file))
                .count()
        };
        let mut folders =
            Vec::from_iter(folders.into_values().filter(|files| count_maps(files) > 0));
        folders.sort_by_key(|files| Reverse(count_maps(files)));
        let files = folders.first().map_or(&[][..], Vec::as_slice);
        let mut set = Self::of(files).map_err(|problem| problem.at(path.display()))?;
        if set.used().next().is_none() {
            return Err(Problem::new(
                tr!(
                    "`{path}` holds neither a model in a format that is read, nor images that are named as texture maps.",
                    path = path.display()
                ),
                tr!("Convert it to glTF (.gltf, .glb), FBX, 3MF, OBJ, STL or PLY."),
            ));
        }
        if let [first, others @ ..] = &folders[..]
            && !others.is_empty()
        {
            let name = |files: &Vec<PathBuf>| {
                let within = files[0].strip_prefix(path).ok().and_then(Path::parent);
                format!("{}/", within.unwrap_or(path).display())
            };
            set.other_folders = Some(Problem::new(
                tr!(
                    "The archive has maps in several folders. These are from `{name}`, and the others are in {names}.",
                    name = name(first),
                    names = quoted_list(&Vec::from_iter(others.iter().map(name)))
                ),
                tr!("Unpack the files that you need with another program."),
            ));
        }
        Ok(Self { name: path.file_stem().unwrap_or_default().to_string_lossy().into(), ..set })
    }

    fn of(paths: &[PathBuf]) -> Result<Self> {
        // Hidden files include the `._` copies that macOS puts in an archive.
        let shown =
            paths.iter().filter(|path| !files::file_name(path).starts_with('.') && !path.is_dir());
        let shown: BTreeSet<_> =
            shown.map(|path| files::resolved(&files::absolute(path))).collect();
        let (images, others): (Vec<_>, Vec<_>) =
            shown.into_iter().partition(|path| image::has_image_extension(path));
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
        let (material, conflicts) = assemble(&claims(&images));
        let folder = images.first().and_then(|path| path.parent());
        Ok(Self {
            name: folder.map(files::file_name).unwrap_or_default(),
            images,
            others,
            material,
            conflicts,
            other_folders: None,
        })
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.other_folders.iter().chain(&self.conflicts)
    }

    /// This set, with what the names leave open settled by the maps' pixels. It decodes maps, so it
    /// is slow.
    pub fn inspected(self) -> Self {
        let mut claims = claims(&self.images);
        pixels::settle(&mut claims);
        let (mut material, conflicts) = assemble(&claims);
        if let Some(color) = claims.iter().find(|claim| claim.role == &role::COLOR)
            && color.doubt == Doubt::ColorAlpha
            && material.image(&BASE_COLOR_MAP) == Some(&source(color.path))
            && pixels::has_transparency(color.path)
        {
            material.set(&ALPHA, AlphaMode::Blend);
        }
        Self { material, conflicts, ..self }
    }

    /// The file that is most likely the colour map, if `material` has maps of this set and no colour.
    pub fn unused_color_map(&self, material: &Settings) -> Option<&Path> {
        let is_used =
            |path: &Path| MAPS.iter().any(|map| material.image(map) == Some(&source(path)));
        let has_color = [&BASE_COLOR, &DIFFUSE].iter().any(|key| material.has(key))
            || [&BASE_COLOR_MAP, &DIFFUSE_MAP].iter().any(|map| material.image(map).is_some());
        if has_color || !self.images.iter().any(|path| is_used(path)) {
            return None;
        }
        let unused = || self.images.iter().filter(|path| !is_used(path));
        let chosen =
            unused().find(|path| self.material.image(&BASE_COLOR_MAP) == Some(&source(path)));
        let named =
            || unused().chain(&self.others).find(|path| role_of(path) == Some(&role::COLOR));
        chosen
            .or_else(named)
            .or_else(|| unused().find(|path| !is_named_as_map(path)))
            .map(PathBuf::as_path)
    }

    fn used(&self) -> impl Iterator<Item = &'static Role> {
        self.images.iter().filter_map(|path| Role::in_material(&self.material, &source(path)))
    }

    /// A line for each file, which says what it does in `material`.
    pub fn report(&self, material: &Settings) -> impl Iterator<Item = String> {
        let left_out = |path: &PathBuf| tr!("{name}: left out", name = files::file_name(path));
        let images = self.images.iter().map(move |path| {
            let maps = MAPS.iter().filter(|map| material.image(map) == Some(&source(path)));
            let keys = maps.map(|map| map.key()).collect::<Vec<_>>().join(", ");
            match Role::in_material(material, &source(path)) {
                Some(role) => {
                    format!("{}: {} → {keys}", files::file_name(path), translate(role.name.label))
                }
                None => left_out(path),
            }
        });
        images.chain(self.others.iter().map(left_out))
    }
}

/// The material that the claims give, and their conflicts.
fn assemble(claims: &[Claim]) -> (Settings, Vec<Problem>) {
    let mut material = Settings::default().with(&MODEL, ShadingModel::Pbr);
    let mut conflicts = Vec::new();
    for claim in claims {
        conflicts.extend(claim.conflicts(&material));
        for map in claim.role.maps {
            if claim.kinship != Kinship::Stranger && !material.has(map) {
                claim.role.fill(&mut material, map, &source(claim.path));
            }
        }
    }
    (material, conflicts)
}

/// The role that a file's name gives on its own.
pub fn role_of(path: &Path) -> Option<&'static Role> {
    Name::of(path).role()
}

/// The role of a single map by its name and pixels. It may decode the map, and so is slow.
pub fn inspected_role_of(path: &Path) -> Option<&'static Role> {
    let images = [path.into()];
    let mut claims = claims(&images);
    pixels::settle(&mut claims);
    Some(claims.first()?.role)
}

pub fn source(path: &Path) -> ImageSource {
    ImageSource::File(path.into())
}
