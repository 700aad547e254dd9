//! A mesh with fewer triangles, to stand in for a heavy one while the view moves.

use glam::{Vec3, Vec4};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use super::{Mesh, renumber};
use crate::problem::Result;
use crate::progress::Progress;

/// One triangle in so many is to be left.
const RATIO: usize = 4;
/// A piece of this many triangles fits the processor's cache, and is done before a cancel is felt.
const PIECE: usize = 1 << 17;
/// A change of 1 in a normal or a colour counts as a move by this share of the piece's size.
const SHADING_WEIGHT: f32 = 0.004;
const UV_WEIGHT: f32 = 0.05;

/// Beside their positions, what tells one vertex from another.
struct Attributes {
    /// Of one vertex after the other.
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
    /// With the same parts, and with about how far it strays. `tangents` may be empty.
    pub fn simplified(&self, tangents: &[Vec4], progress: &Progress) -> Result<(Self, f32)> {
        let snapped = Vec::from_iter(self.snapped_positions());
        let positions = VertexDataAdapter::new(bytemuck::cast_slice(&snapped), 12, 0)
            .expect("a position is 12 bytes");
        let (attributes, unlocked) = (Attributes::of(self), vec![false; self.positions.len()]);
        let mut options =
            SimplifyOptions::Sparse | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive;
        // So that pieces and parts still meet.
        options
            .set(SimplifyOptions::LockBorder, self.parts.len() > 1 || self.triangles.len() > PIECE);
        let (mut indices, mut parts, mut worst) = (Vec::new(), Vec::new(), 0f32);
        for part in &self.parts {
            let (start, mut triangles) = (indices.len() / 3, self.triangles[part.clone()].to_vec());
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
                worst = worst.max(error);
            }
            parts.push(start..indices.len() / 3);
        }
        let count = self.positions.len();
        let used = renumber(&mut indices, count).unwrap_or_else(|| (0..count as u32).collect());
        let triangles = indices.as_chunks().0.into();
        Ok((Self { triangles, parts, ..self.of_vertices(&used, tangents) }, worst))
    }

    /// On a fine grid, so that a seam whose sides differ by rounding is no gap.
    pub(super) fn snapped_positions(&self) -> impl Iterator<Item = Vec3> {
        let reach = self.positions.iter().fold(Vec3::ZERO, |most, own| most.max(own.abs()));
        // Adding it rounds off all below a unit in its last place.
        let large = 4.0 * reach.max_element();
        self.positions.iter().map(move |own| (own + large) - large)
    }

    /// Halves the triangles across their longest side, again and again.
    fn pieces<'a>(&self, triangles: &'a mut [[u32; 3]]) -> Vec<&'a [[u32; 3]]> {
        if triangles.len() <= PIECE {
            return Vec::from_iter((!triangles.is_empty()).then_some(&*triangles));
        }
        let place = |triangle: &[u32; 3]| self.positions[triangle[0] as usize];
        let (low, high) = (triangles.iter().map(place))
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), own| (low.min(own), high.max(own)));
        let (axis, middle) = ((high - low).max_position(), triangles.len() / 2);
        triangles.select_nth_unstable_by(middle, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (first, second) = triangles.split_at_mut(middle);
        [self.pieces(first), self.pieces(second)].concat()
    }
}
