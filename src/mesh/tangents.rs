//! Face normals and vertex tangents, computed from the triangles.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::Mesh;

impl Mesh {
    /// A triangle's unit normal, or zero if it has no area.
    pub fn face_normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(Vec3::as_dvec3);
        (b - a).cross(c - a).normalize_or_zero().as_vec3()
    }

    /// The vertex tangents: unit vectors perpendicular to the normals, along increasing `u`. `v`
    /// increases along `w` · normal × tangent.
    ///
    /// Unless they are given, each is the mean over the triangles at its vertex. That is quick, and
    /// on the shapes it matches MikkTSpace without splitting a vertex. A model needs
    /// [`Self::complete_tangents`] first.
    pub fn tangents(&self) -> Vec<Vec4> {
        if self.given_tangents.is_empty() {
            self.mean_tangents(|vertex| self.uv(vertex))
        } else {
            self.given_tangents.clone()
        }
    }

    pub(super) fn mean_tangents(&self, uv: impl Fn(usize) -> Vec2) -> Vec<Vec4> {
        let mut sums = vec![(DVec3::ZERO, 0); self.positions.len()];
        for triangle in &self.triangles {
            let corners @ [a, b, c] = self.corners(*triangle).map(Vec3::as_dvec3);
            let [s, t, u] = triangle.map(|index| uv(index as usize).as_dvec2());
            let area = (t - s).perp_dot(u - s);
            let sign = if area == 0.0 { 0.0 } else { area.signum() };
            let along_u = ((b - a) * (u.y - s.y) - (c - a) * (t.y - s.y)) * sign;
            for (corner, index) in triangle.iter().map(|index| *index as usize).enumerate() {
                let normal = self.normals[index].as_dvec3();
                let across = |vector: DVec3| vector.reject_from(normal).normalize_or_zero();
                let [next, last] =
                    [1, 2].map(|step| across(corners[(corner + step) % 3] - corners[corner]));
                let (tangent, votes) = &mut sums[index];
                *tangent += across(along_u) * next.dot(last).clamp(-1.0, 1.0).acos();
                *votes += sign as i32;
            }
        }
        let tangent = |((sum, votes), normal): ((DVec3, i32), &Vec3)| {
            let normal = normal.as_dvec3().normalize();
            let tangent =
                sum.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            tangent.as_vec3().extend(if votes < 0 { -1.0 } else { 1.0 })
        };
        sums.into_iter().zip(&self.normals).map(tangent).collect()
    }
}
