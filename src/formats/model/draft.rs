//! A mesh as read from a file, and the steps that make it drawable.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use super::rig::Deformation;
use crate::mesh::{BoundingBox, Mesh, Smoothing, Topology, renumber};
use crate::param::Settings;
use crate::problem::Result;
use crate::scene::material::Sampling;
use crate::scene::model::CREASE;

/// The largest usable coordinate. Its square still fits a 32-bit float.
const MAX_COORDINATE: f64 = 1e18;
/// A mesh that lies this many of its radii from the origin gets an origin of its own.
const FAR_RADII: f64 = 32.0;

/// A mesh as read from a file, before it is cleaned up and given normals and tangents.
#[derive(Clone, Default)]
pub struct Draft {
    pub topology: Topology,
    pub positions: Vec<DVec3>,
    /// The vertex attributes other than positions. A zero normal or tangent is yet to be generated.
    pub vertices: Mesh,
    /// The vertex indices, which are all in range.
    pub indices: Vec<u32>,
    /// A label for each triangle, line or point, or empty if all are 0. Elements with the same
    /// label become one part of the mesh.
    pub labels: Vec<u32>,
    /// The smoothing group of each triangle, if the file has any.
    pub groups: Vec<u32>,
    /// Whether the format asks for flat shading, which holds until a crease angle is set.
    pub is_flat: bool,
    /// The sampling of the normal map, if any. Tangents follow the UVs that it reads.
    pub normal_map: Option<Sampling>,
}

/// A drawable mesh made from a [`Draft`], with what was learnt on the way.
pub struct FinishedMesh {
    pub mesh: Mesh,
    pub bounding_box: BoundingBox,
    /// The offset to add to the mesh's positions.
    pub origin: DVec3,
    /// The label of each part of the mesh.
    pub labels: Vec<u32>,
    /// How many elements were left out for their positions.
    pub unusable: usize,
    pub has_generated_normals: bool,
}

impl Draft {
    pub fn len(&self) -> usize {
        self.indices.len() / self.topology.corners()
    }

    pub fn is_usable(position: DVec3) -> bool {
        position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
    }

    /// Gives the draft the vertices of `deformation`, under these morph weights and joint matrices.
    pub fn pose(&mut self, deformation: &Deformation, weights: &[f64], joints: &[DAffine3]) {
        let vertices = deformation.evaluate(weights, joints.iter().copied());
        self.positions = vertices.iter().map(|vertex| vertex.position).collect();
        for (normal, vertex) in self.vertices.normals.iter_mut().zip(&vertices) {
            *normal = vertex.normal.as_vec3();
        }
        for (tangent, vertex) in self.vertices.given_tangents.iter_mut().zip(&vertices) {
            *tangent = vertex.tangent.as_vec3().extend(tangent.w);
        }
        self.vertices.sources = (0..vertices.len() as u32).collect();
    }

    pub fn finish(
        mut self,
        crease: Option<f64>,
        report_progress: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<FinishedMesh> {
        report_progress(0, 1)?;
        let count = self.len();
        self.sort_and_filter_elements();
        let unusable = count - self.len();
        self.drop_unused_vertices();
        let (parts, labels) = self.parts();
        let Self {
            topology,
            positions,
            vertices: mut mesh,
            indices,
            groups,
            is_flat,
            normal_map,
            ..
        } = self;

        let bounding_box = BoundingBox::enclosing(positions.iter().copied());
        let is_far = bounding_box.centre.length() > FAR_RADII * bounding_box.radius;
        let origin = positions.first().copied().filter(|_| is_far).unwrap_or_default();
        mesh.positions =
            Vec::from_iter(positions.iter().map(|position| (position - origin).as_vec3() + 0.0));
        drop(positions);
        sanitize_attributes(&mut mesh);
        mesh.parts = parts;
        mesh.set_indices(topology, indices);

        let needs_tangents = normal_map.is_some() || !mesh.given_tangents.is_empty();
        // Where there are tangents to make, they get the second half of the progress.
        let passes = 1 + usize::from(needs_tangents);
        let mut has_generated_normals = false;
        if is_flat && crease.is_none() {
            mesh.shade_flat();
            has_generated_normals = true;
            // Tangents belong to vertices, and need their normals there too.
            if normal_map.is_some() {
                mesh = mesh.flattened();
            }
        } else if topology == Topology::Triangles {
            let smoothing = match crease {
                None if !groups.is_empty() => Smoothing::Groups(&groups),
                _ => Smoothing::Crease(crease.unwrap_or(Settings::default().get(&CREASE))),
            };
            has_generated_normals =
                mesh.make_normals(smoothing, |done, total| report_progress(done, passes * total))?;
        } else {
            fill_missing_normals(&mut mesh.normals);
        }
        mesh.awaits_tangents = topology == Topology::Triangles && !mesh.uvs.is_empty();
        if needs_tangents && !mesh.normals.is_empty() {
            let uses_second_uvs = normal_map.is_some_and(|sampling| sampling.uses_second_uvs);
            mesh.complete_tangents(uses_second_uvs, |done, total| {
                report_progress(total + done, 2 * total)
            })?;
        }
        let bounding_box = BoundingBox { centre: bounding_box.centre - origin, ..bounding_box };
        Ok(FinishedMesh { mesh, bounding_box, origin, labels, unusable, has_generated_normals })
    }

    /// Sorts the elements by label, and drops those with an unusable position.
    fn sort_and_filter_elements(&mut self) {
        if self.labels.is_sorted() && self.positions.iter().copied().all(Self::is_usable) {
            return;
        }
        let width = self.topology.corners();
        let corners = |element: usize| &self.indices[element * width..][..width];
        let is_usable = |element: &usize| {
            corners(*element).iter().all(|index| Self::is_usable(self.positions[*index as usize]))
        };
        let mut order: Vec<_> = (0..self.len()).filter(is_usable).collect();
        order.sort_by_key(|element| self.labels.get(*element));
        self.indices = order.iter().flat_map(|element| corners(*element)).copied().collect();
        for list in [&mut self.labels, &mut self.groups] {
            *list = order.iter().filter_map(|element| list.get(*element)).copied().collect();
        }
    }

    fn drop_unused_vertices(&mut self) {
        if let Some(used) = renumber(&mut self.indices, self.positions.len()) {
            self.positions = used.iter().map(|index| self.positions[*index as usize]).collect();
            self.vertices.select_vertices(&used);
        }
    }

    fn parts(&self) -> (Vec<std::ops::Range<usize>>, Vec<u32>) {
        if self.labels.is_empty() {
            return (self.len() > 0).then_some((0..self.len(), 0)).into_iter().unzip();
        }
        let runs = self.labels.chunk_by(|a, b| a == b).scan(0, |end, run| {
            *end += run.len();
            Some((*end - run.len()..*end, run[0]))
        });
        runs.unzip()
    }
}

/// Fills in missing normals of points and lines, which have no faces to generate them from. If only
/// a few are missing, each takes the previous vertex's. If most are, all go unlit.
fn fill_missing_normals(normals: &mut Vec<Vec3>) {
    if 2 * normals.iter().filter(|normal| **normal == Vec3::ZERO).count() >= normals.len() {
        normals.clear();
    }
    let mut last = Vec3::Y;
    for normal in normals {
        last = if *normal == Vec3::ZERO { last } else { *normal };
        *normal = last;
    }
}

fn sanitize_attributes(mesh: &mut Mesh) {
    // A vector that is already of unit length keeps its bits.
    let unit = |vector: Vec3| {
        if (vector.length_squared() - 1.0).abs() < 1e-6 {
            vector
        } else {
            vector.as_dvec3().normalize_or_zero().as_vec3()
        }
    };
    mesh.normals.iter_mut().for_each(|normal| *normal = unit(*normal));
    for tangent in &mut mesh.given_tangents {
        let direction = unit(tangent.truncate());
        *tangent = if direction == Vec3::ZERO {
            Vec4::ZERO
        } else {
            direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
        };
    }
    for uv in mesh.uvs.iter_mut().chain(&mut mesh.second_uvs).filter(|uv| !uv.is_finite()) {
        *uv = Vec2::ZERO;
    }
    let channels = bytemuck::cast_slice_mut(&mut mesh.colors).iter_mut().chain(&mut mesh.alphas);
    channels.for_each(|channel: &mut f32| {
        *channel = if channel.is_nan() { 1.0 } else { channel.clamp(0.0, 1.0) }
    });
    if mesh.alphas.iter().all(|alpha| *alpha == 1.0) {
        mesh.alphas = Vec::new();
    }
}
