//! Makes the normals that a model lacks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::Mesh;
use crate::problem::Result;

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

/// A triangle's corner at the position in hand.
struct Corner {
    /// Among the mesh's indices.
    slot: u32,
    vertex: u32,
    /// Of the triangle. Zero if it has no area.
    face: DVec3,
    /// Area × angle, so that a narrow bevel does not bend the wide face beside it.
    weight: f64,
    /// Leads to the corner that stands for its smooth patch.
    link: usize,
    patch_sum: DVec3,
    normal: Vec3,
}

/// What becomes of the vertices at some positions.
#[derive(Default)]
struct Changes {
    normals: Vec<(u32, Vec3)>,
    /// Slots that need a copy of their vertex. Those without a normal share the one before.
    copies: Vec<(u32, Option<Vec3>)>,
}

/// The corners round one position. Its lists are used again for the next.
struct Fan<'a> {
    mesh: &'a Mesh,
    welded: &'a [u32],
    smoothing: Smoothing<'a>,
    least_cosine: f64,
    corners: Vec<Corner>,
    /// The far end of each edge, whether it leads there, and its corner.
    edges: Vec<(u32, bool, usize)>,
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
        let (starts, slots) = slots_by_position(self.triangles.as_flattened(), &welded, count);
        let crease = if let Smoothing::Crease(degrees) = smoothing { degrees } else { 0.0 };
        // The slack keeps a regular prism whose angle is the limit from being half smooth.
        let least_cosine = (crease + 0.05).min(180.0).to_radians().cos() - 1e-12;
        let done = AtomicUsize::new(0);
        let batch = |first: usize| {
            goes_on(done.fetch_add(BATCH, Relaxed), count)?;
            let (corners, edges) = Default::default();
            let mut fan =
                Fan { mesh: self, welded: &welded, smoothing, least_cosine, corners, edges };
            let mut changes = Changes::default();
            for ends in starts[first..=count.min(first + BATCH)].windows(2) {
                fan.gather(&slots[ends[0] as usize..ends[1] as usize]);
                fan.join_patches();
                fan.share_out(&mut changes);
            }
            Ok(changes)
        };
        let changes: Vec<_> =
            (0..count).into_par_iter().step_by(BATCH).map(batch).collect::<Result<_>>()?;
        changes.into_iter().for_each(|changes| self.apply(changes));
        Ok(true)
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

/// A counting sort: where each position's slots start, and the slots.
fn slots_by_position(indices: &[u32], welded: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let position = |index: &u32| welded[*index as usize] as usize;
    let mut starts = vec![0u32; count + 1];
    indices.iter().for_each(|index| starts[position(index)] += 1);
    (1..=count).for_each(|at| starts[at] += starts[at - 1]);
    let mut slots = vec![0; indices.len()];
    for (slot, index) in indices.iter().enumerate().rev() {
        starts[position(index)] -= 1;
        slots[starts[position(index)] as usize] = slot as u32;
    }
    (starts, slots)
}

impl Fan<'_> {
    fn gather(&mut self, slots: &[u32]) {
        self.corners.clear();
        self.edges.clear();
        for (link, &slot) in slots.iter().enumerate() {
            let triangle = self.mesh.triangles[slot as usize / 3];
            let turned @ [vertex, next, last] =
                [0, 1, 2].map(|step| triangle[(slot as usize + step) % 3]);
            let [a, b, c] = self.mesh.corners(turned).map(Vec3::as_dvec3);
            let cross = (b - a).cross(c - a);
            let area = cross.length();
            let (face, weight) = (cross.normalize_or_zero(), area * area.atan2((b - a).dot(c - a)));
            self.corners.push(Corner {
                slot,
                vertex,
                face,
                weight,
                link,
                patch_sum: DVec3::ZERO,
                normal: Vec3::ZERO,
            });
            if area > 0.0 {
                let end = |index: u32| self.welded[index as usize];
                self.edges.extend([(end(next), true, link), (end(last), false, link)]);
            }
        }
    }

    fn patch_of(&mut self, mut corner: usize) -> usize {
        while self.corners[corner].link != corner {
            self.corners[corner].link = self.corners[self.corners[corner].link].link;
            corner = self.corners[corner].link;
        }
        corner
    }

    fn join_patches(&mut self) {
        self.edges.sort_unstable();
        for at in 1..self.edges.len() {
            let [(end, leads, one), (other_end, other_leads, other)] =
                [self.edges[at - 1], self.edges[at]];
            if end == other_end
                && leads != other_leads
                && self.is_smooth(&self.corners[one], &self.corners[other])
            {
                let [one, other] = [one, other].map(|corner| self.patch_of(corner));
                self.corners[one].link = other;
            }
        }
        for at in 0..self.corners.len() {
            let (patch, share) =
                (self.patch_of(at), self.corners[at].face * self.corners[at].weight);
            self.corners[patch].patch_sum += share;
        }
        let any_face = self.corners.iter().map(|own| own.face).find(|face| *face != DVec3::ZERO);
        for at in 0..self.corners.len() {
            let (patch, face) = (self.patch_of(at), self.corners[at].face);
            let mean = self.corners[patch].patch_sum.normalize_or(face);
            // At a cone's tip every edge is smooth, and yet the mean suits none of the faces.
            let strays = matches!(self.smoothing, Smoothing::Crease(_))
                && mean.dot(face) < self.least_cosine;
            let normal = if strays { face } else { mean };
            self.corners[at].normal =
                if face == DVec3::ZERO { any_face.unwrap_or(DVec3::Y) } else { normal }.as_vec3()
                    + 0.0;
        }
    }

    fn is_smooth(&self, one: &Corner, other: &Corner) -> bool {
        one.face.dot(other.face) >= self.least_cosine
            || matches!(self.smoothing, Smoothing::Groups(groups) if {
                let [one, other] = [one, other].map(|corner| groups[corner.slot as usize / 3]);
                one != 0 && one == other
            })
    }

    /// A vertex takes its first normal itself, and is copied for each further one.
    fn share_out(&mut self, changes: &mut Changes) {
        self.corners.retain(|own| self.mesh.normals[own.vertex as usize] == Vec3::ZERO);
        self.corners.sort_unstable_by_key(|own| (own.vertex, super::weld::bits(own.normal)));
        for of_vertex in self.corners.chunk_by(|a, b| a.vertex == b.vertex) {
            changes.normals.push((of_vertex[0].vertex, of_vertex[0].normal));
            for alike in of_vertex.chunk_by(|a, b| a.normal == b.normal).skip(1) {
                let copies = alike
                    .iter()
                    .enumerate()
                    .map(|(at, own)| (own.slot, (at == 0).then_some(own.normal)));
                changes.copies.extend(copies);
            }
        }
    }
}
