//! Flat shading, in which each triangle is lit by its face normal.

use glam::{DVec3, Vec3};

use crate::mesh::Mesh;

impl Mesh {
    /// Sets [`Self::is_flat_shaded`], and splits no vertex. Each vertex gets the area-weighted
    /// mean of its faces' normals.
    pub fn shade_flat(&mut self) {
        self.average_face_normals();
        self.is_flat_shaded = true;
    }

    /// Gives each vertex the mean of its triangles' normals, weighted by area.
    pub fn average_face_normals(&mut self) {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = self.exact_corners(*triangle);
            let weighted = (b - a).cross(c - a);
            for index in triangle {
                sums[*index as usize] += weighted;
            }
        }
        self.normals = sums.iter().map(|sum| sum.normalize_or(DVec3::Y).as_vec3()).collect();
    }

    /// A copy whose vertices hold their triangles' face normals, for whatever reads normals from
    /// vertices. The triangles keep their order, and those of one plane go on sharing vertices.
    pub fn flattened(&self) -> Self {
        let mut sources = Vec::new();
        let mut normals = Vec::<Vec3>::new();
        let mut last_copy: Vec<Option<u32>> = vec![None; self.positions.len()];
        let mut split = |triangle: &[u32; 3]| {
            let face = self.face_normal(*triangle);
            triangle.map(|index| {
                let has_area = face != Vec3::ZERO;
                let normal = if has_area { face + 0.0 } else { self.normals[index as usize] };
                let slot = &mut last_copy[index as usize];
                slot.take_if(|copy| !normals[*copy as usize].abs_diff_eq(normal, 1e-5));
                *slot.get_or_insert_with(|| {
                    sources.push(index);
                    normals.push(normal);
                    sources.len() as u32 - 1
                })
            })
        };
        let triangles = self.triangles.iter().map(&mut split).collect();
        Self {
            normals,
            triangles,
            parts: self.parts.clone(),
            tips: Vec::new(),
            is_flat_shaded: false,
            ..self.of_vertices(&sources, &[])
        }
    }

    /// A mesh that looks the same from vertex normals alone: [`Self::flattened`] if this one is
    /// flat-shaded.
    pub fn with_vertex_normals(self) -> Self {
        if self.is_flat_shaded { self.flattened() } else { self }
    }
}
