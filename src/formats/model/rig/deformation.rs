//! Morphing and linear blend skinning.

use glam::{DAffine3, DMat3, DVec3, Vec3};
use rayon::prelude::*;

use crate::mesh::{Mesh, normal_matrix};

/// The fewest vertices that are worth another thread.
const MIN_CHUNK: usize = 4096;

/// A mesh's vertices in the bind pose, with what moves them. [`Mesh::sources`] indexes them.
#[derive(Default)]
pub struct Deformation {
    /// The index of the skin in the rig.
    pub skin: Option<usize>,
    /// Whether the mesh is skinned and its node is mirrored.
    pub is_mirrored: bool,
    /// A normal or a tangent that the file does not give is zero.
    pub vertices: Vec<Vectors<Vec3>>,
    /// The influences of all vertices. Those of one vertex add up to 1.
    pub influences: Vec<Influence>,
    /// Where each vertex's influences end.
    pub influence_ends: Vec<usize>,
    /// For each morph target, the vertices that it moves, with their displacements.
    pub targets: Vec<Vec<(u32, Vectors<Vec3>)>>,
}

/// A vertex's position, normal and tangent.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vectors<T> {
    pub position: T,
    pub normal: T,
    pub tangent: T,
}

/// A joint's share in moving a vertex.
#[derive(Clone, Copy)]
pub struct Influence {
    pub joint: u32,
    pub weight: f32,
}

impl Deformation {
    /// The reflection of a mirrored skinned mesh, or the identity. Joints alone place a skinned
    /// mesh, but its node still says which way it winds. So the reflection goes into the joints,
    /// and into the instance transform that undoes it.
    pub fn mirror(is_mirrored: bool) -> DAffine3 {
        DAffine3::from_scale(DVec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0))
    }

    /// Adds the influences of the next vertex. Those of one joint are joined, and all are scaled to add up to 1.
    pub fn add_influences(&mut self, influences: impl Iterator<Item = Influence>) {
        let all = &mut self.influences;
        let start = all.len();
        for influence in influences {
            match all[start..].iter_mut().find(|known| known.joint == influence.joint) {
                Some(known) => known.weight += influence.weight,
                None => all.push(influence),
            }
        }
        let total: f32 = all[start..].iter().map(|influence| influence.weight).sum();
        all[start..].iter_mut().for_each(|influence| influence.weight /= total);
        self.influence_ends.push(all.len());
    }

    pub fn influences_of(&self, vertex: usize) -> &[Influence] {
        let start = vertex.checked_sub(1).map_or(0, |before| self.influence_ends[before]);
        &self.influences[start..self.influence_ends[vertex]]
    }

    /// The vertices under morph `weights`, and then under the joint matrices, if there are any.
    /// Normals and tangents are not of unit length.
    pub fn evaluate(
        &self,
        weights: &[f64],
        joints: impl Iterator<Item = DAffine3>,
    ) -> Vec<Vectors<DVec3>> {
        let joints = Vec::from_iter(joints.map(|joint| Self::mirror(self.is_mirrored) * joint));
        let mut vertices = Vec::from_iter(self.vertices.iter().map(|vertex| Vectors {
            position: vertex.position.as_dvec3(),
            normal: vertex.normal.as_dvec3(),
            tangent: vertex.tangent.as_dvec3(),
        }));
        for (target, weight) in
            self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (index, displacement) in target {
                let vertex = &mut vertices[*index as usize];
                vertex.position += displacement.position.as_dvec3() * weight;
                vertex.normal += displacement.normal.as_dvec3() * weight;
                vertex.tangent += displacement.tangent.as_dvec3() * weight;
            }
        }
        if !joints.is_empty() {
            let each = vertices.par_iter_mut().enumerate().with_min_len(MIN_CHUNK);
            each.for_each(|(index, vertex)| skin(vertex, self.influences_of(index), &joints));
        }
        vertices
    }
}

fn skin(vertex: &mut Vectors<DVec3>, influences: &[Influence], joints: &[DAffine3]) {
    let (mut linear, mut translation, mut total) = (DMat3::ZERO, DVec3::ZERO, 0.0);
    for Influence { joint, weight } in influences {
        let (matrix, weight) = (&joints[*joint as usize], f64::from(*weight));
        linear += matrix.matrix3 * weight;
        translation += matrix.translation * weight;
        total += weight;
    }
    if total > 0.0 {
        // The weights' rounding would show far from the origin.
        vertex.position = (linear * vertex.position + translation) / total;
        vertex.normal = normal_matrix(linear) * vertex.normal;
        vertex.tangent = linear * vertex.tangent;
    }
}

impl Mesh {
    /// A copy with the vertices of a [`Deformation`], less `origin`. Normals and tangents that the
    /// file does not give are computed anew.
    pub fn deformed(&self, vertices: &[Vectors<DVec3>], origin: DVec3) -> Self {
        let mut mesh = Self { sources: Vec::new(), awaits_tangents: false, ..self.clone() };
        let sources = || self.sources.iter().map(|source| &vertices[*source as usize]);
        for (position, source) in mesh.positions.iter_mut().zip(sources()) {
            *position = Some((source.position - origin).as_vec3() + 0.0)
                .filter(|new| new.is_finite())
                .unwrap_or(*position);
        }
        if !mesh.triangles.is_empty() && sources().all(|source| source.normal == DVec3::ZERO) {
            mesh.average_face_normals();
        }
        for (normal, source) in mesh.normals.iter_mut().zip(sources()) {
            *normal = source.normal.try_normalize().map_or(*normal, |unit| unit.as_vec3());
        }
        if sources().all(|source| source.tangent == DVec3::ZERO) {
            mesh.given_tangents.clear();
        }
        for (tangent, source) in mesh.given_tangents.iter_mut().zip(sources()) {
            *tangent = source
                .tangent
                .try_normalize()
                .map_or(*tangent, |unit| unit.as_vec3().extend(tangent.w));
        }
        mesh
    }
}
