//! A rectangle of a surface's grid: its vertices and its triangles.

use glam::{DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::{COORDINATES, Closure, Surface};
use crate::formula::Evaluator;
use crate::mesh::{Mesh, renumber};
use crate::param::{HUGE, KeyProblem};
use crate::text::{brief, tr};

/// The rows of one parallel task, and the columns that are evaluated together.
const BAND: usize = 32;
const LANES: usize = 128;
/// How far into its cell a vertex looks for a normal, where the surface has none at the vertex itself.
const NUDGE: f64 = 1e-3;

/// The vertices of a rectangle of the grid, row by row. A column has one `u`, and a row one `v`.
pub struct Sheet {
    /// The first and the last step of u, and those of v.
    pub steps: [[u32; 2]; 2],
    /// The number of columns and of rows.
    pub size: [usize; 2],
    pub positions: Vec<Vec3>,
    /// The normals, or zero where the derivatives give none.
    normals: Vec<Vec3>,
    /// Whether the first and the last column are poles, and whether those rows are.
    pub poles: [[bool; 2]; 2],
}

impl Surface {
    /// The value of u or v at a step, which may be fractional. It is exact at the ends.
    fn parameter(&self, axis: usize, step: f64) -> f64 {
        let ([from, to], share) = (self.ranges[axis], step / f64::from(self.steps[axis]));
        from * (1.0 - share) + to * share
    }

    /// The position and the normal in one lane of an evaluator that has run. The normal may be zero.
    #[inline]
    fn vertex(&self, evaluator: &Evaluator, lane: usize) -> (DVec3, Vec3) {
        let [x, y, z] = [0, 1, 2].map(|formula| evaluator.result(formula)[lane]);
        let along_u = DVec3::new(x.gradient.x, y.gradient.x, z.gradient.x);
        let along_v = DVec3::new(x.gradient.y, y.gradient.y, z.gradient.y);
        let normal = along_u.cross(along_v);
        let square = normal.length_squared();
        let is_regular = square > 1e-18 * along_u.length_squared() * along_v.length_squared()
            && square.is_finite();
        // A range that runs backward mirrors the grid, whose triangles then face the other way.
        let sign = if self.is_mirrored() { -1.0 } else { 1.0 };
        let normal = if is_regular { normal * (sign / square.sqrt()) } else { DVec3::ZERO };
        (DVec3::new(x.value, y.value, z.value), normal.as_vec3() + 0.0)
    }

    fn normal_at(&self, step: DVec2) -> Vec3 {
        let mut evaluator = Evaluator::new(&self.formulas, &[self.parameter(0, step.x)]);
        evaluator.run(self.parameter(1, step.y));
        self.vertex(&evaluator, 0).1
    }

    /// Whether exactly one range runs backward, so that the grid's triangles face against ∂/∂u × ∂/∂v.
    pub(super) fn is_mirrored(&self) -> bool {
        let [[u0, u1], [v0, v1]] = self.ranges;
        (u0 < u1) != (v0 < v1)
    }
}

fn is_usable(coordinate: f64) -> bool {
    coordinate.abs() <= HUGE
}

fn unusable(position: DVec3, u: f64, v: f64) -> KeyProblem {
    let axis = (0..3).find(|axis| !is_usable(position[*axis])).unwrap_or(0);
    let (key, u, v) = (COORDINATES[axis].key(), brief(u), brief(v));
    let (cause, cure) = if position[axis].is_nan() {
        (
            tr!("`{key}` is NaN (not a number) at u = {u}, v = {v}.", key = key, u = u, v = v),
            tr!(
                "Look for a root, a power or a logarithm of a negative number, and narrow the range. For 0/0 at one point, change the steps by one, so that no vertex lies there."
            ),
        )
    } else {
        (
            tr!("`{key}` is infinite or beyond 1e9 at u = {u}, v = {v}.", key = key, u = u, v = v),
            tr!("Look for a division by 0, or the logarithm of 0, and narrow the range."),
        )
    };
    COORDINATES[axis].problem(cause, cure)
}

impl Sheet {
    /// Evaluates the surface from the first to the last of `steps`.
    pub fn sample(surface: &Surface, steps: [[u32; 2]; 2]) -> Result<Self, KeyProblem> {
        let size @ [columns, rows] = steps.map(|[first, last]| (last - first) as usize + 1);
        let parameter =
            |axis: usize, at: usize| surface.parameter(axis, f64::from(steps[axis][0]) + at as f64);
        let us = Vec::from_iter((0..columns).map(|column| parameter(0, column)));
        let mut positions = bytemuck::zeroed_vec::<Vec3>(columns * rows);
        let mut normals = bytemuck::zeroed_vec::<Vec3>(columns * rows);
        let bands =
            positions.par_chunks_mut(BAND * columns).zip(normals.par_chunks_mut(BAND * columns));
        let failure = bands.enumerate().find_map_first(|(band, (positions, normals))| {
            for (chunk, us) in us.chunks(LANES).enumerate() {
                let mut evaluator = Evaluator::new(&surface.formulas, us);
                for row in 0..positions.len() / columns {
                    let v = parameter(1, band * BAND + row);
                    evaluator.run(v);
                    for (lane, u) in us.iter().enumerate() {
                        let (position, normal) = surface.vertex(&evaluator, lane);
                        if !position.to_array().into_iter().all(is_usable) {
                            return Some(unusable(position, *u, v));
                        }
                        let index = row * columns + chunk * LANES + lane;
                        (positions[index], normals[index]) = (position.as_vec3() + 0.0, normal);
                    }
                }
            }
            None
        });
        failure.map_or(Ok(Self { steps, size, positions, normals, poles: Default::default() }), Err)
    }

    /// The vertices of a column for the axis 0, or of a row for the axis 1.
    pub fn line(
        &self,
        axis: usize,
        at: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        let [columns, rows] = self.size;
        let (first, stride, count) =
            if axis == 0 { (at, columns, rows) } else { (at * columns, 1, columns) };
        (0..count).map(move |step| first + step * stride)
    }

    /// How the edges meet, once the seams are closed.
    pub fn closure(&self) -> Closure {
        let wraps = |axis: usize| {
            let mut pairs = self.line(axis, 0).zip(self.line(axis, self.size[axis] - 1));
            pairs.all(|(first, last)| self.positions[first] == self.positions[last])
        };
        Closure { wraps: [0, 1].map(wraps), poles: self.poles, ..Closure::default() }
    }

    /// The triangles that have an area, counter-clockwise with u to the right and v upward.
    fn triangles(&self) -> Vec<[u32; 3]> {
        let columns = self.size[0];
        let mut triangles =
            bytemuck::zeroed_vec::<[u32; 3]>(2 * (columns - 1) * (self.size[1] - 1));
        let has_area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize].as_dvec3());
            (b - a).cross(c - a) != DVec3::ZERO
        };
        let rows = triangles.par_chunks_mut(2 * (columns - 1)).enumerate();
        let is_row_whole = Vec::from_par_iter(rows.map(|(row, triangles)| {
            for (column, pair) in triangles.as_chunks_mut().0.iter_mut().enumerate() {
                let low = (row * columns + column) as u32;
                let high = low + columns as u32;
                *pair = [[low, low + 1, high + 1], [low, high + 1, high]];
            }
            triangles.iter().all(has_area)
        }));
        if is_row_whole.contains(&false) {
            triangles.retain(|triangle| {
                is_row_whole[triangle[0] as usize / columns] || has_area(triangle)
            });
        }
        triangles
    }

    /// Where a vertex lies on the grid, in steps. A pole has a vertex for each of its triangles, which lies
    /// in the middle of that triangle's cell, so that an image is not twisted.
    fn place(&self, vertex: usize) -> DVec2 {
        let at = [vertex % self.size[0], vertex / self.size[0]];
        let shift = |axis: usize| match self.poles[axis] {
            [true, _] if at[axis] == 0 => 0.5,
            [_, true] if at[axis] == self.size[axis] - 1 => -0.5,
            _ => 0.0,
        };
        let place = |axis: usize| {
            let [first, last] = self.steps[axis].map(f64::from);
            (first + at[axis] as f64 + shift(1 - axis)).clamp(first, last)
        };
        DVec2::new(place(0), place(1))
    }

    pub fn into_mesh(mut self, surface: &Surface) -> Mesh {
        let mut triangles = self.triangles();
        let [columns, rows] = self.size;
        let whole = glam::UVec2::from(surface.steps).as_dvec2();
        let [first, last] =
            [0, 1].map(|end| DVec2::from(self.steps.map(|ends| f64::from(ends[end]))));
        let mut uvs = bytemuck::zeroed_vec::<Vec2>(columns * rows);
        uvs.par_chunks_mut(columns).enumerate().for_each(|(row, uvs)| {
            for (column, uv) in uvs.iter_mut().enumerate() {
                *uv = ((first + DVec2::new(column as f64, row as f64)) / whole).as_vec2();
            }
        });
        for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let line = self.line(axis, end * (self.size[axis] - 1));
            for vertex in line.filter(|_| self.poles[axis][end]) {
                self.normals[vertex] = Vec3::ZERO;
                uvs[vertex] = (self.place(vertex) / whole).as_vec2();
            }
        }
        let mut normals = std::mem::take(&mut self.normals);
        let lacking =
            normals.par_iter_mut().enumerate().filter(|(_, normal)| **normal == Vec3::ZERO);
        let lacks_any = lacking.map(|(vertex, normal)| {
            let place = self.place(vertex);
            let inward = DVec2::select(place.cmplt(last), DVec2::ONE, DVec2::NEG_ONE);
            *normal = surface.normal_at(place + NUDGE * inward);
            *normal == Vec3::ZERO
        });
        let lacks_any = lacks_any.reduce(|| false, |a, b| a || b);

        let is_whole = triangles.len() == 2 * (columns - 1) * (rows - 1);
        let used = if is_whole { None } else { renumber(triangles.as_flattened_mut(), uvs.len()) };
        let mut mesh =
            Mesh { positions: self.positions, normals, uvs, triangles, ..Mesh::default() };
        used.into_iter().for_each(|used| mesh.select_vertices(&used));
        if lacks_any {
            let given = std::mem::take(&mut mesh.normals);
            mesh.average_face_normals();
            let pairs =
                mesh.normals.iter_mut().zip(given).filter(|(_, given)| *given != Vec3::ZERO);
            pairs.for_each(|(normal, given)| *normal = given);
        }
        mesh
    }
}
