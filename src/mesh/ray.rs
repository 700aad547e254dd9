//! Ray casts. A distance is in multiples of the ray's direction.

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::bvh::{Aabb, Bvh};
use super::{Mesh, Topology};

/// A half-line from `origin` along `direction`, which need not be of unit length.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    pub direction: DVec3,
}

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    pub fn transformed(&self, transform: DAffine3) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            direction: transform.transform_vector3(self.direction),
        }
    }

    /// How far along the ray its nearest point to `centre` is, if it touches that sphere.
    pub fn passes(&self, centre: DVec3, radius: f64) -> Option<f64> {
        let along = (centre - self.origin).dot(self.direction) / self.direction.length_squared();
        let along = along.max(0.0);
        (self.at(along).distance(centre) <= radius).then_some(along)
    }

    /// How far along the ray it comes nearest to a line segment, if it passes within `radius`.
    pub(super) fn passes_line(&self, [from, to]: [DVec3; 2], radius: f64) -> Option<f64> {
        let [start, along] =
            [from - self.origin, to - from].map(|vector| vector.reject_from(self.direction));
        let t = -start.dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        self.passes(from.lerp(to, t.clamp(0.0, 1.0)), radius)
    }

    /// The distance to a triangle, by the Möller–Trumbore test. `cull` ignores back faces.
    pub(super) fn hits(&self, [a, b, c]: [DVec3; 3], cull: bool) -> Option<f64> {
        // Keeps a ray along a shared edge from slipping between both triangles.
        const EPSILON: f64 = 1e-9;
        let ab = b - a;
        let ac = c - a;
        let to_origin = self.origin - a;
        let p_vec = self.direction.cross(ac);
        let determinant = ab.dot(p_vec);
        if determinant == 0.0 || (cull && determinant < 0.0) {
            return None;
        }
        let q_vec = to_origin.cross(ab);
        let u = to_origin.dot(p_vec) / determinant;
        let v = self.direction.dot(q_vec) / determinant;
        let distance = ac.dot(q_vec) / determinant;
        (u >= -EPSILON && v >= -EPSILON && u + v <= 1.0 + EPSILON && distance > 0.0)
            .then_some(distance)
    }
}

/// A BVH over the triangles, lines or points of one mesh, for casting rays at them.
pub struct MeshBvh {
    bvh: Bvh,
    /// The longest side of the mesh's bounding box.
    size: f64,
}

/// The ends of a line, or a point twice.
fn ends(mesh: &Mesh, element: usize) -> [DVec3; 2] {
    let indices = mesh.lines.get(element).copied().unwrap_or_else(|| [mesh.points[element]; 2]);
    indices.map(|index| mesh.positions[index as usize].as_dvec3())
}

impl MeshBvh {
    pub fn of(mesh: &Mesh) -> Self {
        let bounds_of = |element: u32| {
            if mesh.topology() == Topology::Triangles {
                return Aabb::of_triangle(mesh.exact_corners(mesh.triangles[element as usize]));
            }
            let [from, to] = ends(mesh, element as usize);
            Aabb { min: from.min(to), max: from.max(to) }
        };
        let elements = Vec::from_iter(0..mesh.element_count() as u32);
        let whole = elements.iter().copied().map(bounds_of).fold(Aabb::EMPTY, Aabb::union);
        Self { bvh: Bvh::new(&elements, whole, bounds_of), size: whole.size().max_element() }
    }

    /// An estimate of the memory that building a BVH for `mesh` takes.
    pub fn bytes_for(mesh: &Mesh) -> u64 {
        48 * mesh.element_count() as u64
    }
}

/// Casts rays at a mesh: through its BVH if it has one, and otherwise at every element in parallel.
/// Both give the same answer.
#[derive(Clone, Copy)]
pub struct Raycaster<'a> {
    pub mesh: &'a Mesh,
    pub bvh: Option<&'a MeshBvh>,
}

impl Raycaster<'_> {
    /// The distance to the nearest triangle on the ray, and that triangle's index. `cull` ignores
    /// back faces.
    pub fn triangle(self, ray: Ray, cull: bool) -> Option<(f64, usize)> {
        let mesh = self.mesh;
        self.nearest(ray, 0.0, |index| {
            ray.hits(mesh.exact_corners(*mesh.triangles.get(index)?), cull)
        })
    }

    /// The distance to the nearest line or point within `radius` of the ray, and its index.
    pub fn line_or_point(self, ray: Ray, radius: f64) -> Option<(f64, usize)> {
        self.nearest(ray, radius, |index| ray.passes_line(ends(self.mesh, index), radius))
    }

    /// The nearest of the elements within `radius` of the ray. Of equally near ones, the first wins.
    fn nearest(
        self,
        ray: Ray,
        radius: f64,
        distance_to: impl Fn(usize) -> Option<f64> + Sync,
    ) -> Option<(f64, usize)> {
        let hit = |element: usize| Some((distance_to(element)?, element));
        let order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        let Some(MeshBvh { bvh, size }) = self.bvh else {
            let elements = (0..self.mesh.element_count()).into_par_iter().with_min_len(1 << 14);
            return elements.filter_map(hit).min_by(order);
        };
        // The boxes have to be more lenient than the triangle test, and than their own rounding.
        let margin = radius + 1e-8 * size + 1e-12 * ray.origin.abs().max_element();
        bvh.search(|bounds| bounds.grown(DVec3::splat(margin)).is_hit_by(&ray))
            .filter_map(|element| hit(element as usize))
            .min_by(order)
    }
}
