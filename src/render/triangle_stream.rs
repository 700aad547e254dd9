//! Feeds a software renderer in chunks, without the triangles that cannot show. The renderer reads
//! vertices on our thread and fills pixels on its own, so it fills in one chunk while it reads the
//! next. A GPU is quicker with whole meshes.

use glam::{DAffine3, DMat4};

use super::culling::is_culled;
use super::draw_list::{DrawBatch, DrawCall};
use super::viewpoint::Viewpoint;
use crate::frame::MeshAsset;
use crate::gl::{CullFace, FrontFace, Gl, PolygonMode};
use crate::mesh::{CullView, SmallTriangleCuller};

/// The fewest triangles worth streaming: fewer are drawn sooner than they are culled.
const MIN_TRIANGLES: usize = 2000;
/// The fewest triangles worth small-triangle culling, which takes a draw call for each instance.
const MIN_TRIANGLES_TO_CULL_SMALL: usize = 400;
/// The triangles in a chunk. Each chunk has its price too: with a quarter of this, a frame is up to
/// a half slower.
const CHUNK_TRIANGLES: usize = 1 << 15;

/// Takes the `eye_from_object` matrices of some instances, and the triangles to draw for each.
pub type Submit<'a> = &'a mut dyn FnMut(&[DAffine3], &[[u32; 3]]);

/// Culls triangles on the CPU, and hands the rest on in chunks.
pub struct TriangleStream {
    gl: Gl,
    culler: SmallTriangleCuller,
    /// Triangles that the driver has not been told to start on.
    waiting: usize,
}

impl TriangleStream {
    pub fn new(gl: &Gl) -> Self {
        Self { gl: gl.clone(), culler: SmallTriangleCuller::default(), waiting: 0 }
    }

    /// Whether a batch is worth streaming. Lines and points never are.
    pub fn suits(batch: &DrawBatch) -> bool {
        is_culled(batch)
            && batch.mesh_asset.mesh.triangles.len() * batch.instances.len() >= MIN_TRIANGLES
    }

    /// Submits what can show of a call, for each of the `eye_from_object` matrices.
    pub fn stream(
        &mut self,
        viewpoint: &Viewpoint,
        mesh_asset: &MeshAsset,
        call: &DrawCall,
        matrices: &[DAffine3],
        submit: Submit,
    ) {
        let state = call.state;
        let culls_back_faces = state.cull_face == Some(CullFace::Back);
        let count: usize = call.runs.iter().map(|run| run.len()).sum();
        // The culler projects all vertices, so it is no gain for a small part of a mesh.
        let may_cull_small_triangles = state.polygon_mode == PolygonMode::Fill
            && count >= MIN_TRIANGLES_TO_CULL_SMALL.max(mesh_asset.mesh.positions.len() / 4);
        let grid = may_cull_small_triangles.then(|| self.gl.grid_of_centres()).flatten();
        for chunk in matrices.chunks((CHUNK_TRIANGLES / count.max(1)).max(1)) {
            let runs = match viewpoint.sight(mesh_asset, chunk, culls_back_faces) {
                CullView { eyes: None, frustum: None } => call.runs.to_vec(),
                sight => mesh_asset.clusters().in_sight(&call.runs, &sight),
            };
            let pieces = runs
                .into_iter()
                .flat_map(|run| mesh_asset.mesh.triangles[run].chunks(CHUNK_TRIANGLES));
            let Some(size) = grid.filter(|size| {
                chunk.iter().all(|matrix| viewpoint.is_dense(mesh_asset, matrix, *size))
            }) else {
                self.send(chunk, pieces, None, submit);
                continue;
            };
            let windings = [FrontFace::Ccw, FrontFace::Cw]
                .map(|winding| !culls_back_faces || state.front_face == winding);
            for matrix in chunk {
                self.culler.project(
                    &mesh_asset.mesh,
                    (viewpoint.clip_from_eye * DMat4::from(*matrix)).as_mat4(),
                    size,
                );
                self.send(&[*matrix], pieces.clone(), Some(windings), submit);
            }
        }
    }

    /// Streams triangles to the driver. With `windings`, they pass through the small-triangle
    /// culler.
    fn send<'a>(
        &mut self,
        matrices: &[DAffine3],
        pieces: impl Iterator<Item = &'a [[u32; 3]]>,
        windings: Option<[bool; 2]>,
        submit: Submit,
    ) {
        let mut triangles = Vec::new();
        let mut pieces = pieces.peekable();
        while let Some(piece) = pieces.next() {
            match windings {
                Some(windings) => self.culler.pass(piece, windings, &mut triangles),
                None => triangles.extend_from_slice(piece),
            }
            // Several instances are one call, or their triangles would come in another order.
            let is_full = matrices.len() == 1 && triangles.len() >= CHUNK_TRIANGLES / 2;
            if is_full || pieces.peek().is_none() {
                submit(matrices, &triangles);
                self.waiting += triangles.len() * matrices.len();
                triangles.clear();
            }
            if self.waiting >= CHUNK_TRIANGLES / 2 {
                self.gl.flush();
                self.waiting = 0;
            }
        }
    }
}
