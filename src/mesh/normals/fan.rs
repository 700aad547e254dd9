//! Computes the normals at one position from the fan of triangles there, whatever its topology.

use glam::{DVec3, Vec3};

use super::Smoothing;
use crate::mesh::Mesh;
use crate::mesh::weld::bits;

/// A triangle's corner at the current position.
struct Corner {
    /// The corner's offset in the mesh's index buffer.
    slot: u32,
    vertex: u32,
    /// The triangle's face normal, or zero if it has no area.
    face: DVec3,
    /// The face normal's weight: area × angle, so that a narrow bevel does not bend the wide face
    /// beside it.
    weight: f64,
    /// The union-find parent, which leads to the corner that represents this one's smooth patch.
    parent: usize,
    patch_sum: DVec3,
    normal: Vec3,
}

/// The new normals and vertex splits for a batch of positions.
#[derive(Default)]
pub struct Changes {
    pub normals: Vec<(u32, Vec3)>,
    /// The index buffer slots that need a copy of their vertex, with the copy's normal. A slot
    /// without a normal shares the previous copy.
    pub copies: Vec<(u32, Option<Vec3>)>,
}

/// The triangle corners around one position. The buffers are reused for the next position.
pub struct Fan<'a> {
    mesh: &'a Mesh,
    welded: &'a [u32],
    smoothing: Smoothing<'a>,
    min_cosine: f64,
    corners: Vec<Corner>,
    /// For each edge: its far end, whether it is outgoing, and its corner.
    edges: Vec<(u32, bool, usize)>,
}

impl<'a> Fan<'a> {
    pub fn new(mesh: &'a Mesh, welded: &'a [u32], smoothing: Smoothing<'a>) -> Self {
        // The margin is for rounding.
        let min_cosine = smoothing.crease().cos() - 1e-12;
        Self { mesh, welded, smoothing, min_cosine, corners: Vec::new(), edges: Vec::new() }
    }

    /// Adds the normals at one position to `changes`. `slots` are the offsets in the index buffer
    /// that refer to that position.
    pub fn compute_normals(&mut self, slots: &[u32], changes: &mut Changes) {
        self.gather(slots);
        self.join_patches();
        self.assign_normals(changes);
    }

    fn gather(&mut self, slots: &[u32]) {
        self.corners.clear();
        self.edges.clear();
        for (corner, &slot) in slots.iter().enumerate() {
            let triangle = self.mesh.triangles[slot as usize / 3];
            let after = |steps: u32| triangle[((slot + steps) % 3) as usize];
            let rotated @ [vertex, next, last] = [after(0), after(1), after(2)];
            let [a, b, c] = self.mesh.exact_corners(rotated);
            let cross = (b - a).cross(c - a);
            let area = cross.length();
            let face = cross.normalize_or_zero();
            let weight = area * area.atan2((b - a).dot(c - a));
            self.corners.push(Corner {
                slot,
                vertex,
                face,
                weight,
                parent: corner,
                patch_sum: DVec3::ZERO,
                normal: Vec3::ZERO,
            });
            if area > 0.0 {
                let end = |index: u32| self.welded[index as usize];
                self.edges.extend([(end(next), true, corner), (end(last), false, corner)]);
            }
        }
    }

    fn patch_of(&mut self, mut corner: usize) -> usize {
        while self.corners[corner].parent != corner {
            self.corners[corner].parent = self.corners[self.corners[corner].parent].parent;
            corner = self.corners[corner].parent;
        }
        corner
    }

    fn join_patches(&mut self) {
        self.edges.sort_unstable();
        for at in 1..self.edges.len() {
            let [(end, is_outgoing, one), (other_end, other_is_outgoing, other)] =
                [self.edges[at - 1], self.edges[at]];
            if end == other_end
                && is_outgoing != other_is_outgoing
                && self.is_smooth(&self.corners[one], &self.corners[other])
            {
                let [one, other] = [one, other].map(|corner| self.patch_of(corner));
                self.corners[one].parent = other;
            }
        }
        for at in 0..self.corners.len() {
            let patch = self.patch_of(at);
            let weighted = self.corners[at].face * self.corners[at].weight;
            self.corners[patch].patch_sum += weighted;
        }
        let any_face =
            self.corners.iter().map(|corner| corner.face).find(|face| *face != DVec3::ZERO);
        for at in 0..self.corners.len() {
            let patch = self.patch_of(at);
            let face = self.corners[at].face;
            let mean = self.corners[patch].patch_sum.normalize_or(face);
            // At a cone's tip every edge is smooth, and yet the mean suits none of the faces.
            let deviates =
                matches!(self.smoothing, Smoothing::Crease(_)) && mean.dot(face) < self.min_cosine;
            let normal = if deviates { face } else { mean };
            self.corners[at].normal =
                if face == DVec3::ZERO { any_face.unwrap_or(DVec3::Y) } else { normal }.as_vec3()
                    + 0.0;
        }
    }

    fn is_smooth(&self, one: &Corner, other: &Corner) -> bool {
        one.face.dot(other.face) >= self.min_cosine
            || matches!(self.smoothing, Smoothing::Groups(groups) if {
                let [one, other] = [one, other].map(|corner| groups[corner.slot as usize / 3]);
                one != 0 && one == other
            })
    }

    /// Gives each vertex its first normal, and splits off a copy for each further one.
    fn assign_normals(&mut self, changes: &mut Changes) {
        self.corners.retain(|corner| self.mesh.normals[corner.vertex as usize] == Vec3::ZERO);
        self.corners.sort_unstable_by_key(|corner| (corner.vertex, bits(corner.normal)));
        for of_vertex in self.corners.chunk_by(|a, b| a.vertex == b.vertex) {
            changes.normals.push((of_vertex[0].vertex, of_vertex[0].normal));
            for alike in of_vertex.chunk_by(|a, b| a.normal == b.normal).skip(1) {
                let copies = alike
                    .iter()
                    .enumerate()
                    .map(|(at, corner)| (corner.slot, (at == 0).then_some(corner.normal)));
                changes.copies.extend(copies);
            }
        }
    }
}
