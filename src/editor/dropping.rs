//! Files that are dropped on the viewport.

use std::path::{Path, PathBuf};

use glam::DVec2;

use super::material_assignment::Inspected;
use super::persistence::Intent;
use super::{Editor, Request};
use crate::edit::Table;
use crate::formats::model::has_model_extension;
use crate::formats::shader::has_shader_extension;
use crate::formats::texture_set::{self, Role, TextureSet};
use crate::formats::{files, image, input};
use crate::param::{AnyParam, Value};
use crate::scene::material::{self, BASE_COLOR_MAP, DIFFUSE_MAP, MODEL, ShadingModel};
use crate::scene::{Id, render};
use crate::text::tr;

impl Editor {
    /// Handles files dropped at pixel `at`. A panorama becomes the environment, and maps and
    /// shaders go on the object under the pointer. Anything else is opened.
    pub fn drop_files(&mut self, paths: Vec<PathBuf>, at: DVec2) {
        if paths.is_empty() || self.is_prompting() {
            return;
        }
        let mut paths: Vec<_> = paths.iter().map(|path| files::absolute(path)).collect();
        let target = self.hit(at).and_then(|hit| Some((self.scene.object(hit.id)?.id, hit.part?)));
        if paths.iter().all(|path| has_shader_extension(path)) {
            let only = self.scene.objects.first().filter(|_| self.scene.objects.len() == 1);
            let chosen = self.selected_object().or(only.map(AsRef::as_ref)).map(|object| object.id);
            if let Some(id) = target.map(|(id, _)| id).or(chosen) {
                return self.drop_shaders(id, &paths);
            }
        }
        // What is dropped with a model is its materials, buffers and textures, which it finds itself.
        if paths.iter().any(|path| has_model_extension(path)) {
            paths.retain(|path| {
                has_model_extension(path)
                    || input::is_scene_file(path)
                    || has_shader_extension(path)
            });
        }
        match (&paths[..], target, TextureSet::find(&paths)) {
            (.., Err(problem)) => self.report(problem),
            (_, Some((id, _)), Ok(Some(set))) => {
                self.inspect(move || Ok(Inspected::Set(id, set.inspected())))
            }
            ([path], _, Ok(None)) if is_panorama(path) => {
                let image = Value::Image(Some(texture_set::source(path)));
                self.command(tr!("Change {field}", field = tr!("Environment")), |scene| {
                    scene.set(Table::Render, &render::ENVIRONMENT, Some(image))
                });
            }
            ([path], Some((id, part)), _)
                if !input::is_scene_file(path) && !is_taken_for_model(path) =>
            {
                self.drop_map(id, part, path)
            }
            _ => self.request(Intent::Open(Request {
                inputs: paths.into_iter().map(Into::into).collect(),
                ..Request::default()
            })),
        }
    }

    fn drop_map(&mut self, id: Id, part: usize, path: &Path) {
        if !texture_set::is_named_as_map(path) && self.loading.inspections.is_empty() {
            return self.assign_map(id, part, path, None);
        }
        let path = path.to_owned();
        self.inspect(move || {
            let role = texture_set::inspected_role_of(&path);
            Ok(Inspected::Map(id, part, path, role))
        });
    }

    /// Assigns an image as the map for its `role` if the material uses that map, and otherwise as
    /// the colour map.
    pub(super) fn assign_map(&mut self, id: Id, part: usize, path: &Path, role: Option<&Role>) {
        let Some(object) = self.scene.object(id) else { return };
        let part = self.part_at(object, part);
        let complete = self.complete_material(object, part.as_deref());
        let is_used = |map: &AnyParam| *map == material::OPACITY_MAP || map.applies_to(&complete);
        let role = role.filter(|role| role.maps[0] != &BASE_COLOR_MAP && is_used(role.maps[0]));
        let color_map =
            if complete.get(&MODEL) == ShadingModel::Pbr { &BASE_COLOR_MAP } else { &DIFFUSE_MAP };
        let map = role.map_or(color_map, |role| role.maps[0]);
        // A part with a map of its own would hide a new one on the whole object.
        let part =
            part.filter(|_| complete.image(map) != self.complete_material(object, None).image(map));
        let image = texture_set::source(path);
        self.command(tr!("Drop an Image on {name}", name = self.name_of(id)), |scene| {
            match (role, scene.object_mut(id)) {
                (Some(role), Some(object)) => {
                    texture_set::recast(object.material_mut(part.as_deref()), &image, Some(role));
                    Ok(())
                }
                _ => scene.set(Table::Material(id, part), map, Some(Value::Image(Some(image)))),
            }
        });
        self.select(Some(id));
    }
}

/// Whether a file has an extension that is no image's. An unsupported model, such as an `.fbx`, has
/// to give an error and not become a map.
fn is_taken_for_model(path: &Path) -> bool {
    path.extension().is_some() && !image::has_image_extension(path)
}

/// Whether a file is an HDR panorama. Texture sets have EXR and TIFF files too, which are told
/// apart by their names.
fn is_panorama(path: &Path) -> bool {
    let is_float_tiff_of_a_sky = || {
        ["tif", "tiff"].iter().any(|extension| files::has_extension(path, extension))
            && image::header(&texture_set::source(path))
                .is_ok_and(|header| header.is_float() && header.size.x == 2 * header.size.y)
    };
    files::has_extension(path, "hdr")
        || !texture_set::is_named_as_map(path)
            && (files::has_extension(path, "exr") || is_float_tiff_of_a_sky())
}
