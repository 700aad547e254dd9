//! Feeds a software renderer in chunks, without the triangles that cannot show. The renderer reads
//! vertices on our thread and fills pixels on its own, so it fills in one chunk while it reads the
//! next. A GPU is quicker with whole meshes.

use glam::{DAffine3, DMat4};

use super::Pass;
use super::draw_submitter::{DrawCall, Instance};
use crate::frame::InstanceBatch;
use crate::gl::{Buffer, Cull, Gl, VertexArray};
use crate::mesh::{CullView, SmallTriangleCuller};
use crate::problem::Result;

/// The fewest triangles worth streaming: fewer are drawn sooner than they are culled.
const MIN_TRIANGLES: usize = 2000;
/// The fewest triangles worth small-triangle culling, which takes a draw call for each instance.
const MIN_TRIANGLES_TO_CULL_SMALL: usize = 400;
/// The triangles in a chunk. Each chunk has its price too: with a quarter of this, a frame is up to
/// a half slower.
const CHUNK_TRIANGLES: usize = 1 << 15;

/// Culls triangles on the CPU, and streams the indices of the rest to the driver.
pub struct TriangleStream {
    gl: Gl,
    indices: Buffer,
    culler: SmallTriangleCuller,
    /// Triangles that the driver has not been told to start on.
    waiting: usize,
}

/// A mesh's vertices, with the buffer that they read their instances from.
pub type Vertices<'a> = (&'a VertexArray, &'a Buffer);

impl TriangleStream {
    pub fn new(gl: &Gl) -> Result<Self> {
        let indices = Buffer::new::<u32>(gl, &[])?;
        Ok(Self { gl: gl.clone(), indices, culler: SmallTriangleCuller::default(), waiting: 0 })
    }

    /// Whether a batch with this many instances is worth streaming. Lines and points never are.
    pub fn suits(pass: &Pass, batch: &InstanceBatch, instance_count: usize) -> bool {
        pass.may_cull(batch)
            && batch.mesh_asset.mesh.triangles.len() * instance_count >= MIN_TRIANGLES
    }

    /// Draws a call once for each of the `eye_from_object` matrices.
    pub fn draw(
        &mut self,
        pass: &Pass,
        call: &DrawCall,
        matrices: &[DAffine3],
        vertices: Vertices,
    ) {
        let mesh_asset = call.mesh_asset;
        let state = call.state;
        let count: usize = call.runs.iter().map(|run| run.len()).sum();
        // The culler projects all vertices, so it is no gain for a small part of a mesh.
        let may_cull_small_triangles = !state.wireframe
            && count >= MIN_TRIANGLES_TO_CULL_SMALL.max(mesh_asset.mesh.positions.len() / 4);
        let grid = may_cull_small_triangles.then(|| self.gl.grid_of_centres()).flatten();
        for chunk in matrices.chunks((CHUNK_TRIANGLES / count.max(1)).max(1)) {
            let runs = match pass.sight(mesh_asset, chunk, state.cull == Cull::BackFaces) {
                CullView { eyes: None, frustum: None } => call.runs.to_vec(),
                sight => mesh_asset.clusters().in_sight(call.runs, &sight),
            };
            let pieces = runs
                .into_iter()
                .flat_map(|run| mesh_asset.mesh.triangles[run].chunks(CHUNK_TRIANGLES));
            let Some(size) = grid
                .filter(|size| chunk.iter().all(|matrix| pass.is_dense(mesh_asset, matrix, *size)))
            else {
                self.send(pass, chunk, vertices, pieces, None);
                continue;
            };
            let shows_both = state.cull != Cull::BackFaces;
            let windings = [shows_both || !state.mirrored, shows_both || state.mirrored];
            for matrix in chunk {
                self.culler.project(
                    &mesh_asset.mesh,
                    (pass.clip_from_eye * DMat4::from(*matrix)).as_mat4(),
                    size,
                );
                self.send(pass, &[*matrix], vertices, pieces.clone(), Some(windings));
            }
        }
    }

    /// Streams triangles to the driver. With `windings`, they pass through the small-triangle
    /// culler.
    fn send<'a>(
        &mut self,
        pass: &Pass,
        matrices: &[DAffine3],
        (vertices, instances): Vertices,
        pieces: impl Iterator<Item = &'a [[u32; 3]]>,
        windings: Option<[bool; 2]>,
    ) {
        instances
            .stream(&Vec::from_iter(matrices.iter().map(|matrix| Instance::new(*matrix, pass))));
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
                vertices.draw_only(&triangles, &self.indices, matrices.len());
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
