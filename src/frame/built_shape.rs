//! The mesh of a shape, or the placeholder for one that cannot be built.

use std::path::Path;
use std::sync::Arc;

use super::MeshAsset;
use super::asset_cache::Asset;
use crate::color::ColorSpace;
use crate::formats::drawing;
use crate::problem::{Problem, Result};
use crate::shapes::{BOX, Shape};

/// A shape that is ready to draw.
pub struct BuiltShape {
    pub mesh_asset: Arc<MeshAsset>,
    /// What the mesh leaves out of the shape's file.
    pub warnings: Vec<Problem>,
    /// Why the mesh is a placeholder, if it is one.
    pub problem: Option<Problem>,
}

impl BuiltShape {
    pub fn new((shape, space): &(Shape, ColorSpace)) -> Result<Self> {
        let (mesh, warnings) = drawing::build(shape, *space)?;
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
}

impl Asset for BuiltShape {
    type Key = (Shape, ColorSpace);

    fn named_files((shape, _): &Self::Key) -> Vec<&Path> {
        shape.settings.entries().filter_map(|(_, value)| value.path()).collect()
    }

    fn placeholder(_: &Self::Key, problem: Problem) -> Self {
        let mut mesh = Shape::new(&BOX).mesh(ColorSpace::Raw);
        mesh.parts.clear();
        mesh.end_part();
        let mesh_asset = Arc::new(MeshAsset::new(mesh.bounding_box(), mesh));
        Self { mesh_asset, warnings: Vec::new(), problem: Some(problem) }
    }

    fn is_placeholder(&self) -> bool {
        self.problem.is_some()
    }
}
