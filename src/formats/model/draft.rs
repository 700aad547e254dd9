//! A mesh as a file has it, and its way to one that can be drawn.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::mesh::{BoundingBox, Mesh, Smoothing, Topology, renumber};
use crate::param::Settings;
use crate::problem::Result;
use crate::scene::material::Sampling;
use crate::scene::model::CREASE;

/// Squares of this still fit a 32-bit float.
const MAX_COORDINATE: f64 = 1e18;
/// A mesh that lies this many of its radii from the origin gets an origin of its own.
const FAR: f64 = 32.0;

#[derive(Clone, Default)]
pub struct Draft {
    pub topology: Topology,
    pub positions: Vec<DVec3>,
    /// The other attributes. A normal or a tangent of zero is yet to be made.
    pub vertices: Mesh,
    /// All are in range.
    pub indices: Vec<u32>,
    /// For each triangle, line or point. Those with one label become a part. Empty for all 0.
    pub labels: Vec<u32>,
    /// The smoothing group of each triangle, if the file has any.
    pub groups: Vec<u32>,
    /// Whether the format asks for flat shading, which holds until a crease angle is set.
    pub is_flat: bool,
    /// Tangents follow the UVs that this reads.
    pub normal_map: Option<Sampling>,
}

pub struct Finished {
    pub mesh: Mesh,
    pub bounding_box: BoundingBox,
    /// Is to be added to the mesh's positions.
    pub origin: DVec3,
    /// For each part.
    pub labels: Vec<u32>,
    /// How many elements were left out for their positions.
    pub unusable: usize,
    pub has_made_normals: bool,
}

impl Draft {
    pub fn len(&self) -> usize {
        self.indices.len() / self.topology.corners()
    }

    pub fn is_usable(position: DVec3) -> bool {
        position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
    }

    pub fn finish(
        mut self,
        crease: Option<f64>,
        goes_on: impl Fn(usize, usize) -> Result<()> + Sync,
    ) -> Result<Finished> {
        goes_on(0, 1)?;
        let count = self.len();
        self.sort_and_sift();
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

        let bounding_box = BoundingBox::round(positions.iter().copied());
        let is_far = bounding_box.centre.length() > FAR * bounding_box.radius;
        let origin = positions.first().copied().filter(|_| is_far).unwrap_or_default();
        mesh.positions = Vec::from_iter(positions.iter().map(|own| (own - origin).as_vec3() + 0.0));
        drop(positions);
        mend_attributes(&mut mesh);
        mesh.parts = parts;
        mesh.set_indices(topology, indices);

        let mut has_made_normals = false;
        if is_flat && crease.is_none() {
            mesh.shade_flat();
            has_made_normals = true;
            // Tangents belong to vertices, and need their normals there too.
            if normal_map.is_some() {
                mesh = mesh.flattened();
            }
        } else if topology == Topology::Triangles {
            let smoothing = match crease {
                None if !groups.is_empty() => Smoothing::Groups(&groups),
                _ => Smoothing::Crease(crease.unwrap_or(Settings::default().number(&CREASE))),
            };
            has_made_normals = mesh.make_normals(smoothing, goes_on)?;
        } else {
            borrow_normals(&mut mesh.normals);
        }
        if (normal_map.is_some() || !mesh.given_tangents.is_empty()) && !mesh.normals.is_empty() {
            mesh.complete_tangents(normal_map.is_some_and(|own| own.uses_second_uvs));
        }
        let bounding_box = BoundingBox { centre: bounding_box.centre - origin, ..bounding_box };
        Ok(Finished { mesh, bounding_box, origin, labels, unusable, has_made_normals })
    }

    /// Brings equal labels together, and leaves out what has an unusable position.
    fn sort_and_sift(&mut self) {
        if self.labels.is_sorted() && self.positions.iter().copied().all(Self::is_usable) {
            return;
        }
        let width = self.topology.corners();
        let corners = |at: usize| &self.indices[at * width..][..width];
        let is_usable = |at: &usize| {
            corners(*at).iter().all(|index| Self::is_usable(self.positions[*index as usize]))
        };
        let mut order: Vec<_> = (0..self.len()).filter(is_usable).collect();
        order.sort_by_key(|at| self.labels.get(*at));
        self.indices = order.iter().flat_map(|at| corners(*at)).copied().collect();
        for list in [&mut self.labels, &mut self.groups] {
            *list = order.iter().filter_map(|at| list.get(*at)).copied().collect();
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

/// Points and lines have no faces to make normals from. A few that lack one take the last one's,
/// and if most do, all go unlit.
fn borrow_normals(normals: &mut Vec<Vec3>) {
    if 2 * normals.iter().filter(|own| **own == Vec3::ZERO).count() >= normals.len() {
        normals.clear();
    }
    let mut last = Vec3::Y;
    for normal in normals {
        last = if *normal == Vec3::ZERO { last } else { *normal };
        *normal = last;
    }
}

fn mend_attributes(mesh: &mut Mesh) {
    // One that is already of unit length keeps its bits.
    let unit = |own: Vec3| {
        if (own.length_squared() - 1.0).abs() < 1e-6 {
            own
        } else {
            own.as_dvec3().normalize_or_zero().as_vec3()
        }
    };
    mesh.normals.iter_mut().for_each(|normal| *normal = unit(*normal));
    for tangent in &mut mesh.given_tangents {
        let along = unit(tangent.truncate());
        *tangent = if along == Vec3::ZERO {
            Vec4::ZERO
        } else {
            along.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
        };
    }
    for uv in mesh.uvs.iter_mut().chain(&mut mesh.second_uvs).filter(|uv| !uv.is_finite()) {
        *uv = Vec2::ZERO;
    }
    let shares = bytemuck::cast_slice_mut(&mut mesh.colors).iter_mut().chain(&mut mesh.alphas);
    shares.for_each(|share: &mut f32| {
        *share = if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) }
    });
    if mesh.alphas.iter().all(|alpha| *alpha == 1.0) {
        mesh.alphas = Vec::new();
    }
}
