//! The mesh of a shape, or the placeholder for one that cannot be built.

use std::path::Path;
use std::sync::Arc;

use super::MeshAsset;
use super::asset_cache::Asset;
use crate::color::ColorSpace;
use crate::formats::drawing;
use crate::param::KeyProblem;
use crate::problem::{Problem, Result};
use crate::shapes::{BOX, Shape, TYPE};

/// A shape that is ready to draw.
pub struct BuiltShape {
    pub mesh_asset: Arc<MeshAsset>,
    /// What the mesh leaves out of the shape's file, or what looks unintended about it.
    pub warnings: Vec<Problem>,
    /// Why the mesh is a placeholder, if it is one.
    pub problem: Option<KeyProblem>,
}

/// The key that names a shape's file.
pub fn file_key(shape: &Shape) -> &str {
    shape
        .settings
        .entries()
        .find(|(_, value)| value.path().is_some())
        .map_or(TYPE.key(), |(key, _)| key)
}

impl BuiltShape {
    /// Fails only for a bad file, whose last good version may then stay.
    pub fn new((shape, space): &(Shape, ColorSpace)) -> Result<Self> {
        let (mesh, mut warnings) = match drawing::build(shape, *space) {
            Ok(built) => built,
            Err(blamed) if &*blamed.key == file_key(shape) => return Err(blamed.problem),
            Err(blamed) => return Ok(Self::cube(blamed)),
        };
        warnings.extend(shape.mistake(&mesh));
        let bounding_box = if shape.is_free_form() {
            mesh.bounding_box()
        } else {
            mesh.bounding_box_about_origin()
        };
        Ok(Self {
            mesh_asset: Arc::new(MeshAsset::new(bounding_box, mesh)),
            warnings,
            problem: None,
        })
    }

    fn cube(problem: KeyProblem) -> Self {
        let mut mesh = Shape::new(&BOX).mesh(ColorSpace::Raw);
        mesh.parts.clear();
        mesh.end_part();
        let mesh_asset = Arc::new(MeshAsset::new(mesh.bounding_box(), mesh));
        Self { mesh_asset, warnings: Vec::new(), problem: Some(problem) }
    }
}

impl Asset for BuiltShape {
    type Key = (Shape, ColorSpace);

    fn named_files((shape, _): &Self::Key) -> Vec<&Path> {
        shape.settings.entries().filter_map(|(_, value)| value.path()).collect()
    }

    fn placeholder((shape, _): &Self::Key, problem: Problem) -> Self {
        Self::cube(KeyProblem { key: file_key(shape).into(), problem })
    }

    fn is_placeholder(&self) -> bool {
        self.problem.is_some()
    }
}
