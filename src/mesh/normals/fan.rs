//! The normals at one position, whatever meets there.

use glam::{DVec3, Vec3};

use super::Smoothing;
use crate::mesh::Mesh;
use crate::mesh::weld::bits;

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
pub struct Changes {
    pub normals: Vec<(u32, Vec3)>,
    /// Slots that need a copy of their vertex. Those without a normal share the one before.
    pub copies: Vec<(u32, Option<Vec3>)>,
}

/// The corners round one position. Its lists are used again for the next.
pub struct Fan<'a> {
    mesh: &'a Mesh,
    welded: &'a [u32],
    smoothing: Smoothing<'a>,
    least_cosine: f64,
    corners: Vec<Corner>,
    /// The far end of each edge, whether it leads there, and its corner.
    edges: Vec<(u32, bool, usize)>,
}

impl<'a> Fan<'a> {
    pub fn new(mesh: &'a Mesh, welded: &'a [u32], smoothing: Smoothing<'a>) -> Self {
        let (corners, edges) = Default::default();
        // The margin is for rounding.
        let least_cosine = smoothing.crease().cos() - 1e-12;
        Self { mesh, welded, smoothing, least_cosine, corners, edges }
    }

    /// `slots` are those of one position, among the mesh's indices.
    pub fn settle(&mut self, slots: &[u32], changes: &mut Changes) {
        self.gather(slots);
        self.join_patches();
        self.share_out(changes);
    }

    fn gather(&mut self, slots: &[u32]) {
        self.corners.clear();
        self.edges.clear();
        for (link, &slot) in slots.iter().enumerate() {
            let triangle = self.mesh.triangles[slot as usize / 3];
            let after = |steps: u32| triangle[((slot + steps) % 3) as usize];
            let turned @ [vertex, next, last] = [after(0), after(1), after(2)];
            let [a, b, c] = self.mesh.exact_corners(turned);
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
        self.corners.sort_unstable_by_key(|own| (own.vertex, bits(own.normal)));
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
