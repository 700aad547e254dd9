//! Extrudes a region of the XY plane along Z, with an optional bevel at both ends.

use glam::{DVec2, Vec2, Vec3};

use super::region::{Polygon, extent, inset, triangulate};
use super::{CREASE_COSINE, MIN_RELATIVE_STEP};
use crate::mesh::{Mesh, Smoothing};
use crate::param::{Choice, KeyProblem, Param, Settings, TINY};
use crate::shapes::keys::{BACK, FRONT, SIDE};
use crate::shapes::too_fine;
use crate::text::{number, tr};

pub const EXTRUDED_PARTS: &[Choice] = &[FRONT, BACK, SIDE, Choice::new("bevel", "Bevel")];

pub static DEPTH: Param<f64> =
    Param::number("depth", "Depth", 0.2).at_least(TINY).help("The thickness, along Z.");
pub static CHAMFER: Param<f64> = Param::number("bevel", "Bevel", 0.0)
    .at_least(0.0)
    .step(0.001)
    .help("Cuts the edges of the front and the back off at 45°, by this much.");

/// The bevel's crease angle in degrees, which keeps it apart from the faces beside it.
const BEVEL_CREASE: f64 = 30.0;

/// The depth and the bevel of an extrusion.
#[derive(Clone, Copy)]
pub struct Extruder {
    half_depth: f64,
    bevel: f64,
}

/// The contours as 32-bit floats will have them, so that no triangle loses its area afterward.
pub fn rounded(mut contours: Vec<Polygon>) -> Vec<Polygon> {
    for contour in &mut contours {
        contour.iter_mut().for_each(|point| *point = point.as_vec2().as_dvec2());
        contour.dedup();
        if contour.len() > 1 && contour.first() == contour.last() {
            contour.pop();
        }
    }
    contours
}

impl Extruder {
    pub fn new(settings: &Settings) -> Result<Self, KeyProblem> {
        let (half_depth, bevel) = (settings.get(&DEPTH) / 2.0, settings.get(&CHAMFER));
        if bevel >= half_depth * (1.0 - MIN_RELATIVE_STEP) {
            let cause = tr!(
                "`bevel` is {found}, which leaves no side of a `depth` of {depth}.",
                found = number(bevel),
                depth = number(2.0 * half_depth)
            );
            return Err(CHAMFER.problem(cause, tr!("Keep `bevel` below half of `depth`.")));
        }
        Ok(Self { half_depth, bevel })
    }

    /// The solid over a region, whose parts are [`EXTRUDED_PARTS`].
    pub fn mesh(self, contours: Vec<Polygon>) -> Result<Mesh, KeyProblem> {
        let outer = rounded(contours);
        let inner =
            if self.bevel > 0.0 { rounded(inset(&outer, self.bevel)) } else { outer.clone() };
        if inner.is_empty() {
            let cause = tr!(
                "A `bevel` of {found} leaves nothing of the front.",
                found = number(self.bevel)
            );
            return Err(CHAMFER.problem(cause, tr!("Lower `bevel`.")));
        }
        let [low, high] = extent(outer.iter().flatten().copied());
        let shoulder = self.half_depth - self.bevel;
        let mut mesh = Mesh::default();
        // Adds triangles at the front for a sign of 1, or their mirror image at the back for −1.
        let add = |mesh: &mut Mesh,
                   points: &[(DVec2, f64)],
                   triangles: &[[u32; 3]],
                   sign: f64,
                   normal: Vec3| {
            let first = mesh.positions.len() as u32;
            for (point, z) in points {
                let uv = (point - low) / (high - low);
                let uv = if sign > 0.0 { uv } else { uv.with_x(1.0 - uv.x) };
                mesh.add_vertex(point.extend(sign * z).as_vec3(), normal, uv.as_vec2());
            }
            let wound =
                triangles.iter().map(|&[a, b, c]| if sign > 0.0 { [a, b, c] } else { [a, c, b] });
            mesh.triangles.extend(wound.map(|triangle| triangle.map(|at| first + at)));
        };
        let at_height = |contours: &[Polygon], z: f64| {
            Vec::from_iter(contours.iter().flatten().map(|point| (*point, z)))
        };

        let cap = triangulate(&inner).ok_or_else(too_fine)?;
        for sign in [1.0, -1.0] {
            add(&mut mesh, &at_height(&inner, self.half_depth), &cap, sign, Vec3::Z * sign as f32);
            mesh.end_part();
        }
        outer.iter().for_each(|contour| add_wall(&mut mesh, contour, shoulder));
        mesh.end_part();
        if self.bevel > 0.0 {
            // The band between the two outlines is a region too, whatever has vanished of the inner one.
            let holes = Vec::from_iter(
                inner.iter().map(|contour| Vec::from_iter(contour.iter().rev().copied())),
            );
            let band = triangulate(&[&outer[..], &holes].concat()).ok_or_else(too_fine)?;
            let points = [at_height(&outer, shoulder), at_height(&holes, self.half_depth)].concat();
            [1.0, -1.0]
                .into_iter()
                .for_each(|sign| add(&mut mesh, &points, &band, sign, Vec3::ZERO));
            mesh.make_normals(Smoothing::Crease(BEVEL_CREASE), |_, _| Ok(()))
                .map_err(|_| too_fine())?;
        }
        mesh.end_part();
        Ok(mesh)
    }
}

/// Adds the wall along a contour, from −`height` to `height`. An image goes once round it.
fn add_wall(mesh: &mut Mesh, contour: &[DVec2], height: f64) {
    let count = contour.len();
    let edge = |at: usize| contour[(at + 1) % count] - contour[at % count];
    let perimeter: f64 = (0..count).map(|at| edge(at).length()).sum();
    let is_smooth = |corner: usize| {
        edge(corner + count - 1).normalize().dot(edge(corner).normalize()) > CREASE_COSINE
    };
    let add_column = |mesh: &mut Mesh, corner: usize, own_edge: usize, length: f64| {
        // The longer edge counts for more, so that a straight wall beside a curve stays flat.
        let along = if is_smooth(corner) {
            edge(corner + count - 1) + edge(corner)
        } else {
            edge(own_edge)
        };
        let normal = (-along.perp().normalize()).extend(0.0).as_vec3();
        let [_, front] = [(-height, 0.0), (height, 1.0)].map(|(z, v)| {
            let uv = Vec2::new((length / perimeter) as f32, v);
            mesh.add_vertex(contour[corner % count].extend(z).as_vec3(), normal, uv)
        });
        front - 1
    };
    let mut length = 0.0;
    for at in 0..count {
        let start = if at > 0 && is_smooth(at) {
            mesh.positions.len() as u32 - 2
        } else {
            add_column(mesh, at, at, length)
        };
        length += edge(at).length();
        let end = add_column(mesh, at + 1, at, length);
        mesh.triangles.extend([[start, end, end + 1], [start, end + 1, start + 1]]);
    }
}
