//! Our tangents against a port of the MikkTSpace library.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::Vec4;

use super::*;

struct MikkGeometry<'a> {
    mesh: &'a Mesh,
    /// For each vertex, the different tangents that its corners get.
    found: Vec<Vec<Vec4>>,
}

impl MikkGeometry<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.triangles[face][corner] as usize
    }
}

impl Geometry for MikkGeometry<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)].into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.mesh.uvs[self.vertex(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let vertex = self.vertex(face, corner);
        let tangent = space.unwrap().tangent_encoded().into();
        if !self.found[vertex].contains(&tangent) {
            self.found[vertex].push(tangent);
        }
    }
}

#[test]
fn every_shape_has_the_tangents_of_mikktspace() {
    for kind in primitives().iter().map(|kind| kind.name.word) {
        for keys in ["", ", uv_scale = [-2, 3]", ", normals = 'flat'"] {
            let mesh = &read(&format!("type = '{kind}'{keys}")).unwrap().mesh(ColorSpace::Raw);
            let mut geometry = MikkGeometry { mesh, found: vec![Vec::new(); mesh.positions.len()] };
            generate_tangents(&mut geometry).unwrap();
            for (ours, theirs) in mesh
                .tangents()
                .into_iter()
                .zip(geometry.found)
                .filter(|(_, tangents)| !tangents.is_empty())
            {
                // Triangles that share a vertex and no edge get a tangent each there, and one from us.
                let mean = theirs.iter().sum::<Vec4>() / theirs.len() as f32;
                assert!(ours.abs_diff_eq(mean, 1e-3), "{kind}{keys}: {ours} {theirs:?}");
            }
        }
    }
}
