//! A scene's meshes as another program might have them: a cube with another UV layout, triangle
//! order or winding, and any mesh with no culling.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::frame::{InstanceBatch, MeshAsset, RenderScene, ResolvedMaterial};
use crate::mesh::Mesh;
use crate::scene::material::ShadingModel;
use crate::scene::{Id, Scene};
use crate::shapes;

pub const FACES: usize = 6;
/// The count of a box's quarters. Both diagonals cut a face into four, so that its triangles are
/// pairs of quarters whichever diagonal it has.
pub const QUARTERS: usize = 4 * FACES;
/// The step in red, in levels of 255, between quarters in a render of [`Boxes::paint_quarter_ids`].
pub const QUARTER_STEP: u8 = 10;

/// One of the eight ways in which an image can fill a square face.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Symmetry(u8);

/// How the image lies on each face of a box, relative to our box.
pub type Layout = [Symmetry; FACES];
/// A set of a box's faces, with a bit for each.
pub type FaceSet = u8;

impl Symmetry {
    pub const UPSIDE_DOWN: Self = Self(1);
    /// All symmetries, the likeliest first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    fn apply(self, uv: Vec2) -> Vec2 {
        let uv = if self.0 & 4 == 0 { uv } else { Vec2::new(uv.y, uv.x) };
        let mirrored = |bit: u8, share: f32| if self.0 & bit == 0 { share } else { 1.0 - share };
        Vec2::new(mirrored(2, uv.x), mirrored(1, uv.y))
    }
}

/// The plain boxes of a scene. A program draws them all from one list of vertices.
pub struct Boxes {
    ids: HashSet<Id>,
    pub layout: Layout,
}

impl Boxes {
    pub fn of(scene: &Scene) -> Self {
        let boxes = scene.objects.iter().filter(|object| {
            object.shape.as_ref().is_some_and(|shape| *shape.kind() == shapes::BOX)
        });
        Self { ids: boxes.map(|object| object.id).collect(), layout: Layout::default() }
    }

    /// Whether `batch` draws plain boxes. A box with a bevel has more triangles, and is left as it
    /// is.
    pub fn contains(&self, batch: &InstanceBatch) -> bool {
        batch.mesh_asset.mesh.triangles.len() == 2 * FACES
            && batch.instances.first().is_some_and(|(id, _)| self.ids.contains(id))
    }

    fn batches<'a>(
        &self,
        render_scene: &'a mut RenderScene,
    ) -> impl Iterator<Item = &'a mut InstanceBatch> {
        render_scene.batches.iter_mut().filter(|batch| self.contains(batch))
    }

    /// Gives the faces of each box the UVs of `layout`.
    pub fn apply_layout(&self, render_scene: &mut RenderScene, layout: Layout) {
        for batch in self.batches(render_scene).filter(|_| layout != Layout::default()) {
            let mut mesh = batch.mesh_asset.mesh.excerpt(&Vec::from_iter(0..2 * FACES), &[]);
            for (uvs, symmetry) in mesh.uvs.chunks_mut(6).zip(layout) {
                uvs.iter_mut().for_each(|uv| *uv = symmetry.apply(*uv));
            }
            mesh.parts.clone_from(&batch.mesh_asset.mesh.parts);
            replace_mesh(batch, mesh);
        }
    }

    /// Winds some faces clockwise, and culls. Their normals stay.
    pub fn reverse_winding(&self, render_scene: &mut RenderScene, faces: FaceSet) {
        render_scene.cull = true;
        for batch in self.batches(render_scene) {
            let mut mesh = batch.mesh_asset.mesh.clone();
            let pairs = mesh.triangles.chunks_mut(2).enumerate();
            for (_, pair) in pairs.filter(|(face, _)| faces >> face & 1 == 1) {
                pair.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
            replace_mesh(batch, mesh);
        }
    }

    /// Leaves some faces only their ambient light, as wrong normals can.
    pub fn darken(&self, render_scene: &mut RenderScene, faces: FaceSet) {
        for batch in self.batches(render_scene) {
            let draw = |face: usize| {
                let mut material = batch.draws[draw_index_of(batch, face)].0.clone();
                if faces >> face & 1 == 1 && material.model != ShadingModel::Unlit {
                    (material.color, material.specular) = (Vec3::ZERO, Vec3::ZERO);
                }
                (material, vec![batch.mesh_asset.mesh.parts[face].clone()])
            };
            batch.draws = (0..FACES).map(draw).collect();
        }
    }

    /// Cuts the faces into quarters, which are drawn in this order.
    pub fn reorder(&self, render_scene: &mut RenderScene, order: [u8; QUARTERS]) {
        for batch in self.batches(render_scene) {
            let mut mesh = quartered(&batch.mesh_asset.mesh);
            mesh.triangles = order.map(|quarter| mesh.triangles[usize::from(quarter)]).into();
            let draws = order.map(|quarter| draw_index_of(batch, usize::from(quarter) / 4));
            mesh.parts.clear();
            let mut ordered = Vec::new();
            for run in draws.chunk_by(|a, b| a == b) {
                let start = mesh.parts.last().map_or(0, |part| part.end);
                let part = start..start + run.len();
                mesh.parts.push(part.clone());
                ordered.push((batch.draws[run[0]].0.clone(), vec![part]));
            }
            batch.draws = ordered;
            replace_mesh(batch, mesh);
        }
    }

    /// Paints each quarter in a red that gives its number from 1, and all else black.
    pub fn paint_quarter_ids(&self, render_scene: &mut RenderScene) {
        for batch in &mut render_scene.batches {
            let is_box = self.contains(batch);
            if is_box {
                let mut mesh = quartered(&batch.mesh_asset.mesh);
                let red = |vertex: usize| (vertex / 3 + 1) as f32 * f32::from(QUARTER_STEP) / 255.0;
                mesh.colors = (0..mesh.positions.len()).map(|at| Vec3::X * red(at)).collect();
                replace_mesh(batch, mesh);
            }
            let color = if is_box { Vec3::ONE } else { Vec3::ZERO };
            let material = ResolvedMaterial {
                model: ShadingModel::Unlit,
                color,
                ..ResolvedMaterial::default()
            };
            batch.draws = vec![(material, batch.mesh_asset.mesh.parts.clone())];
        }
    }
}

/// Shows the backs of all triangles, lit by the normals of their fronts, as a program does that
/// neither culls nor asks `gl_FrontFacing`.
pub fn show_back_faces(render_scene: &mut RenderScene) {
    render_scene.cull = true;
    let doubled = |run: &mut Range<usize>| *run = 2 * run.start..2 * run.end;
    for batch in
        render_scene.batches.iter_mut().filter(|batch| !batch.mesh_asset.mesh.triangles.is_empty())
    {
        let mut mesh = batch.mesh_asset.mesh.clone();
        mesh.triangles =
            mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [a, c, b]]).collect();
        mesh.parts.iter_mut().for_each(doubled);
        for (material, runs) in &mut batch.draws {
            material.double_sided = false;
            runs.iter_mut().for_each(doubled);
        }
        if batch
            .draws
            .iter()
            .any(|(material, _)| material.map(crate::frame::TextureSlot::Normal).is_some())
        {
            mesh.given_tangents = batch.mesh_asset.tangents().into();
        }
        replace_mesh(batch, mesh);
    }
}

fn replace_mesh(batch: &mut InstanceBatch, mesh: Mesh) {
    batch.mesh_asset = Arc::new(MeshAsset::new(batch.mesh_asset.bounding_box, mesh));
}

/// The index of the draw that has a face of a box.
fn draw_index_of(batch: &InstanceBatch, face: usize) -> usize {
    let has_face = |runs: &[Range<usize>]| runs.iter().any(|run| run.contains(&(2 * face)));
    batch.draws.iter().position(|(_, runs)| has_face(runs)).unwrap_or_default()
}

/// A copy of a box mesh with each triangle cut in two from its right angle. No vertex is shared.
fn quartered(whole: &Mesh) -> Mesh {
    let halves = Vec::from_iter((0..2 * FACES).flat_map(|triangle| [triangle; 2]));
    let mut mesh = whole.excerpt(&halves, &[]);
    for (quarter, triangle) in mesh.triangles.clone().into_iter().enumerate() {
        let corner = |step: usize| triangle[step % 3] as usize;
        let diagonal = |step: &usize| {
            mesh.uvs[corner(*step)].distance_squared(mesh.uvs[corner(step + 1)]) > 1.5
        };
        let start = (0..3).find(diagonal).unwrap_or_default();
        // One end of the diagonal moves to its middle.
        let (a, b, moved) = (corner(start), corner(start + 1), corner(start + quarter % 2));
        mesh.positions[moved] = mesh.positions[a].midpoint(mesh.positions[b]);
        mesh.uvs[moved] = mesh.uvs[a].midpoint(mesh.uvs[b]);
        if !mesh.colors.is_empty() {
            mesh.colors[moved] = mesh.colors[a].midpoint(mesh.colors[b]);
        }
    }
    mesh
}
