//! Mesh simplification, for the LOD that replaces a heavy mesh while the view moves.

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Mesh, renumber};
use crate::problem::Result;
use crate::progress::Progress;

/// Simplification aims to keep one triangle in this many.
const RATIO: usize = 4;
/// The most triangles that are simplified at once. A piece of this size fits the CPU cache, and is
/// done quickly enough not to delay a cancel.
const PIECE: usize = 1 << 17;
/// The weight of normals and colours: a change of 1 counts as a move by this fraction of the
/// piece's size.
const SHADING_WEIGHT: f32 = 0.004;
const UV_WEIGHT: f32 = 0.05;

/// The vertex attributes, other than position, that the simplifier tries to preserve.
struct Attributes {
    /// The attribute values, interleaved by vertex.
    values: Vec<f32>,
    weights: Vec<f32>,
}

impl Attributes {
    fn of(mesh: &Mesh) -> Self {
        let lists: [(&[f32], _, _); 3] = [
            (bytemuck::cast_slice(&mesh.normals), 3, SHADING_WEIGHT),
            (bytemuck::cast_slice(&mesh.colors), 3, SHADING_WEIGHT),
            (bytemuck::cast_slice(&mesh.uvs), 2, UV_WEIGHT),
        ];
        let given = lists.into_iter().filter(|(list, ..)| !list.is_empty());
        let of_vertex = |at: usize| {
            given.clone().flat_map(move |(list, width, _)| &list[at * width..][..width])
        };
        Self {
            values: (0..mesh.positions.len()).flat_map(of_vertex).copied().collect(),
            weights: given.clone().flat_map(|(_, width, weight)| vec![weight; width]).collect(),
        }
    }
}

impl Mesh {
    /// A simplified mesh with the same parts, and its approximate error. `tangents` may be empty.
    pub fn simplified(&self, tangents: &[Vec4], progress: &Progress) -> Result<(Self, f32)> {
        let snapped = Vec::from_iter(self.snapped_positions());
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&snapped), 12, 0)
            .expect("a position is 12 bytes");
        let attributes = Attributes::of(self);
        let unlocked = vec![false; self.positions.len()];
        let mut options =
            SimplifyOptions::Sparse | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        // Borders are locked so that pieces and parts still meet.
        options
            .set(SimplifyOptions::LockBorder, self.parts.len() > 1 || self.triangles.len() > PIECE);
        let mut indices = Vec::new();
        let mut parts = Vec::new();
        let mut max_error = 0f32;
        for part in &self.parts {
            let start = indices.len() / 3;
            let mut triangles = self.triangles[part.clone()].to_vec();
            for piece in self.pieces(&mut triangles) {
                progress.check()?;
                let mut error = 0.0;
                indices.extend(meshopt::simplify_with_attributes_and_locks(
                    piece.as_flattened(),
                    &positions,
                    &attributes.values,
                    &attributes.weights,
                    size_of_val(&attributes.weights[..]),
                    &unlocked,
                    3 * piece.len().div_ceil(RATIO),
                    f32::MAX.sqrt(),
                    options,
                    Some(&mut error),
                ));
                max_error = max_error.max(error);
            }
            parts.push(start..indices.len() / 3);
        }
        let count = self.positions.len();
        let used = renumber(&mut indices, count).unwrap_or_else(|| (0..count as u32).collect());
        let triangles = indices.as_chunks().0.into();
        Ok((Self { triangles, parts, ..self.of_vertices(&used, tangents) }, max_error))
    }

    /// The positions snapped to a fine grid, so that a seam whose sides differ by rounding is not a
    /// gap.
    pub(super) fn snapped_positions(&self) -> impl Iterator<Item = Vec3> {
        let extent =
            self.positions.iter().fold(Vec3::ZERO, |max, position| max.max(position.abs()));
        // Adding `large` rounds off everything below a unit in its last place.
        let large = 4.0 * extent.max_element();
        self.positions.iter().map(move |position| (position + large) - large)
    }

    /// Splits the triangles at the median of their longest axis, until each piece is small enough.
    fn pieces<'a>(&self, triangles: &'a mut [[u32; 3]]) -> Vec<&'a [[u32; 3]]> {
        if triangles.len() <= PIECE {
            return Vec::from_iter((!triangles.is_empty()).then_some(&*triangles));
        }
        let position = |triangle: &[u32; 3]| self.positions[triangle[0] as usize];
        let (low, high) = (triangles.iter().map(position))
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let axis = (high - low).max_position();
        let middle = triangles.len() / 2;
        triangles
            .select_nth_unstable_by(middle, |a, b| position(a)[axis].total_cmp(&position(b)[axis]));
        let (first, second) = triangles.split_at_mut(middle);
        [self.pieces(first), self.pieces(second)].concat()
    }
}
