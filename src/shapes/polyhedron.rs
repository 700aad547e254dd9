//! The five regular polyhedra. Each face shows the middle of the image.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::builders::{fraction, radial};
use super::{Planned, ShapeKind, keys};
use crate::mesh::{Mesh, Size};
use crate::param::{Choice, Param, Settings, params};

pub static POLYHEDRON: ShapeKind = ShapeKind {
    name: Choice::new("polyhedron", "Polyhedron"),
    params: &params![FACES, RADIUS],
    parts: &[],
    complete: |_| {},
    bends: None,
    plan,
    exact: Some(exact),
};

pub static RADIUS: Param<f64> = keys::radius().help("The distance from the centre to a corner.");
static FACES: Param<u32> = Param::count_among("faces", "Faces", &[12, 4, 6, 8, 20])
    .help("A tetrahedron, a cube, an octahedron, a dodecahedron or an icosahedron.");

/// `count` corners round the axis, at a height on the unit sphere.
fn ring(count: u32, y: f64, start: f64) -> impl Iterator<Item = DVec3> {
    (0..count).map(move |step| {
        let across = radial(start + fraction(step, count)) * (1.0 - y * y).sqrt();
        DVec3::new(across.x, y, across.y)
    })
}

/// The vertices of the regular polyhedron with this many faces, on the unit sphere.
fn corners(faces: u32) -> Vec<DVec3> {
    let poles = [DVec3::Y, DVec3::NEG_Y].into_iter();
    let height = 0.2f64.sqrt();
    match faces {
        4 => poles.take(1).chain(ring(3, -1.0 / 3.0, 0.0)).collect(),
        8 => poles.chain(ring(4, 0.0, 0.0)).collect(),
        20 => poles.chain(ring(5, height, 0.0)).chain(ring(5, -height, 0.1)).collect(),
        _ => faces_of(if faces == 6 { 8 } else { 20 })
            .into_iter()
            .map(|(normal, _)| normal)
            .collect(),
    }
}

/// Each face's normal, and its corners counter-clockwise.
pub fn faces_of(count: u32) -> Vec<(DVec3, Vec<DVec3>)> {
    let vertices = corners(count);
    let normals = match count {
        6 => corners(8),
        12 => corners(20),
        // The other polyhedra have triangular faces: three corners that are all neighbours.
        _ => {
            let edge =
                vertices[1..].iter().map(|other| other.distance(vertices[0])).fold(2.0, f64::min)
                    + 1e-9;
            let all = (0..vertices.len())
                .flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
            let faces = all
                .map(|face| face.map(|index| vertices[index]))
                .filter(|[a, b, c]| a.distance(*b).max(b.distance(*c)).max(c.distance(*a)) < edge);
            faces
                .map(|[a, b, c]| {
                    (a + b + c).normalize().map(|part| if part.abs() < 1e-12 { 0.0 } else { part })
                })
                .collect()
        }
    };
    let face = |normal: DVec3| {
        let height = vertices.iter().map(|corner| corner.dot(normal)).fold(0.0, f64::max) - 1e-9;
        let mut corners: Vec<_> =
            vertices.iter().copied().filter(|corner| corner.dot(normal) > height).collect();
        corners.sort_by(|a, b| {
            on_face(*a, normal).to_angle().total_cmp(&on_face(*b, normal).to_angle())
        });
        (normal, corners)
    };
    normals.into_iter().map(face).collect()
}

/// A point's coordinates in a face's plane: rightward and upward, seen from outside.
fn on_face(point: DVec3, normal: DVec3) -> DVec2 {
    let up = if normal.y.abs() > 0.999 {
        DVec3::NEG_Z * normal.y
    } else {
        DVec3::Y.reject_from(normal).normalize()
    };
    DVec2::new(point.dot(up.cross(normal)), point.dot(up))
}

fn plan(settings: &Settings) -> Planned {
    let mut mesh = Mesh::default();
    for (normal, corners) in faces_of(settings.get(&FACES)) {
        let first = mesh.positions.len() as u32;
        for corner in &corners {
            let uv = 0.5 + 0.5 * on_face(*corner, normal).normalize();
            mesh.add_vertex(
                (corner * settings.get(&RADIUS)).as_vec3(),
                normal.as_vec3(),
                uv.as_vec2(),
            );
        }
        mesh.triangles
            .extend((2..corners.len() as u32).map(|next| [first, first + next - 1, first + next]));
    }
    mesh.end_part();
    Ok(Box::new(mesh))
}

/// The exact size, from the number of sides of a face and the number of faces at a corner.
fn exact(settings: &Settings) -> Size {
    let faces = f64::from(settings.get(&FACES));
    let radius = settings.get(&RADIUS);
    let (sides, meeting) = match settings.get(&FACES) {
        4 => (3.0, 3.0),
        6 => (4.0, 3.0),
        8 => (3.0, 4.0),
        12 => (5.0, 3.0),
        _ => (3.0, 5.0),
    };
    let inradius = radius / (PI / sides).tan() / (PI / meeting).tan();
    let area =
        faces * sides / 2.0 * (radius * radius - inradius * inradius) * (2.0 * PI / sides).sin();
    Size { area, volume: area * inradius / 3.0 }
}
