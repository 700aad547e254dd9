//! Triangles, lines and points on the CPU.

mod assembly;
mod boolean;
mod bounds;
mod bvh;
mod cluster;
mod disjoint_sets;
mod edges;
mod frustum;
mod hidden_triangles;
mod measure;
mod mikktspace;
mod nearest;
mod normals;
mod patches;
mod polygon;
mod ray;
mod simplify;
mod small_triangles;
#[cfg(test)]
mod soundness;
mod tangents;
#[cfg(test)]
mod tests;
mod weld;
mod winding;

use std::borrow::Cow;
use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

pub use assembly::{Assembly, Instance, Shell, Solidity};
pub use boolean::{Body, Boolean, Combined, MAX_COMBINED_TRIANGLES, Refusal};
pub use bounds::{BoundingBox, BoundingSphere, normal_matrix};
pub use cluster::{Clusters, CullView};
pub use edges::{HalfEdge, join_faces};
pub use frustum::Frustum;
pub use hidden_triangles::HiddenTriangleCuller;
pub use measure::Size;
pub use normals::Smoothing;
pub use patches::Patches;
pub use polygon::Triangulator;
pub use ray::{MeshBvh, Ray, Raycaster};
pub use small_triangles::SmallTriangleCuller;
pub use weld::{Welder, numbered, renumber};
pub use winding::Portion;

/// The kind of primitive that a mesh is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

impl Topology {
    pub const ALL: [Self; 3] = [Self::Triangles, Self::Lines, Self::Points];

    /// The number of vertices in one primitive.
    pub fn corners(self) -> usize {
        3 - self as usize
    }
}

/// An indexed mesh of one topology. Triangles wind counter-clockwise, seen from outside.
///
/// An attribute is empty, or has a value for each vertex. Triangles always have normals.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// The vertex normals, of unit length.
    pub normals: Vec<Vec3>,
    /// The first set of texture coordinates. `v` runs upward.
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    pub colors: Vec<Vec3>,
    pub alphas: Vec<f32>,
    /// The tangents that came with a model. If empty, tangents are computed when needed.
    pub given_tangents: Vec<Vec4>,
    /// Whether the mesh is a model's, has UVs, and has yet to get [`Self::complete_tangents`]. That
    /// is slow, so it waits until something reads the tangents.
    pub awaits_tangents: bool,
    /// For a mesh that a skin or morph targets deform, each vertex's index in their data.
    pub sources: Vec<u32>,
    pub triangles: Vec<[u32; 3]>,
    pub lines: Vec<[u32; 2]>,
    pub points: Vec<u32>,
    /// Ranges of primitives that can each take a material. Together they cover the mesh.
    pub parts: Vec<Range<usize>>,
    /// The vertices at sharp tips, where the true surface has no normal.
    pub tips: Vec<Range<usize>>,
    /// Whether each triangle is lit by its face normal, though it shares vertices with others.
    /// `normals` are then used only where there is no face, as on the lines of a wireframe.
    pub is_flat_shaded: bool,
    /// Whether the surface is non-orientable, like a Möbius strip, so that it has no back to cull.
    pub is_one_sided: bool,
}

macro_rules! each_attribute {
    ($mesh:ident, $change:ident, $argument:ident) => {
        $change(&mut $mesh.positions, $argument);
        $change(&mut $mesh.normals, $argument);
        $change(&mut $mesh.uvs, $argument);
        $change(&mut $mesh.second_uvs, $argument);
        $change(&mut $mesh.colors, $argument);
        $change(&mut $mesh.alphas, $argument);
        $change(&mut $mesh.given_tangents, $argument);
        $change(&mut $mesh.sources, $argument);
    };
}

impl Mesh {
    pub fn with_capacity(vertices: usize, triangles: usize) -> Self {
        Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            uvs: Vec::with_capacity(vertices),
            triangles: Vec::with_capacity(triangles),
            ..Self::default()
        }
    }

    pub fn add_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) -> u32 {
        // Adding zero turns -0 into 0, so that copies of a vertex are equal bit for bit.
        self.positions.push(position + 0.0);
        self.normals.push(normal + 0.0);
        self.uvs.push(uv);
        self.positions.len() as u32 - 1
    }

    /// Appends a copy of a vertex, and returns the copy's index.
    pub fn copy_vertex(&mut self, index: u32) -> u32 {
        fn copy<T: Copy>(values: &mut Vec<T>, index: u32) {
            values.extend(values.get(index as usize).copied());
        }
        each_attribute!(self, copy, index);
        self.positions.len() as u32 - 1
    }

    /// Keeps only the `chosen` vertices, in that order. The caller must update the indices.
    pub fn select_vertices(&mut self, chosen: &[u32]) {
        fn select<T: Copy>(values: &mut Vec<T>, chosen: &[u32]) {
            if !values.is_empty() {
                *values = chosen.iter().map(|index| values[*index as usize]).collect();
            }
        }
        each_attribute!(self, select, chosen);
    }

    /// A mesh of the `chosen` vertices, without primitives. `tangents` may be empty.
    fn of_vertices(&self, chosen: &[u32], tangents: &[Vec4]) -> Self {
        fn taken<T: Copy>(values: &[T], chosen: &[u32]) -> Vec<T> {
            chosen.iter().filter_map(|index| values.get(*index as usize).copied()).collect()
        }
        let is_tip = |at: &usize| self.tips.iter().any(|tip| tip.contains(&(chosen[*at] as usize)));
        Self {
            positions: taken(&self.positions, chosen),
            normals: taken(&self.normals, chosen),
            uvs: taken(&self.uvs, chosen),
            second_uvs: taken(&self.second_uvs, chosen),
            colors: taken(&self.colors, chosen),
            alphas: taken(&self.alphas, chosen),
            given_tangents: taken(tangents, chosen),
            sources: taken(&self.sources, chosen),
            tips: (0..chosen.len()).filter(is_tip).map(|at| at..at + 1).collect(),
            is_flat_shaded: self.is_flat_shaded,
            is_one_sided: self.is_one_sided,
            awaits_tangents: self.awaits_tangents,
            ..Self::default()
        }
    }

    /// A mesh of the primitives `elements`, which share no vertices in it. `tangents` may be empty.
    pub fn excerpt(&self, elements: &[usize], tangents: &[Vec4]) -> Self {
        let chosen = self.indices(&Vec::from_iter(elements.iter().map(|at| *at..at + 1)));
        let mut mesh = self.of_vertices(&chosen, tangents);
        mesh.parts.push(0..elements.len());
        mesh.set_indices(self.topology(), Vec::from_iter(0..chosen.len() as u32));
        mesh
    }

    /// The number of triangles, lines or points.
    pub fn element_count(&self) -> usize {
        self.triangles.len() + self.lines.len() + self.points.len()
    }

    pub fn topology(&self) -> Topology {
        match (self.lines.is_empty(), self.points.is_empty()) {
            (false, _) => Topology::Lines,
            (_, false) => Topology::Points,
            _ => Topology::Triangles,
        }
    }

    /// The vertex indices of the primitives in `runs`, concatenated.
    pub fn indices(&self, runs: &[Range<usize>]) -> Cow<'_, [u32]> {
        let of = |run: &Range<usize>| match self.topology() {
            Topology::Triangles => self.triangles[run.clone()].as_flattened(),
            Topology::Lines => self.lines[run.clone()].as_flattened(),
            Topology::Points => &self.points[run.clone()],
        };
        match runs {
            [run] => of(run).into(),
            _ => runs.iter().flat_map(of).copied().collect(),
        }
    }

    /// Sets the primitives of one topology. `indices` must make whole triangles or lines.
    pub fn set_indices(&mut self, topology: Topology, indices: Vec<u32>) {
        let indices = indices.into_boxed_slice();
        match topology {
            Topology::Triangles => self.triangles = bytemuck::cast_slice_box(indices).into(),
            Topology::Lines => self.lines = bytemuck::cast_slice_box(indices).into(),
            Topology::Points => self.points = indices.into(),
        }
    }

    /// A vertex's texture coordinates, or zero if the mesh has none.
    pub fn uv(&self, vertex: usize) -> Vec2 {
        self.uvs.get(vertex).copied().unwrap_or_default()
    }

    /// A transformed copy of the mesh. A mirroring transform also reverses the winding, so that the
    /// triangles still face outward.
    pub fn transformed(&self, matrix: DAffine3) -> Self {
        let mut mesh = self.clone();
        let for_normals = normal_matrix(matrix.matrix3);
        let mirrors = matrix.matrix3.determinant() < 0.0;
        for position in &mut mesh.positions {
            *position = matrix.transform_point3(position.as_dvec3()).as_vec3() + 0.0;
        }
        for normal in &mut mesh.normals {
            *normal =
                (for_normals * normal.as_dvec3()).normalize_or(normal.as_dvec3()).as_vec3() + 0.0;
        }
        for tangent in &mut mesh.given_tangents {
            let along =
                matrix.transform_vector3(tangent.truncate().as_dvec3()).normalize_or(DVec3::X);
            *tangent = along.as_vec3().extend(if mirrors { -tangent.w } else { tangent.w });
        }
        if mirrors {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        mesh
    }

    /// Makes a part of the triangles added since the last one.
    pub fn end_part(&mut self) {
        let start = self.parts.last().map_or(0, |part| part.end);
        self.parts.push(start..self.triangles.len());
    }

    /// The triangles of `runs`, sorted back to front along the view direction `away`.
    pub fn sorted_back_to_front(&self, runs: &[Range<usize>], away: Vec3) -> Vec<[u32; 3]> {
        let depth = |triangle| away.dot(self.corners(triangle).into_iter().sum());
        let triangles = runs.iter().flat_map(|run| &self.triangles[run.clone()]);
        let mut ranked: Vec<_> = triangles.map(|&triangle| (depth(triangle), triangle)).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, triangle)| triangle).collect()
    }

    #[inline]
    pub fn corners(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    #[inline]
    pub fn exact_corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        let [a, b, c] = self.corners(triangle);
        [a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]
    }

    /// Colours the vertices by their height.
    pub fn paint_gradient(&mut self, bottom: Vec3, top: Vec3) {
        let heights = || self.positions.iter().map(|position| position.y);
        let low = heights().fold(f32::INFINITY, f32::min);
        let span = (heights().fold(low, f32::max) - low).max(f32::MIN_POSITIVE);
        self.colors = heights().map(|y| bottom.lerp(top, (y - low) / span)).collect();
    }
}
