//! Feeds a software renderer in batches, without the triangles that cannot show. It reads vertices
//! on our thread and fills pixels on its own, so it fills in one batch while it reads the next.
//! A GPU is quicker with whole meshes.

use glam::DAffine3;

use super::Pass;
use super::painter::{Call, Instance};
use crate::frame::Group;
use crate::gl::{Buffer, Cull, Gl, VertexArray};
use crate::mesh::Sight;
use crate::problem::Result;

/// Fewer triangles are drawn sooner than they are sorted out.
const LEAST_TRIANGLES: usize = 2000;
/// Each batch has its price too: 8,000 is a half slower, and 128,000 a tenth.
const BATCH_TRIANGLES: usize = 1 << 15;

pub struct Batches {
    gl: Gl,
    indices: Buffer,
    instances: Vec<Instance>,
    /// How many of those go together.
    together: usize,
    /// For each such run. `None` while none are loaded.
    sights: Option<Vec<Sight>>,
    /// Triangles that the driver has not been told to start on.
    waiting: usize,
}

impl Batches {
    pub fn new(gl: &Gl) -> Result<Self> {
        let (indices, (instances, sights)) = (Buffer::new::<u32>(gl, &[])?, Default::default());
        Ok(Self { gl: gl.clone(), indices, instances, together: 1, sights, waiting: 0 })
    }

    pub fn suit(pass: &Pass, group: &Group, places: usize) -> bool {
        pass.may_cull(group) && group.solid.mesh.triangles.len() * places >= LEAST_TRIANGLES
    }

    /// There is an instance for each place.
    pub fn load(
        &mut self,
        group: &Group,
        instances: Vec<Instance>,
        placed: &[DAffine3],
        sight: impl Fn(&[DAffine3]) -> Sight,
    ) {
        self.together = BATCH_TRIANGLES.div_ceil(group.solid.mesh.triangles.len());
        (self.instances, self.sights) =
            (instances, Some(placed.chunks(self.together).map(sight).collect()));
    }

    pub fn clear(&mut self) {
        (self.instances, self.sights) = Default::default();
    }

    pub fn are_loaded(&self) -> bool {
        self.sights.is_some()
    }

    /// `vertices` reads its instances from `buffer`.
    pub fn draw(&mut self, call: &Call, vertices: &VertexArray, buffer: &Buffer) {
        let Self { gl, indices, waiting, .. } = self;
        let mut send = |batch: &mut Vec<[u32; 3]>, instances: usize| {
            vertices.draw_only(batch, indices, instances);
            *waiting += batch.len() * instances;
            batch.clear();
            if *waiting >= BATCH_TRIANGLES / 2 {
                gl.flush();
                *waiting = 0;
            }
        };
        let (mut batch, culls) = (Vec::new(), call.state.cull == Cull::BackFaces);
        for (instances, sight) in
            self.instances.chunks(self.together).zip(self.sights.iter().flatten())
        {
            buffer.stream(instances);
            let runs = match (sight.eyes.filter(|_| culls), sight.beam) {
                (None, None) => call.runs.to_vec(),
                (eyes, beam) => call.solid.clusters().in_sight(call.runs, &Sight { eyes, beam }),
            };
            let triangles = &call.solid.mesh.triangles;
            for piece in runs.into_iter().flat_map(|run| triangles[run].chunks(BATCH_TRIANGLES)) {
                batch.extend_from_slice(piece);
                if batch.len() >= BATCH_TRIANGLES {
                    send(&mut batch, instances.len());
                }
            }
            send(&mut batch, instances.len());
        }
    }
}
