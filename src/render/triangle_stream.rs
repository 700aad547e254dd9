//! Feeds a software renderer in chunks, without the triangles that cannot show. The renderer reads
//! vertices on our thread and fills pixels on its own, so it fills in one chunk while it reads the
//! next. A GPU is quicker with whole meshes.

use std::collections::VecDeque;

use glam::{DAffine3, DMat4, Vec2};

use super::culling::is_culled;
use super::draw_list::{DrawBatch, DrawCall};
use super::viewpoint::Viewpoint;
use crate::frame::MeshAsset;
use crate::gl::{CullFace, DepthFunc, Fence, FrontFace, Gl, PolygonMode};
use crate::mesh::{CullView, HiddenTriangleCuller, SmallTriangleCuller};
use crate::problem::Result;
use crate::progress::Progress;
use crate::scene::material::AlphaMode;

/// The fewest triangles worth streaming: fewer are drawn sooner than they are culled.
const MIN_TRIANGLES: usize = 2000;
/// The fewest triangles worth small-triangle culling, which takes a draw call for each instance.
const MIN_TRIANGLES_TO_CULL_SMALL: usize = 400;
/// The triangles per pixel above which small ones are culled, hidden ones included. With fewer, most
/// of those in view cover some pixel.
const SMALL_DENSITY: f64 = 1.0;
/// The triangles per pixel above which it may pay to test them against a depth buffer.
const HIDDEN_DENSITY: f64 = 0.2;
/// The fewest instances of a crowd.
const MIN_CROWD: usize = 16;
/// The triangles in a chunk. Each chunk has its price too: with a quarter of this, a frame is up to
/// a half slower.
const CHUNK_TRIANGLES: usize = 1 << 15;
/// The most chunks that the driver may be behind. Each holds memory, and delays a cancel.
const MAX_QUEUED_CHUNKS: usize = 24;

/// Takes the `eye_from_object` matrices of some instances, and the triangles to draw for each.
pub type Submit<'a> = &'a mut dyn FnMut(&[DAffine3], &[[u32; 3]]);

/// Which culler a mesh's triangles pass through, with the windings that are drawn.
#[derive(Clone, Copy)]
enum Culler {
    None,
    Small([bool; 2]),
    Hidden([bool; 2]),
}

/// Culls triangles on the CPU, and hands the rest on in chunks.
pub struct TriangleStream {
    gl: Gl,
    small: SmallTriangleCuller,
    hidden: HiddenTriangleCuller,
    /// Triangles that the driver has not been told to start on.
    waiting: usize,
    /// The ends of the last chunks that the driver was told to start on, the oldest first.
    queued: VecDeque<Fence>,
}

impl TriangleStream {
    pub fn new(gl: &Gl) -> Self {
        let (small, hidden, queued) = Default::default();
        Self { gl: gl.clone(), small, hidden, waiting: 0, queued }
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
    ) -> Result<()> {
        let progress = viewpoint.progress;
        let state = call.state;
        let culls_back_faces = state.cull_face == Some(CullFace::Back);
        let count: usize = call.runs.iter().map(|run| run.len()).sum();
        // The culler projects all vertices, so it is no gain for a small part of a mesh.
        let may_cull_small_triangles = state.polygon_mode == PolygonMode::Fill
            && count >= MIN_TRIANGLES_TO_CULL_SMALL.max(mesh_asset.mesh.positions.len() / 4);
        let grid = may_cull_small_triangles.then(|| self.gl.grid_of_centres()).flatten();
        let crowd_grid = grid.filter(|size| is_crowd(call, count, matrices.len(), *size));
        if let Some(size) = crowd_grid {
            self.hidden.clear(size);
        }
        let culls_far_side = crowd_grid.is_none()
            && grid.is_some_and(|size| has_costly_far_side(call, count, size, viewpoint));
        let culls_hidden = crowd_grid.is_some() || culls_far_side;
        let min_density = if culls_hidden { HIDDEN_DENSITY } else { SMALL_DENSITY };
        for chunk in matrices.chunks((CHUNK_TRIANGLES / count.max(1)).max(1)) {
            let runs = match viewpoint.sight(mesh_asset, chunk, culls_back_faces) {
                CullView { eyes: None, frustum: None } => call.runs.to_vec(),
                sight => mesh_asset.clusters().in_sight(&call.runs, &sight),
            };
            let pieces = runs
                .into_iter()
                .flat_map(|run| mesh_asset.mesh.triangles[run].chunks(CHUNK_TRIANGLES));
            let Some(size) = grid.filter(|size| {
                chunk
                    .iter()
                    .all(|matrix| viewpoint.density(mesh_asset, matrix, *size) > min_density)
            }) else {
                self.send(chunk, pieces, Culler::None, progress, submit)?;
                continue;
            };
            let front_faces =
                [FrontFace::Ccw, FrontFace::Cw].map(|winding| state.front_face == winding);
            let windings = front_faces.map(|is_front| is_front || !culls_back_faces);
            for matrix in chunk {
                let clip_from_mesh = (viewpoint.clip_from_eye * DMat4::from(*matrix)).as_mat4();
                let cullers: &[Culler] = if culls_far_side {
                    self.hidden.clear(size);
                    &[Culler::Hidden(front_faces), Culler::Hidden(front_faces.map(|is| !is))]
                } else if culls_hidden {
                    &[Culler::Hidden(windings)]
                } else {
                    &[Culler::Small(windings)]
                };
                if culls_hidden {
                    self.hidden.project(&mesh_asset.mesh, clip_from_mesh);
                } else {
                    self.small.project(&mesh_asset.mesh, clip_from_mesh, size);
                }
                for &culler in cullers {
                    self.send(&[*matrix], pieces.clone(), culler, progress, submit)?;
                }
            }
        }
        Ok(())
    }

    /// Streams the triangles that pass through `culler` to the driver.
    fn send<'a>(
        &mut self,
        matrices: &[DAffine3],
        pieces: impl Iterator<Item = &'a [[u32; 3]]>,
        culler: Culler,
        progress: &Progress,
        submit: Submit,
    ) -> Result<()> {
        let mut triangles = Vec::new();
        let mut pieces = pieces.peekable();
        while let Some(piece) = pieces.next() {
            match culler {
                Culler::None => triangles.extend_from_slice(piece),
                Culler::Small(windings) => self.small.pass(piece, windings, &mut triangles),
                Culler::Hidden(windings) => self.hidden.pass(piece, windings, &mut triangles),
            }
            // Several instances are one call, or their triangles would come in another order.
            let is_full = matrices.len() == 1 && triangles.len() >= CHUNK_TRIANGLES / 2;
            if (is_full || pieces.peek().is_none()) && !triangles.is_empty() {
                progress.check()?;
                submit(matrices, &triangles);
                self.waiting += triangles.len() * matrices.len();
                triangles.clear();
            }
            if self.waiting >= CHUNK_TRIANGLES / 2 {
                self.flush()?;
            }
        }
        Ok(())
    }

    /// Lets the driver start on a chunk, and waits for it if it is far behind.
    fn flush(&mut self) -> Result<()> {
        self.waiting = 0;
        self.queued.push_back(Fence::flushed(&self.gl)?);
        if self.queued.len() > MAX_QUEUED_CHUNKS
            && let Some(oldest) = self.queued.pop_front()
        {
            oldest.wait();
        }
        Ok(())
    }
}

/// Whether what a call draws hides all that lies behind it.
fn occludes(DrawCall { state, material, .. }: &DrawCall) -> bool {
    state.depth_test
        && state.depth_mask
        && state.depth_func != DepthFunc::Greater
        && material.alpha == AlphaMode::Opaque
}

/// Whether a call's instances may hide enough of each other to pay for a depth buffer of `size`.
fn is_crowd(call: &DrawCall, triangles: usize, instances: usize, size: Vec2) -> bool {
    occludes(call)
        && instances >= MIN_CROWD
        && (triangles * instances) as f32 > size.element_product() / 2.0
}

/// Whether a two-sided mesh is quicker drawn with its front faces first, and then with only those
/// back faces that they leave uncovered. That is so when it is supersampled on a grid of `size`:
/// with one sample, small-triangle culling leaves little of either side.
fn has_costly_far_side(
    call: &DrawCall,
    triangles: usize,
    size: Vec2,
    viewpoint: &Viewpoint,
) -> bool {
    occludes(call)
        && call.state.cull_face.is_none()
        && size.x > viewpoint.tile.size.x as f32
        && triangles as f32 > size.element_product() / 8.0
}
