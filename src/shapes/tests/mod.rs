mod booleans;
mod extrusions;
mod formulas;
mod random;
mod surfaces;
mod tangents;

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec2, Vec3};

use super::*;
use crate::param::Value;

/// The kinds whose keys are all numbers, and whose counts are known before they are built.
fn primitives() -> Vec<&'static ShapeKind> {
    KINDS.into_iter().filter(|kind| kind.exact.is_some()).collect()
}

/// A configuration for property tests that gives the same cases on every run.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        max_global_rejects: cases,
        max_shrink_iters: 0,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

fn shape(kind: &str, values: &[(&str, f64)]) -> Shape {
    let mut shape = Shape::new(TYPE.parse(kind).unwrap());
    for param in shape.params() {
        if let Some((_, number)) = values.iter().find(|(key, _)| *key == param.key()) {
            let value = match param.value_type {
                ValueType::Extent(_) => Value::Vector(DVec3::new(1.0, 2.0, 3.0) * *number),
                _ => Value::Number(*number),
            };
            param.check(&value).unwrap();
            shape.settings.set_value(param, value);
        }
    }
    shape
}

fn read(keys: &str) -> crate::problem::Result<Shape> {
    let table: toml_edit::Value = format!("{{ {keys} }}").parse().unwrap();
    crate::formats::scene::read_shape(table.as_inline_table().unwrap())
}

fn mesh(kind: &str, values: &[(&str, f64)]) -> Mesh {
    shape(kind, values).mesh(ColorSpace::Raw)
}

fn corners(mesh: &Mesh, triangle: [u32; 3]) -> [DVec3; 3] {
    mesh.corners(triangle).map(Vec3::as_dvec3)
}

fn volume(mesh: &Mesh) -> f64 {
    let corners = mesh.triangles.iter().map(|triangle| corners(mesh, *triangle));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn assert_valid_mesh(shape: &Shape) {
    let mesh = shape.mesh(ColorSpace::Raw);
    assert_eq!(mesh.triangles.len() as u64, shape.triangle_count());
    assert_eq!(mesh.parts.len(), shape.kind().parts.len().max(1));
    mesh.assert_well_formed();
    let is_solid = !["plane", "disc"].contains(&shape.kind().name.word);
    assert_eq!((mesh.is_closed(), volume(&mesh) > 0.0), (is_solid, is_solid));
    if is_solid {
        mesh.assert_watertight();
    }
    for &triangle in &mesh.triangles {
        let [a, b, c] = corners(&mesh, triangle);
        let face = (b - a).cross(c - a);
        for index in triangle {
            assert!(face.dot(mesh.normals[index as usize].as_dvec3()) > 0.0, "normals disagree");
        }
        let [s, t, u] = triangle.map(|index| mesh.uvs[index as usize].as_dvec2());
        assert!((t - s).perp_dot(u - s) > 0.0, "the image is mirrored or smeared");
    }
}

#[test]
fn defaults_and_extreme_counts_give_valid_meshes() {
    for kind in primitives() {
        assert_valid_mesh(&shape(kind.name.word, &[]));
        for segments in [3.0, 4096.0, 4097.0, 30_000.0] {
            let rings = kind
                .params
                .iter()
                .find(|param| param.key() == "rings")
                .map_or(2.0, |param| param.min);
            let segments =
                if kind.name.word == "knot" { f64::max(segments, 40.0) } else { segments };
            assert_valid_mesh(&shape(kind.name.word, &[("segments", segments), ("rings", rings)]));
        }
    }
}

#[test]
fn counts_are_the_documented_ones() {
    let cuboid = mesh("box", &[]);
    assert_eq!((cuboid.positions.len(), cuboid.triangles.len() * 3), (24, 36));
    assert_eq!(mesh("sphere", &[]).triangles.len(), 7080);
    assert_eq!(mesh("cone", &[("segments", 3.0)]).parts, [0..3, 3..4]);
    assert_eq!(mesh("cone", &[("segments", 32.0), ("stacks", 3.0)]).parts, [0..160, 160..190]);
}

#[test]
fn volumes_follow_the_formulas() {
    let heptagon = 7.0 / 2.0 * (TAU / 7.0).sin() * 1.5 * 1.5;
    let values = [("radius", 1.5), ("height", 4.0), ("segments", 7.0), ("size", 2.0)];
    assert!((volume(&mesh("box", &values)) - 48.0).abs() < 1e-5);
    assert!((volume(&mesh("cylinder", &values)) - heptagon * 4.0).abs() < 1e-5);
    assert!((volume(&mesh("cone", &values)) - heptagon * 4.0 / 3.0).abs() < 1e-5);
    let ball = mesh("sphere", &[("segments", 400.0), ("rings", 200.0)]);
    assert!((volume(&ball) / (4.0 / 3.0 * PI) - 1.0).abs() < 2e-4);
}

#[test]
fn a_cone_as_high_as_its_radius_has_normals_at_45_degrees() {
    let cone = mesh("cone", &[("height", 1.0)]);
    for index in cone.triangles[cone.parts[0].clone()].iter().flatten() {
        assert!((cone.normals[*index as usize].y - 0.5f32.sqrt()).abs() < 1e-6);
    }
}

#[test]
fn a_coarse_sphere_spans_the_image_and_its_poles_sit_midway() {
    let ball = mesh("sphere", &[("segments", 8.0), ("rings", 4.0)]);
    assert_eq!(ball.uvs.iter().copied().reduce(Vec2::min), Some(Vec2::ZERO));
    assert_eq!(ball.uvs.iter().copied().reduce(Vec2::max), Some(Vec2::ONE));
    let mut pole_corners = 0;
    for triangle in &ball.triangles {
        let uvs = triangle.map(|index| ball.uvs[index as usize]);
        for corner in 0..3 {
            let [here, next, last] = [0, 1, 2].map(|offset| uvs[(corner + offset) % 3]);
            assert!((here.x - next.x).abs() <= 0.125);
            if here.y == 0.0 || here.y == 1.0 {
                assert_eq!(here.x, (next.x + last.x) / 2.0);
                pole_corners += 1;
            }
        }
    }
    assert_eq!(pole_corners, 16);
}

#[test]
fn too_many_triangles_are_refused_without_building() {
    let huge = shape("sphere", &[("segments", 1e9), ("rings", 1e9)]);
    assert!(huge.check().unwrap_err().problem.cause.contains("40,000,000"));
    assert!(shape("sphere", &[("segments", 4000.0), ("rings", 5001.0)]).check().is_ok());
    assert!(shape("sphere", &[("segments", 4000.0), ("rings", 5002.0)]).check().is_err());
}
