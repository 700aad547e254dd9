//! The normals and tangents that are made for a model.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, Vec4};

use super::*;
use crate::mesh::Smoothing;
use crate::shapes::Shape;

/// Two faces at a right angle, whose shared edge is written twice.
const FOLD: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 0\nv 0 1 0\nv 0 0 -1\n";

fn normals_at_origin(text: &str, crease: Option<f64>) -> Vec<Vec3> {
    let folder = files(&[("a.obj", format!("{FOLD}{text}").as_bytes())]);
    let mesh = ModelRequest { crease: crease.map(Value::Number), ..folder.request() }
        .load(&Progress::default())
        .unwrap()
        .meshes
        .remove(0);
    mesh.triangles.iter().map(|triangle| mesh.normals[triangle[0] as usize]).collect()
}

#[test]
fn an_edge_is_smooth_by_its_group_or_else_by_the_crease_angle() {
    let hard = vec![Vec3::Z, Vec3::NEG_X];
    let soft = vec![Vec3::new(-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2); 2];
    for (first, second, crease, expected) in [
        ("", "", None, &hard),
        ("", "", Some(89.0), &hard),
        ("", "", Some(90.0), &soft),
        ("s 7", "", None, &soft),
        ("s 1", "s 2", None, &hard),
        ("s 1", "", Some(10.0), &hard),
        ("s off", "", Some(100.0), &soft),
    ] {
        assert_eq!(
            &normals_at_origin(&format!("{first}\nf 1 2 3\n{second}\nf 4 5 6\n"), crease),
            expected,
            "{first} {second} {crease:?}"
        );
    }
    assert_eq!(
        normals_at_origin("vn 0 2 0\nf 1//1 2//1 3//1\nf 4 5 6\n", None),
        [Vec3::Y, Vec3::NEG_X]
    );
}

#[test]
fn made_normals_are_near_those_of_the_true_surface() {
    for kind in ["sphere", "cylinder", "cone", "torus", "box"] {
        let truth = Shape::new(crate::shapes::TYPE.parse(kind).unwrap()).mesh(ColorSpace::Raw);
        let mut made = Mesh { normals: Vec::new(), ..truth.clone() };
        assert!(
            made.make_normals(Smoothing::Crease(30.0), |_, _| Ok(())).unwrap()
                && made.hides_back_faces()
        );
        for (made_index, true_index) in
            made.triangles.as_flattened().iter().zip(truth.triangles.as_flattened())
        {
            let angle = made.normals[*made_index as usize]
                .angle_between(truth.normals[*true_index as usize]);
            assert!(angle.to_degrees() < 3.0, "{kind}: {angle}");
        }
    }
}

#[test]
fn a_cloud_stays_lit_though_a_normal_is_missing() {
    let model = read("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nvn 0 0 1\nvn nan 0 0\nvn 1 0 0\n");
    assert_eq!(model.meshes[0].normals, [Vec3::Z, Vec3::Z, Vec3::X]);
}

#[test]
fn vertices_are_split_where_the_uvs_are_mirrored() {
    let mut mesh = Mesh { triangles: vec![[0, 2, 1], [0, 1, 3]], ..Mesh::default() };
    for (x, y) in [(0.0f32, 0.0), (0.0, 1.0), (1.0, 0.0), (-1.0, 0.0)] {
        mesh.add_vertex(Vec3::new(x, y, 0.0), Vec3::Z, Vec2::new(x.abs(), y));
    }
    mesh.complete_tangents(false, |_, _| Ok(())).unwrap();
    let tangents = mesh
        .triangles
        .iter()
        .map(|triangle| triangle.map(|index| mesh.given_tangents[index as usize]));
    assert!(
        tangents.eq([[Vec4::new(1.0, 0.0, 0.0, 1.0); 3], [Vec4::new(-1.0, 0.0, 0.0, -1.0); 3]])
    );
}
