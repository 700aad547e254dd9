//! Splits a mesh into patches: sets of triangles that are connected across edges.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3};

use super::Mesh;
use super::bvh::{Aabb, Bvh};
use super::edges::{HalfEdge, Joined, join_faces};

/// How far rounding may have moved a vertex, as a fraction of the mesh's largest coordinate. Text
/// formats often keep only six or seven digits.
const ROUNDING: f64 = 2e-6;

/// The patches of one mesh, with its vertices welded by exact position.
pub struct Patches {
    pub(super) all: Vec<Patch>,
    /// The mesh's triangles, patch by patch.
    triangles: Vec<u32>,
    /// The edges that only one triangle uses, directed as most of its patch is wound. Their ends
    /// index `boundary_points`, and their faces are patches.
    pub(super) boundary: Vec<HalfEdge>,
    pub(super) boundary_points: Vec<Vec3>,
    /// How many edges are left with an unpaired triangle though more than two meet there.
    pub(super) non_manifold_edges: usize,
    /// How far rounding may have moved a vertex.
    pub(super) tolerance: f64,
}

/// Connected triangles. The figures are as if all were wound like the majority.
pub(super) struct Patch {
    range: Range<u32>,
    pub bounds: Aabb,
    pub area: f64,
    /// The sum of the face normals, each scaled by its triangle's area.
    vector_area: DVec3,
    /// The signed volume of the cone from the corner `bounds.min` to the patch.
    volume: f64,
    /// The count and the area of the triangles that are wound against the majority.
    pub flipped: (usize, f64),
    /// False if the patch is non-orientable or has a non-manifold edge, so that it bounds no
    /// volume.
    pub can_close: bool,
    bvh: OnceLock<Box<Bvh>>,
}

impl Patch {
    fn new(mesh: &Mesh, triangles: &[u32], range: Range<u32>, flips: &[bool]) -> Self {
        let origin = mesh.exact_corners(mesh.triangles[triangles[0] as usize])[0];
        let mut bounds = Aabb::EMPTY;
        let mut vector_area = DVec3::ZERO;
        let mut area = 0.0;
        let mut volume = 0.0;
        let mut flipped = (0, 0.0);
        for &triangle in triangles {
            let [a, b, c] = mesh.exact_corners(mesh.triangles[triangle as usize]);
            let mut face = (b - a).cross(c - a);
            let face_area = face.length() / 2.0;
            if flips[triangle as usize] {
                face = -face;
                flipped = (flipped.0 + 1, flipped.1 + face_area);
            }
            bounds = bounds.union(Aabb::of_triangle([a, b, c]));
            area += face_area;
            vector_area += face;
            volume += face.dot(a - origin);
        }
        Self {
            range,
            bounds,
            area,
            vector_area: vector_area / 2.0,
            volume: (volume + vector_area.dot(origin - bounds.min)) / 6.0,
            flipped,
            can_close: true,
            bvh: OnceLock::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// The signed volume of the cone from a point to the patch.
    pub fn volume_from(&self, apex: DVec3) -> f64 {
        self.volume + self.vector_area.dot(self.bounds.min - apex) / 3.0
    }
}

impl Patches {
    pub fn of(mesh: &Mesh) -> Self {
        let (welded, count) = mesh.welded();
        let Joined { mut partition, boundary, mut non_manifold, one_sided, .. } =
            mesh.join_triangles(&welded, count);
        let (triangles, starts) = partition.sorted();
        let mut all = Vec::new();
        let mut patch_of_set = Vec::with_capacity(partition.count);
        for ends in starts.windows(2) {
            let members = &triangles[ends[0] as usize..ends[1] as usize];
            patch_of_set.push(all.len() as u32);
            if half_edges(mesh.triangles[members[0] as usize], 0, &welded).is_none() {
                continue;
            }
            let flips = &mut partition.flips;
            if 2 * members.iter().filter(|at| flips[**at as usize]).count() > members.len() {
                members.iter().for_each(|at| flips[*at as usize] ^= true);
            }
            all.push(Patch::new(mesh, members, ends[0]..ends[1], flips));
        }
        let patch_of = |triangle: u32| patch_of_set[partition.set_of[triangle as usize] as usize];
        for triangle in non_manifold.iter().map(|edge| edge.face).chain(one_sided) {
            all[patch_of(triangle) as usize].can_close = false;
        }
        non_manifold.dedup_by_key(|edge| (edge.from, edge.to));

        let mut ends: Vec<_> = boundary.iter().flat_map(|edge| [edge.from, edge.to]).collect();
        let boundary_points = mesh.renumbered_points(&mut ends, &welded, count);
        let directed = |(edge, ends): (&HalfEdge, &[u32])| {
            let first = usize::from(partition.flips[edge.face as usize]);
            HalfEdge { from: ends[first], to: ends[1 - first], face: patch_of(edge.face) }
        };
        let max_coordinate = |patch: &Patch| patch.bounds.max.max(-patch.bounds.min).max_element();
        Self {
            boundary: boundary.iter().zip(ends.chunks(2)).map(directed).collect(),
            boundary_points,
            non_manifold_edges: non_manifold.len(),
            tolerance: ROUNDING * all.iter().map(max_coordinate).fold(0.0, f64::max),
            all,
            triangles,
        }
    }

    /// The indices of a patch's triangles.
    pub(super) fn triangles_of(&self, patch: &Patch) -> &[u32] {
        &self.triangles[patch.range.start as usize..patch.range.end as usize]
    }

    /// The BVH of a patch's triangles, which is built on first use.
    pub(super) fn bvh_of<'a>(&self, patch: &'a Patch, mesh: &Mesh) -> &'a Bvh {
        let bounds = |at: u32| Aabb::of_triangle(mesh.exact_corners(mesh.triangles[at as usize]));
        patch.bvh.get_or_init(|| Box::new(Bvh::new(self.triangles_of(patch), patch.bounds, bounds)))
    }
}

/// A triangle's half-edges between welded vertices, or `None` if two of its corners coincide.
#[inline]
fn half_edges([a, b, c]: [u32; 3], face: u32, welded: &[u32]) -> Option<[HalfEdge; 3]> {
    let [a, b, c] = [welded[a as usize], welded[b as usize], welded[c as usize]];
    let edge = |from, to| HalfEdge { from, to, face };
    (a != b && b != c && c != a).then(|| [edge(a, b), edge(b, c), edge(c, a)])
}

impl Mesh {
    fn join_triangles(&self, welded: &[u32], count: usize) -> Joined {
        let numbered = self.triangles.iter().zip(0..);
        let edges = numbered.filter_map(|(triangle, face)| half_edges(*triangle, face, welded));
        join_faces(edges, count, self.triangles.len())
    }

    /// Renumbers some welded vertices from 0, and returns their positions.
    fn renumbered_points(&self, indices: &mut [u32], welded: &[u32], count: usize) -> Vec<Vec3> {
        if indices.is_empty() {
            return Vec::new();
        }
        let mut points = vec![Vec3::ZERO; count];
        for (position, number) in self.positions.iter().zip(welded) {
            points[*number as usize] = *position;
        }
        match super::renumber(indices, count) {
            Some(used) => used.iter().map(|number| points[*number as usize]).collect(),
            None => points,
        }
    }

    /// Whether each edge is used once in each direction, with vertices welded by exact position.
    pub fn is_closed(&self) -> bool {
        let (welded, count) = self.welded();
        let joined = self.join_triangles(&welded, count);
        // Only a triangle with an edge can have been joined to another.
        joined.partition.count < self.triangles.len()
            && joined.boundary.is_empty()
            && joined.one_sided.is_empty()
            && !joined.has_junctions
            && !joined.partition.flips.contains(&true)
    }
}
