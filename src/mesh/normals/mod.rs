//! Generates the normals that a model lacks.

mod fan;
mod flat;
mod rings;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

use super::Mesh;
use crate::problem::Result;
use fan::{Changes, Fan};

/// The number of positions in one parallel task.
const BATCH: usize = 1 << 14;

/// Which triangles share their normals along an edge.
#[derive(Clone, Copy)]
pub enum Smoothing<'a> {
    /// Triangles that meet at no more than this crease angle, in degrees.
    Crease(f64),
    /// Triangles in the same smoothing group, given for each triangle. Group 0 is flat.
    Groups(&'a [u32]),
}

impl Smoothing<'_> {
    /// The angle, in radians, up to which any edge is smooth. A small margin keeps a regular prism
    /// whose angle equals the limit from being half smooth.
    fn crease(self) -> f64 {
        let degrees = if let Self::Crease(degrees) = self { degrees } else { 0.0 };
        (degrees + 0.05).min(180.0).to_radians()
    }
}

impl Mesh {
    /// Fills in the normals that are zero, and splits vertices along hard edges. Returns whether
    /// any were zero. `on_progress` gets the positions done and their total, and may cancel.
    pub fn make_normals(
        &mut self,
        smoothing: Smoothing,
        on_progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<bool> {
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        if !self.normals.contains(&Vec3::ZERO) {
            return Ok(false);
        }
        let (welded, count) = self.welded();
        on_progress(0, count)?;
        let ring_normals = rings::normals(self, &welded, count, smoothing);
        for (normal, position) in self.normals.iter_mut().zip(&welded) {
            *normal =
                if *normal == Vec3::ZERO { ring_normals[*position as usize] } else { *normal };
        }
        drop(ring_normals);
        self.fill_normals_from_fans(&welded, count, smoothing, on_progress).map(|()| true)
    }

    /// Computes normals from triangle fans, at the positions where some vertex still lacks one.
    pub(super) fn fill_normals_from_fans(
        &mut self,
        welded: &[u32],
        count: usize,
        smoothing: Smoothing,
        on_progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut lacks_normal = vec![false; count];
        for (normal, position) in self.normals.iter().zip(welded) {
            lacks_normal[*position as usize] |= *normal == Vec3::ZERO;
        }
        let (starts, slots) =
            slots_by_position(self.triangles.as_flattened(), welded, &lacks_normal);
        let done = AtomicUsize::new(0);
        let batch = |first: usize| {
            on_progress(done.fetch_add(BATCH, Relaxed), count)?;
            let mut fan = Fan::new(self, welded, smoothing);
            let mut changes = Changes::default();
            let spans = starts[first..=count.min(first + BATCH)].windows(2);
            for ends in spans.filter(|ends| ends[0] < ends[1]) {
                fan.compute_normals(&slots[ends[0] as usize..ends[1] as usize], &mut changes);
            }
            Ok(changes)
        };
        let changes: Vec<_> =
            (0..count).into_par_iter().step_by(BATCH).map(batch).collect::<Result<_>>()?;
        for batch_changes in changes {
            self.apply(batch_changes);
        }
        Ok(())
    }

    fn apply(&mut self, Changes { normals, copies }: Changes) {
        for (vertex, normal) in normals {
            self.normals[vertex as usize] = normal;
        }
        let mut copy = 0;
        for (slot, normal) in copies {
            if let Some(normal) = normal {
                copy = self.copy_vertex(self.triangles.as_flattened()[slot as usize]);
                self.normals[copy as usize] = normal;
            }
            self.triangles.as_flattened_mut()[slot as usize] = copy;
        }
    }
}

/// Counting-sorts the index buffer slots at the wanted positions. Returns where each position's
/// slots start, and the slots.
fn slots_by_position(indices: &[u32], welded: &[u32], is_wanted: &[bool]) -> (Vec<u32>, Vec<u32>) {
    let position = |slot: u32| welded[indices[slot as usize] as usize] as usize;
    let wanted: Vec<_> = (0..indices.len() as u32)
        .into_par_iter()
        .filter(|slot| is_wanted[position(*slot)])
        .collect();
    let mut starts = vec![0u32; is_wanted.len() + 1];
    wanted.iter().for_each(|slot| starts[position(*slot)] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    let mut slots = vec![0; wanted.len()];
    for &slot in wanted.iter().rev() {
        starts[position(slot)] -= 1;
        slots[starts[position(slot)] as usize] = slot;
    }
    (starts, slots)
}
