//! What the readers of all formats share: the model so far, and the last steps to finish it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::DAffine3;
use rayon::prelude::*;

use super::draft::{Draft, FinishedMesh};
use super::finder::Finder;
use super::notes::Notes;
use super::{FINISHING, Material, Model, ModelRequest, Piece, PieceInstance, check_triangle_count};
use crate::color::ColorSpace;
use crate::memory::{Reservation, mesh_bytes};
use crate::mesh::{BoundingBox, Mesh};
use crate::param::Value;
use crate::problem::{Problem, Result};
use crate::progress::Task;
use crate::text::{grouped, tr};

/// Above this many vertices over all instances, a model's bounds come from its meshes' bounding
/// boxes.
const MAX_MEASURED_VERTICES: usize = 20_000_000;

/// The state of one load, which a format's parser fills in.
pub struct ModelReader<'a> {
    request: &'a ModelRequest,
    pub space: ColorSpace,
    pub memory: &'a Reservation<'a>,
    pub task: &'a Task<'a>,
    pub finder: Finder,
    pub notes: Notes,
    pub drafts: Vec<Draft>,
    /// The model so far. Until [`Self::finish`], a piece indexes a draft, and has a material for
    /// each of the draft's labels. If it has no materials, the labels are themselves material
    /// indices.
    pub model: Model,
}

impl<'a> ModelReader<'a> {
    pub fn new(request: &'a ModelRequest, memory: &'a Reservation, task: &'a Task) -> Self {
        let model = Model { files: vec![request.path.to_path_buf()], ..Model::default() };
        let finder = Finder::new(&request.path);
        let notes = Notes::default();
        let drafts = Vec::new();
        Self { request, space: request.space, memory, task, finder, notes, drafts, model }
    }

    pub fn request(&self) -> &'a ModelRequest {
        self.request
    }

    /// The path that the model was opened by.
    pub fn path(&self) -> &'a Path {
        &self.request.path
    }

    /// Claims the memory of a mesh that is about to be built. A line or a point counts as a triangle.
    pub fn reserve_mesh(&self, vertices: u64, triangles: u64) -> Result<()> {
        check_triangle_count(triangles)?;
        self.memory.add(mesh_bytes(vertices, triangles))
    }

    /// Adds a mesh at the origin, for a format without nodes. Its labels are material indices.
    pub fn add(&mut self, draft: Draft) {
        self.model.pieces.push(Piece {
            mesh: self.drafts.len(),
            instances: vec![PieceInstance::default()],
            ..Piece::default()
        });
        self.model.has_no_sides = true;
        self.drafts.push(draft);
    }

    pub fn finish(self) -> Result<Model> {
        let Self { request, task, finder, mut notes, mut drafts, mut model, .. } = self;
        let elements =
            |piece: &Piece| drafts[piece.mesh].len() as u64 * piece.instances.len() as u64;
        check_triangle_count(model.pieces.iter().map(elements).sum())?;
        for piece in &model.pieces {
            let materials: Vec<_> = if piece.materials.is_empty() {
                model.materials.iter().collect()
            } else {
                piece.materials.iter().map(|index| &model.materials[*index]).collect()
            };
            let normal_map = materials.into_iter().find_map(Material::normal_map_sampling);
            let draft = &mut drafts[piece.mesh];
            draft.normal_map = draft.normal_map.or(normal_map);
        }
        let crease =
            if let Some(Value::Number(degrees)) = request.crease { Some(degrees) } else { None };
        let count = drafts.len();
        let finish = |(index, draft): (usize, Draft)| match count {
            1 => draft.finish(crease, |done, total| task.report(FINISHING, done, total)),
            _ => draft.finish(crease, |_, _| task.report(FINISHING, index / 2, count)),
        };
        let finished: Vec<_> =
            drafts.into_par_iter().enumerate().map(finish).collect::<Result<_>>()?;

        let mut unusable = finished.iter().map(|result| result.unusable).sum::<usize>();
        model.has_generated_normals = finished.iter().any(|result| result.has_generated_normals);
        model
            .pieces
            .iter_mut()
            .for_each(|piece| unusable += finish_piece(piece, &finished[piece.mesh]));
        model.pieces.retain(|piece| !piece.instances.is_empty() && !piece.materials.is_empty());
        model.meshes = finished.into_iter().map(|result| result.mesh).collect();
        let lost = tr!(
            "{count} faces, lines or points have a position that is NaN, infinite or beyond 1e18, and are left out.",
            count = grouped(unusable as u64)
        );
        if model.pieces.is_empty() {
            let cause = if unusable > 0 {
                lost
            } else {
                tr!("The file holds no triangles, lines or points.")
            };
            return Err(Problem::new(
                cause,
                tr!("Check that it is a model, and that its meshes were exported."),
            ));
        }
        if unusable > 0 {
            notes.warn(Problem::new(lost, tr!("The rest is shown.")));
        }
        finder.warnings().for_each(|warning| notes.warn(warning));
        model.missing_files = finder.missed;
        model.image_files = finder.image_files.into_iter().collect();
        keep_used_materials(&mut model);
        model.bounding_box = bounding_box(&model);
        model.warnings = notes.into_warnings(&request.path);
        task.report(FINISHING, 1, 1).map(|()| model)
    }
}

/// Gives a piece the materials and the origin of its finished mesh, and drops the instances whose
/// transform is unusable. Returns how many elements were dropped with them.
fn finish_piece(piece: &mut Piece, finished: &FinishedMesh) -> usize {
    let material =
        |label: &u32| piece.materials.get(*label as usize).copied().unwrap_or(*label as usize);
    piece.materials = finished.labels.iter().map(material).collect();
    let count = piece.instances.len();
    piece
        .instances
        .iter_mut()
        .for_each(|instance| instance.transform *= DAffine3::from_translation(finished.origin));
    piece.origin = finished.origin;
    piece.instances.retain(|PieceInstance { transform, .. }| {
        let bounds = finished.bounding_box.transformed(*transform);
        transform.is_finite() && Draft::is_usable(bounds.centre.abs() + bounds.half_extent)
    });
    (count - piece.instances.len()) * finished.mesh.parts.last().map_or(0, |part| part.end)
}

fn keep_used_materials(model: &mut Model) {
    let used: HashSet<_> =
        model.pieces.iter().flat_map(|piece| &piece.materials).copied().collect();
    let mut new_index = HashMap::new();
    let mut taken = HashSet::new();
    for (index, mut material) in std::mem::take(&mut model.materials)
        .into_iter()
        .enumerate()
        .filter(|(index, _)| used.contains(index))
    {
        if material.name.trim().is_empty() {
            material.name =
                if used.len() == 1 { "default".into() } else { format!("material {index}") };
        }
        while !taken.insert(material.name.to_ascii_lowercase()) {
            material.name += &format!(" {index}");
        }
        new_index.insert(index, model.materials.len());
        model.materials.push(material);
    }
    model
        .pieces
        .iter_mut()
        .flat_map(|piece| &mut piece.materials)
        .for_each(|index| *index = new_index[index]);
}

/// The instances that one thread measures at a time.
const MEASURED_TOGETHER: usize = 1024;

/// The model's bounding box. It comes from the vertices themselves, so that a model is framed alike
/// in every format.
fn bounding_box(model: &Model) -> BoundingBox {
    let meshes = model.pieces.iter().map(|piece| (&model.meshes[piece.mesh], &piece.instances));
    if meshes.clone().map(|(mesh, instances)| mesh.positions.len() * instances.len()).sum::<usize>()
        <= MAX_MEASURED_VERTICES
    {
        let runs = meshes.flat_map(|(mesh, instances)| {
            instances.chunks(MEASURED_TOGETHER).map(move |run| {
                run.iter().flat_map(move |instance| mesh.transformed_positions(instance.transform))
            })
        });
        return BoundingBox::enclosing_runs(&Vec::from_iter(runs));
    }
    let mesh_boxes: Vec<_> = model.meshes.iter().map(Mesh::bounding_box).collect();
    BoundingBox::enclosing(model.pieces.iter().flat_map(|piece| {
        piece.instances.iter().flat_map(|instance| {
            mesh_boxes[piece.mesh]
                .corners()
                .map(|corner| instance.transform.transform_point3(corner))
        })
    }))
}
