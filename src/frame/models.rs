//! A model file made ready to draw, or the placeholder for one that cannot be.

use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::MeshAsset;
use super::asset_cache::Asset;
use crate::color::ColorSpace;
use crate::formats::model::rig::{Clip, RigPose};
use crate::formats::model::{Material, Model, ModelRequest, Piece, PieceInstance};
use crate::param::{AnyParam, ImageSource, ItemRef, Param, Settings};
use crate::problem::{Problem, Result};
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

    /// The index of the clip that an object asks for, if it asks for one.
    pub fn clip_index(&self, object: &Object) -> Result<Option<usize>> {
        let Some(wanted) = object.settings.get(&model::CLIP) else { return Ok(None) };
        let clips = &self.model.rig.clips;
        let names = Vec::from_iter(clips.iter().map(|clip| &clip.name[..]));
        let index = wanted.index_among(&names).ok_or_else(|| {
            let text = wanted.text();
            let cure = match clips.len() {
                0 => tr!("It has no animation, so leave `clip` out."),
                _ => suggest(&text, names.iter().copied()),
            };
            Problem::new(tr!("The model has no clip `{name}`.", name = excerpt(&text)), cure)
        })?;
        clips[index].problem.clone().map_or(Ok(Some(index)), Err)
    }

    /// The names among which [`model::SCENE`] or [`model::VARIANT`] chooses.
    pub fn alternatives(&self, param: &AnyParam) -> &[String] {
        if *param == model::SCENE { &self.model.scenes } else { &self.model.variants }
    }

    fn unknown_alternative(
        &self,
        object: &Object,
        param: &Param<Option<ItemRef>>,
    ) -> Option<Problem> {
        let names = self.alternatives(param);
        let text =
            object.settings.get(param).filter(|wanted| wanted.index_among(names).is_none())?.text();
        let cure = match names {
            [] => tr!("It has none, so leave `{key}` out.", key = param.key()),
            _ => suggest(&text, names.iter().map(String::as_str)),
        };
        Some(Problem::new(
            tr!("The model has no `{key}` `{name}`.", key = param.key(), name = excerpt(&text)),
            cure,
        ))
    }

    /// The clip that an object plays.
    pub fn clip(&self, object: &Object) -> Option<&Clip> {
        Some(&self.model.rig.clips[self.clip_index(object).ok()??])
    }

    /// The state of an object's nodes at `time`.
    pub fn pose(&self, object: &Object, time: f64) -> RigPose {
        self.model.rig.pose(self.clip(object), time, |node| object.hides_node(&node.name))
    }

    /// The problem if the model has no node of this name.
    pub fn unknown_node(&self, name: &str) -> Option<Problem> {
        let names = self.model.rig.nodes.iter().map(|node| &node.name[..]);
        (self.problem.is_none() && self.model.rig.node_named(name).is_none()).then(|| {
            let cure = if names.len() == 0 {
                tr!("Only a glTF, FBX or 3MF model has nodes.")
            } else {
                suggest(name, names)
            };
            Problem::new(tr!("The model has no node `{name}`.", name = excerpt(name)), cure)
        })
    }

    fn first_unknown_node(&self, object: &Object) -> Option<Problem> {
        object.nodes.first_key_value()?;
        let nodes = self
            .model
            .rig
            .nodes
            .iter()
            .filter(|node| node.is_in_scene || self.model.scenes.len() > 1);
        let names = foldhash::HashSet::from_iter(nodes.map(|node| &node.name[..]));
        self.unknown_node(object.nodes.keys().find(|name| !names.contains(&***name))?)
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
                .filter(|name| {
                    !self.model.other_materials.iter().any(|other| other.eq_ignore_ascii_case(name))
                })
                .map(|name| unknown(name))
                .chain(
                    [&model::SCENE, &model::VARIANT]
                        .iter()
                        .filter_map(|param| self.unknown_alternative(object, param)),
                )
                .chain(self.clip_index(object).err())
                .chain(self.first_unknown_node(object))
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
            materials: vec![0; mesh.parts.len()],
            instances: vec![PieceInstance::default()],
            ..Piece::default()
        }],
        bounding_box: mesh.bounding_box(),
        meshes: vec![mesh],
        materials: vec![material],
        files: vec![path.into()],
        ..Model::default()
    }
}
