//! MikkTSpace tangents for models, which is the tangent space that normal maps are baked in.

use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::Mesh;
use crate::problem::Result;

/// The number of distinct positions in a [`Chunk`].
const CHUNK_POSITIONS: usize = 4096;
/// The most triangles at one position. MikkTSpace recurses round a position, and its time grows with
/// the square of their number.
const MAX_VALENCE: u32 = 1000;

/// All the triangles at a range of positions. A corner's tangent depends only on the triangles at
/// its position, so chunks can be computed in parallel, and a job can stop between them.
struct Chunk<'a> {
    mesh: &'a Mesh,
    uvs: &'a [Vec2],
    triangles: &'a [u32],
    /// The tangents at the corners of `triangles`, or zero where there is none.
    tangents: Vec<[Vec4; 3]>,
}

impl Chunk<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.triangles[self.triangles[face] as usize][corner] as usize
    }
}

impl Geometry for Chunk<'_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        (self.mesh.normals[self.vertex(face, corner)] + 0.0).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        (self.uvs[self.vertex(face, corner)] + 0.0).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
        let normal = self.mesh.normals[self.vertex(face, corner)];
        // Degenerate UVs, or squares beyond the range of `f32`, give no usable direction.
        if tangent.truncate().is_normalized() && tangent.truncate().dot(normal).abs() < 1e-3 {
            self.tangents[face][corner] = tangent;
        }
    }
}

impl Mesh {
    /// Gives MikkTSpace tangents to the vertices whose given tangent is missing or zero, and splits
    /// those whose corners disagree. Where MikkTSpace has no answer, a vertex gets the mean over its
    /// triangles. The mesh must have normals.
    pub fn complete_tangents(
        &mut self,
        uses_second_uvs: bool,
        report_progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<()> {
        self.awaits_tangents = false;
        self.given_tangents.resize(self.positions.len(), Vec4::ZERO);
        if !self.given_tangents.contains(&Vec4::ZERO) {
            return Ok(());
        }
        if !self.uv_set(uses_second_uvs).is_empty() {
            let corner_tangents =
                self.corner_tangents(self.uv_set(uses_second_uvs), report_progress)?;
            self.assign_tangents(&corner_tangents);
        }
        if self.given_tangents.contains(&Vec4::ZERO) {
            let uvs = self.uv_set(uses_second_uvs);
            let means = self.mean_tangents(|vertex| uvs.get(vertex).copied().unwrap_or_default());
            for (tangent, mean) in self.given_tangents.iter_mut().zip(means) {
                if *tangent == Vec4::ZERO {
                    *tangent = mean;
                }
            }
        }
        Ok(())
    }

    fn uv_set(&self, is_second: bool) -> &[Vec2] {
        if is_second { &self.second_uvs } else { &self.uvs }
    }

    /// The tangent at each corner of each triangle. It is zero where the vertex has a given tangent,
    /// or MikkTSpace finds none.
    fn corner_tangents(
        &self,
        uvs: &[Vec2],
        report_progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<Vec<[Vec4; 3]>> {
        let (welded, position_count) = self.welded();
        let mut valences = vec![0; position_count];
        let mut lacks_tangent = vec![false; position_count];
        for &vertex in self.triangles.as_flattened() {
            let position = welded[vertex as usize] as usize;
            valences[position] += 1;
            lacks_tangent[position] |= self.given_tangents[vertex as usize] == Vec4::ZERO;
        }
        let chunk_of = |vertex: u32| welded[vertex as usize] as usize / CHUNK_POSITIONS;
        let mut chunks = vec![Vec::new(); position_count.div_ceil(CHUNK_POSITIONS)];
        for (index, triangle) in (0..).zip(&self.triangles) {
            let positions @ [a, b, c] = triangle.map(|vertex| welded[vertex as usize] as usize);
            let is_degenerate = a == b || b == c || c == a;
            let is_needed = positions.iter().any(|at| lacks_tangent[*at]);
            if !is_needed || is_degenerate || positions.iter().any(|at| valences[*at] > MAX_VALENCE)
            {
                continue;
            }
            for chunk in triangle.map(chunk_of) {
                if chunks[chunk].last() != Some(&index) {
                    chunks[chunk].push(index);
                }
            }
        }

        let done = AtomicUsize::new(0);
        let compute = |triangles: &Vec<u32>| {
            report_progress(done.fetch_add(1, Relaxed), chunks.len())?;
            let tangents = vec![[Vec4::ZERO; 3]; triangles.len()];
            let mut chunk = Chunk { mesh: self, uvs, triangles, tangents };
            // A failure leaves zeros, which get the mean.
            _ = generate_tangents(&mut chunk);
            Ok(chunk.tangents)
        };
        let computed = chunks.par_iter().map(compute).collect::<Result<Vec<_>>>()?;

        let mut corner_tangents = vec![[Vec4::ZERO; 3]; self.triangles.len()];
        for (chunk, (triangles, tangents)) in chunks.iter().zip(computed).enumerate() {
            for (triangle, tangents) in triangles.iter().map(|at| *at as usize).zip(tangents) {
                for (corner, vertex) in self.triangles[triangle].into_iter().enumerate() {
                    if chunk_of(vertex) == chunk
                        && self.given_tangents[vertex as usize] == Vec4::ZERO
                    {
                        corner_tangents[triangle][corner] = tangents[corner];
                    }
                }
            }
        }
        Ok(corner_tangents)
    }

    /// Moves the corners' tangents to their vertices. A vertex is copied for each further tangent.
    fn assign_tangents(&mut self, corner_tangents: &[[Vec4; 3]]) {
        let mut copies = HashMap::new();
        for (slot, tangent) in corner_tangents.as_flattened().iter().copied().enumerate() {
            let vertex = self.triangles.as_flattened()[slot];
            let assigned = &mut self.given_tangents[vertex as usize];
            if *assigned == Vec4::ZERO {
                *assigned = tangent;
            } else if tangent != Vec4::ZERO && tangent != *assigned {
                let key = (vertex, tangent.to_array().map(f32::to_bits));
                let copy = *copies.entry(key).or_insert_with(|| self.copy_vertex(vertex));
                self.given_tangents[copy as usize] = tangent;
                self.triangles.as_flattened_mut()[slot] = copy;
            }
        }
    }
}
