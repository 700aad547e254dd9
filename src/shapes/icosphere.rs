//! An icosahedron whose faces are subdivided and projected onto a sphere. Its UVs are a sphere's.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::Drawing;
use super::builders::Plan;
use super::polyhedron::{RADIUS, faces_of};
use super::sphere::ball;
use super::{Bend, ShapeKind};
use crate::mesh::{Mesh, Welder};
use crate::param::{Choice, KeyProblem, Param, params};

pub static ICOSPHERE: ShapeKind = ShapeKind {
    name: Choice::new("icosphere", "Icosphere"),
    params: &params![RADIUS, SUBDIVISIONS],
    parts: &[],
    complete: |_| {},
    bends: Some(|settings| {
        vec![Bend { doubles: true, ..Bend::new(&SUBDIVISIONS, settings.get(&RADIUS), FACE_WIDTH) }]
    }),
    plan: |settings| {
        Ok(Box::new(Icosphere {
            radius: settings.get(&RADIUS),
            steps: 1 << settings.get(&SUBDIVISIONS),
        }))
    },
    exact: Some(|settings| ball(settings.get(&RADIUS))),
};

static SUBDIVISIONS: Param<u32> = Param::count("subdivisions", "Subdivisions", 3)
    .range(0.0, 20.0)
    .step(0.04)
    .help("How many times each of the 20 triangles is split into four.");

/// The diameter of a face's circle over its distance from the centre: 2 · (3 − √5).
const FACE_WIDTH: f64 = 1.5279;

struct Icosphere {
    radius: f64,
    /// The number of steps along an edge of the icosahedron.
    steps: u32,
}

impl Plan for Icosphere {
    fn triangles(&self) -> u64 {
        20 * u64::from(self.steps).pow(2)
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        let mut mesh = Mesh::default();
        let mut welder = Welder::with_capacity(0);
        let steps = self.steps;
        for (_, corners) in faces_of(20) {
            // On an edge one term is zero, so both faces get the same bits.
            let point = |[b, c]: [u32; 2]| {
                (corners[0] * f64::from(steps - b - c)
                    + corners[1] * f64::from(b)
                    + corners[2] * f64::from(c))
                .normalize()
                    + 0.0
            };
            for (b, c) in (0..steps).flat_map(|b| (0..steps - b).map(move |c| (b, c))) {
                let inverted =
                    (b + c + 1 < steps).then_some([[b + 1, c], [b + 1, c + 1], [b, c + 1]]);
                for lattice in
                    [Some([[b, c], [b + 1, c], [b, c + 1]]), inverted].into_iter().flatten()
                {
                    let normals = lattice.map(point);
                    let uvs = uvs(normals).map(|uv| uv.as_vec2() + 0.0);
                    let indices = [0, 1, 2].map(|corner| {
                        let (normal, uv) = (normals[corner], uvs[corner]);
                        let key = normal.as_vec3().extend(uv.x).to_array().map(f32::to_bits);
                        welder.number(key, || {
                            mesh.add_vertex((normal * self.radius).as_vec3(), normal.as_vec3(), uv);
                        })
                    });
                    mesh.triangles.push(indices);
                }
            }
        }
        mesh.end_part();
        Ok(mesh)
    }
}

/// Spherical UVs for a triangle. One that lies across the seam reaches a little past 0 or 1, so
/// that the image is not smeared.
fn uvs(normals: [DVec3; 3]) -> [DVec2; 3] {
    let u = |normal: DVec3| 0.5 + normal.x.atan2(normal.z) / TAU;
    let middle = u(normals.iter().sum());
    let uvs = normals.map(|normal| {
        DVec2::new(
            u(normal) + (middle - u(normal)).round(),
            0.5 + normal.y.clamp(-1.0, 1.0).asin() / PI,
        )
    });
    [0, 1, 2].map(|corner| {
        let is_pole = normals[corner].x == 0.0 && normals[corner].z == 0.0;
        if is_pole {
            uvs[corner].with_x(uvs[(corner + 1) % 3].x.midpoint(uvs[(corner + 2) % 3].x))
        } else {
            uvs[corner]
        }
    })
}
