//! A model file made ready to draw, or the placeholder for one that cannot be.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::MeshAsset;
use super::asset_cache::Asset;
use crate::color::ColorSpace;
use crate::formats::model::{Material, Model, ModelRequest, Piece};
use crate::param::{ImageSource, Settings};
use crate::problem::Problem;
use crate::scene::material::{DIFFUSE, DIFFUSE_MAP, Sampling};
use crate::scene::{Object, model};
use crate::shapes::{self, Shape};
use crate::text::{excerpt, suggest, tr};

/// A model file that is ready to draw, or the placeholder for one that cannot be loaded.
pub struct LoadedModel {
    /// The model, whose meshes have been moved into `mesh_assets`.
    pub model: Model,
    pub mesh_assets: Vec<Arc<MeshAsset>>,
    /// Why the model is a placeholder, if it is one.
    pub problem: Option<Problem>,
}

impl Asset for LoadedModel {
    type Key = ModelRequest;

    fn named_files(request: &ModelRequest) -> Vec<&Path> {
        vec![&request.path]
    }

    fn found_files(&self) -> Vec<&Path> {
        self.model.files.iter().chain(&self.model.missing_files).map(AsRef::as_ref).collect()
    }

    fn placeholder(request: &ModelRequest, problem: Problem) -> Self {
        Self { problem: Some(problem), ..Self::new(placeholder(&request.path)) }
    }

    fn is_placeholder(&self) -> bool {
        self.problem.is_some()
    }
}

impl LoadedModel {
    pub fn new(mut model: Model) -> Self {
        let mesh_assets = model
            .meshes
            .drain(..)
            .map(|mesh| Arc::new(MeshAsset::new(mesh.bounding_box(), mesh)))
            .collect();
        Self { model, mesh_assets, problem: None }
    }

    pub fn object_from_model(&self, object: &Object) -> DAffine3 {
        model::object_from_model(&object.settings, self.model.bounding_box.centre)
    }

    pub fn material(&self, name: &str) -> Option<&Material> {
        self.model.materials.iter().find(|material| material.name.eq_ignore_ascii_case(name))
    }

    /// The settings that the fields show for one material, or those that all materials have in
    /// common.
    pub fn shown_material(&self, part: Option<&str>) -> Settings {
        let common = |mut common: Settings, next: Settings| {
            common.keep_common(&next);
            common
        };
        match part {
            Some(name) => self.material(name).map(Material::shown),
            None => self.model.materials.iter().map(Material::shown).reduce(common),
        }
        .unwrap_or_default()
    }

    /// The problems that keep the object from looking as its scene says.
    pub fn errors(&self, object: &Object) -> Vec<Problem> {
        let unknown = |name: &str| {
            let cause = tr!("The model has no material `{name}`.", name = excerpt(name));
            Problem::new(
                cause,
                suggest(name, self.model.materials.iter().map(|material| &material.name[..])),
            )
        };
        match &self.problem {
            Some(problem) => vec![problem.clone()],
            None => object
                .parts
                .keys()
                .filter(|name| self.material(name).is_none())
                .map(|name| unknown(name))
                .collect(),
        }
    }
}

fn placeholder(path: &Path) -> Model {
    let mesh = Shape::new(&shapes::BOX).mesh(ColorSpace::Raw);
    let mut material = Material::plain(b"default");
    material.set_color(&DIFFUSE, DVec3::new(1.0, 0.0, 1.0));
    material.set_map(&DIFFUSE_MAP, ImageSource::Builtin("checker"), Sampling::default());
    Model {
        pieces: vec![Piece {
            mesh: 0,
            materials: vec![0; mesh.parts.len()],
            instances: vec![DAffine3::IDENTITY],
        }],
        bounding_box: mesh.bounding_box(),
        meshes: vec![mesh],
        materials: vec![material],
        files: vec![path.into()],
        ..Model::default()
    }
}
