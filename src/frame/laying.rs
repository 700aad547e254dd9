//! Draws only the first triangles of each mesh, to show how it is laid. Measures and exports keep them all.

use std::ops::Range;
use std::sync::Arc;

use super::{Frame, InstanceBatch, MeshAsset};

/// The edges of more triangles than this would only blacken the picture.
const MAX_OUTLINED_TRIANGLES: u64 = 50_000;

fn clipped(runs: &[Range<usize>], count: usize) -> impl Iterator<Item = Range<usize>> {
    runs.iter().map(move |run| run.start.min(count)..run.end.min(count))
}

impl MeshAsset {
    /// A copy with the first `count` triangles. The last such copy is kept, so that it is uploaded once.
    fn first_triangles(&self, count: usize) -> Arc<Self> {
        let mut last = self.laid.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        last.take_if(|known| known.mesh.triangles.len() != count);
        let copy = || {
            let mut mesh = self.mesh.clone();
            mesh.given_tangents = self.known_tangents().unwrap_or_default().into();
            mesh.triangles.truncate(count);
            mesh.parts = clipped(&mesh.parts, count).collect();
            Arc::new(Self::new(self.bounding_box, mesh))
        };
        last.get_or_insert_with(copy).clone()
    }

    /// Whether `drawn` is this mesh, or the copy with its first triangles.
    pub(super) fn is_drawn_as(&self, drawn: &Self) -> bool {
        let laid = self.laid.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        std::ptr::eq(self, drawn) || laid.as_deref().is_some_and(|laid| std::ptr::eq(laid, drawn))
    }
}

impl InstanceBatch {
    fn laid(&self, count: usize, shows_backs: bool) -> Option<Self> {
        let mut batch = self.clone();
        if count < self.mesh_asset.mesh.triangles.len() {
            for (material, runs) in &mut batch.draws {
                material.double_sided |= shows_backs;
                *runs = clipped(runs, count).filter(|run| !run.is_empty()).collect();
            }
            batch.draws.retain(|(_, runs)| !runs.is_empty());
            batch.mesh_asset = (count > 0).then(|| self.mesh_asset.first_triangles(count))?;
        }
        Some(batch)
    }
}

impl Frame {
    /// The frame with as many triangles of each mesh as its scene asks for. While a row of the mesh table is
    /// marked, it shows all their edges, and the backs of an unfinished mesh.
    pub fn laid(&self) -> Self {
        let (count, is_studied) =
            (self.render_scene.debug_settings.triangles, self.gizmos.marked.is_some());
        if count.is_none() && !is_studied {
            return self.clone();
        }
        let batches = self.render_scene.batches.iter();
        let batches =
            batches.filter_map(|batch| batch.laid(count.unwrap_or(usize::MAX), is_studied));
        let mut render_scene = self.render_scene.with_batches(batches.collect());
        render_scene.debug_settings.edges |=
            is_studied && render_scene.triangles <= MAX_OUTLINED_TRIANGLES;
        Self { render_scene: Arc::new(render_scene), ..self.clone() }
    }
}
