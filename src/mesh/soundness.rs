//! What every generated mesh promises, for tests.

use std::collections::HashMap;

use super::Mesh;

impl Mesh {
    /// Unit normals, and no triangle of zero area.
    #[track_caller]
    pub fn assert_well_formed(&self) {
        assert_eq!(self.parts.last().map_or(0, |part| part.end), self.triangles.len());
        assert!(self.normals.iter().all(|normal| (normal.length() - 1.0).abs() < 1e-6));
        assert!(self.uvs.iter().all(|uv| uv.is_finite()));
        for triangle in &self.triangles {
            let [a, b, c] = self.exact_corners(*triangle);
            assert!((b - a).cross(c - a).length() > 0.0, "a triangle has no area");
        }
    }

    /// Welded by exact position, each edge is used once in each direction.
    #[track_caller]
    pub fn assert_watertight(&self) {
        let mut edges = HashMap::new();
        for &triangle in &self.triangles {
            let bits = self.corners(triangle).map(|corner| corner.to_array().map(f32::to_bits));
            for side in 0..3 {
                *edges.entry((bits[side], bits[(side + 1) % 3])).or_insert(0) += 1;
            }
        }
        for (&(from, to), &count) in &edges {
            assert_eq!(
                (count, edges.get(&(to, from))),
                (1, Some(&1)),
                "an edge is open or doubled"
            );
        }
    }

    /// The normals of each triangle point to its front. Slivers may be off by rounding, and do not count.
    #[track_caller]
    pub fn assert_normals_agree(&self) {
        let least = 1e-9 * self.size(glam::DMat3::IDENTITY).area;
        for &triangle in &self.triangles {
            let [a, b, c] = self.exact_corners(triangle);
            let face = (b - a).cross(c - a);
            let agrees = |index: &u32| face.dot(self.normals[*index as usize].as_dvec3()) > 0.0;
            assert!(
                face.length() < 1e3 * least || triangle.iter().all(agrees),
                "normals disagree at {a} {b} {c}"
            );
        }
    }

    /// The area and the volume of a mesh that keeps all these promises.
    #[track_caller]
    pub fn size_of_sound_solid(&self) -> super::Size {
        self.assert_well_formed();
        self.assert_watertight();
        self.assert_normals_agree();
        self.size(glam::DMat3::IDENTITY)
    }
}
