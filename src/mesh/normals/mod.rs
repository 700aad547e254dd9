//! Makes the normals that a model lacks.

mod fan;
mod flat;
mod rings;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec3;
use rayon::prelude::*;

use super::Mesh;
use crate::problem::Result;
use fan::{Changes, Fan};

/// In positions.
const BATCH: usize = 1 << 14;

/// Which triangles share their normals along an edge.
#[derive(Clone, Copy)]
pub enum Smoothing<'a> {
    /// Those that meet at no more than this many degrees.
    Crease(f64),
    /// Those with the same number. 0 is flat.
    Groups(&'a [u32]),
}

impl Smoothing<'_> {
    /// In radians: up to this, any edge is smooth. The slack keeps a regular prism whose angle is
    /// the limit from being half smooth.
    fn crease(self) -> f64 {
        let degrees = if let Self::Crease(degrees) = self { degrees } else { 0.0 };
        (degrees + 0.05).min(180.0).to_radians()
    }
}

impl Mesh {
    /// Fills in the normals that are zero, and splits vertices along hard edges. Returns whether
    /// there were any. `goes_on` may stop it.
    pub fn make_normals(
        &mut self,
        smoothing: Smoothing,
        goes_on: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<bool> {
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        if !self.normals.contains(&Vec3::ZERO) {
            return Ok(false);
        }
        let (welded, count) = self.welded();
        goes_on(0, count)?;
        let plain = rings::normals(self, &welded, count, smoothing);
        for (normal, position) in self.normals.iter_mut().zip(&welded) {
            *normal = if *normal == Vec3::ZERO { plain[*position as usize] } else { *normal };
        }
        drop(plain);
        self.settle_fans(&welded, count, smoothing, goes_on).map(|()| true)
    }

    /// At the positions where some vertex still lacks its normal.
    pub(super) fn settle_fans(
        &mut self,
        welded: &[u32],
        count: usize,
        smoothing: Smoothing,
        goes_on: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut is_open = vec![false; count];
        for (normal, position) in self.normals.iter().zip(welded) {
            is_open[*position as usize] |= *normal == Vec3::ZERO;
        }
        let (starts, slots) = slots_by_position(self.triangles.as_flattened(), welded, &is_open);
        let done = AtomicUsize::new(0);
        let batch = |first: usize| {
            goes_on(done.fetch_add(BATCH, Relaxed), count)?;
            let (mut fan, mut changes) = (Fan::new(self, welded, smoothing), Changes::default());
            let spans = starts[first..=count.min(first + BATCH)].windows(2);
            for ends in spans.filter(|ends| ends[0] < ends[1]) {
                fan.settle(&slots[ends[0] as usize..ends[1] as usize], &mut changes);
            }
            Ok(changes)
        };
        let changes: Vec<_> =
            (0..count).into_par_iter().step_by(BATCH).map(batch).collect::<Result<_>>()?;
        changes.into_iter().for_each(|changes| self.apply(changes));
        Ok(())
    }

    fn apply(&mut self, Changes { normals, copies }: Changes) {
        normals.into_iter().for_each(|(vertex, normal)| self.normals[vertex as usize] = normal);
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

/// A counting sort of the slots at the wanted positions: where each position's start, and the slots.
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
