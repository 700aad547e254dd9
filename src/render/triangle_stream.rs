//! Feeds a software renderer in batches, without the triangles that cannot show. It reads vertices
//! on our thread and fills pixels on its own, so it fills in one batch while it reads the next.
//! A GPU is quicker with whole meshes.

use glam::{DAffine3, DMat4};

use super::Pass;
use super::draw_submitter::{DrawCall, Instance};
use crate::frame::InstanceBatch;
use crate::gl::{Buffer, Cull, Gl, VertexArray};
use crate::mesh::{Sight, SmallTriangleCuller};
use crate::problem::Result;

/// Fewer triangles are drawn sooner than they are sorted out.
const LEAST_TRIANGLES: usize = 2000;
/// A sieved instance takes a call of its own, which fewer triangles do not pay for.
const LEAST_SIEVED: usize = 400;
/// Each batch has its price too: with a quarter of this, a frame is up to a half slower.
const BATCH_TRIANGLES: usize = 1 << 15;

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

    /// Lines and points never do.
    pub fn suit(pass: &Pass, batch: &InstanceBatch, places: usize) -> bool {
        pass.may_cull(batch) && batch.mesh_asset.mesh.triangles.len() * places >= LEAST_TRIANGLES
    }

    /// `placed` are matrices into the eye's space.
    pub fn draw(&mut self, pass: &Pass, call: &DrawCall, placed: &[DAffine3], vertices: Vertices) {
        let (mesh_asset, state) = (call.mesh_asset, call.state);
        let count: usize = call.runs.iter().map(|run| run.len()).sum();
        // A sieve projects all vertices, so it is no gain for a small part of a mesh.
        let may_cull_small_triangles =
            !state.wireframe && count >= LEAST_SIEVED.max(mesh_asset.mesh.positions.len() / 4);
        let grid = may_cull_small_triangles.then(|| self.gl.grid_of_centres()).flatten();
        for batch in placed.chunks((BATCH_TRIANGLES / count.max(1)).max(1)) {
            let runs = match pass.sight(mesh_asset, batch, state.cull == Cull::BackFaces) {
                Sight { eyes: None, frustum: None } => call.runs.to_vec(),
                sight => mesh_asset.clusters().in_sight(call.runs, &sight),
            };
            let pieces = runs
                .into_iter()
                .flat_map(|run| mesh_asset.mesh.triangles[run].chunks(BATCH_TRIANGLES));
            let Some(size) =
                grid.filter(|size| batch.iter().all(|own| pass.is_dense(mesh_asset, own, *size)))
            else {
                self.send(pass, batch, vertices, pieces, None);
                continue;
            };
            let shows_both = state.cull != Cull::BackFaces;
            let windings = [shows_both || !state.mirrored, shows_both || state.mirrored];
            for matrix in batch {
                self.culler.project(
                    &mesh_asset.mesh,
                    (pass.clip_from_eye * DMat4::from(*matrix)).as_mat4(),
                    size,
                );
                self.send(pass, &[*matrix], vertices, pieces.clone(), Some(windings));
            }
        }
    }

    /// With `windings`, through the sieve.
    fn send<'a>(
        &mut self,
        pass: &Pass,
        placed: &[DAffine3],
        (vertices, instances): Vertices,
        pieces: impl Iterator<Item = &'a [[u32; 3]]>,
        windings: Option<[bool; 2]>,
    ) {
        instances.stream(&Vec::from_iter(placed.iter().map(|own| Instance::new(*own, pass))));
        let (mut triangles, mut pieces) = (Vec::new(), pieces.peekable());
        while let Some(piece) = pieces.next() {
            match windings {
                Some(windings) => self.culler.pass(piece, windings, &mut triangles),
                None => triangles.extend_from_slice(piece),
            }
            // Several instances are one call, or their triangles would come in another order.
            let is_full = placed.len() == 1 && triangles.len() >= BATCH_TRIANGLES / 2;
            if is_full || pieces.peek().is_none() {
                vertices.draw_only(&triangles, &self.indices, placed.len());
                self.waiting += triangles.len() * placed.len();
                triangles.clear();
            }
            if self.waiting >= BATCH_TRIANGLES / 2 {
                self.gl.flush();
                self.waiting = 0;
            }
        }
    }
}
