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
    /// They match MikkTSpace wherever the triangles at a vertex agree on `w`, as they do on every
    /// shape. Where MikkTSpace would split a vertex, as beside a cone's tip, this gives the mean.
    /// Its search for equal vertices, which takes most of its time, is not needed here.
    pub fn tangents(&self) -> Vec<Vec4> {
        if self.given_tangents.is_empty() {
            self.tangents_along(|vertex| self.uv(vertex))
        } else {
            self.given_tangents.clone()
        }
    }

    /// Computes the given tangents that are zero. Vertices where the UVs are mirrored are split
    /// first, since the two sides would cancel.
    pub fn complete_tangents(&mut self, uses_second_uvs: bool) {
        let uv = |mesh: &Self, vertex: usize| {
            if uses_second_uvs {
                mesh.second_uvs.get(vertex).copied().unwrap_or_default()
            } else {
                mesh.uv(vertex)
            }
        };
        self.given_tangents.resize(self.positions.len(), Vec4::ZERO);
        if !self.given_tangents.contains(&Vec4::ZERO) {
            return;
        }
        let mut sides = vec![[None; 2]; self.positions.len()];
        for at in 0..self.triangles.len() {
            let [s, t, u] = self.triangles[at].map(|index| uv(self, index as usize).as_dvec2());
            let Some(side) =
                (t - s).perp_dot(u - s).partial_cmp(&0.0).filter(|order| order.is_ne())
            else {
                continue;
            };
            self.triangles[at] = self.triangles[at].map(|index| {
                let by_side = &mut sides[index as usize];
                let stays =
                    *by_side == [None; 2] || self.given_tangents[index as usize] != Vec4::ZERO;
                *by_side[usize::from(side.is_lt())]
                    .get_or_insert_with(|| if stays { index } else { self.copy_vertex(index) })
            });
        }
        let made = self.tangents_along(|vertex| uv(self, vertex));
        for (given, made) in self.given_tangents.iter_mut().zip(made) {
            *given = if *given == Vec4::ZERO { made } else { *given };
        }
    }

    fn tangents_along(&self, uv: impl Fn(usize) -> Vec2) -> Vec<Vec4> {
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
