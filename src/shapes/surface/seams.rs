//! Finds the poles and the seams of a surface, and gives their vertices exactly one position.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::sheet::Sheet;
use crate::mesh::{HalfEdge, join_faces, numbered};

/// The widest gap that is closed, as a fraction of the surface's size. It allows for a π of 3.1416.
const MAX_GAP: f32 = 1e-4;
/// A gap is also at most this fraction of the edges beside it, so that fine detail is never merged.
const MAX_GAP_PER_EDGE: f32 = 0.1;
/// The most pieces that a surface is cut into at its poles.
const MAX_SHEETS: usize = 1000;

/// How close two vertices of a surface have to be to count as one.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub centre: DVec3,
    /// What rounding to 32 bits alone can do.
    rounding: f32,
    widest: f32,
}

impl Tolerance {
    pub fn of(positions: &[Vec3]) -> Self {
        let union = |[a, b]: [Vec3; 2], [c, d]: [Vec3; 2]| [a.min(c), b.max(d)];
        let empty = [Vec3::MAX, Vec3::MIN];
        let boxes = positions
            .par_chunks(1 << 16)
            .map(|chunk| chunk.iter().fold(empty, |sum, point| union(sum, [*point; 2])));
        let [low, high] = boxes.reduce(|| empty, union);
        Self {
            centre: low.midpoint(high).as_dvec3(),
            rounding: 2.0 * f32::EPSILON * high.max(-low).max_element(),
            widest: MAX_GAP * low.distance(high),
        }
    }

    fn beside_edge(self, length: f32) -> f32 {
        (MAX_GAP_PER_EDGE * length).min(self.widest).max(self.rounding)
    }
}

/// How the sheets of a surface hang together. The lists have an entry for each sheet.
pub struct Seams {
    /// The index of the connected surface that the sheet belongs to.
    pub shell: Vec<usize>,
    /// Whether the sheet faces against the first of its shell.
    pub is_reversed: Vec<bool>,
    /// Whether the sheet's shell bounds a volume.
    pub is_closed: Vec<bool>,
    pub is_one_sided: bool,
}

/// Whether a column or a row is one point, unlike the next.
fn is_pole(sheet: &Sheet, axis: usize, [at, next]: [usize; 2], tolerance: Tolerance) -> bool {
    let distances = |at: usize| {
        let mut points = sheet.line(axis, at).map(|vertex| sheet.positions[vertex]).peekable();
        let first = points.peek().copied().unwrap_or_default();
        points.map(move |point| point.distance(first))
    };
    distances(at).all(|distance| distance <= tolerance.widest.max(tolerance.rounding)) && {
        let [width, next_width] = [at, next].map(|at| distances(at).fold(0.0, f32::max));
        width <= MAX_GAP_PER_EDGE * next_width && next_width > 0.0
    }
}

/// The steps of the rectangles that a sheet's inner poles cut it into.
pub fn between_poles(sheet: &Sheet, tolerance: Tolerance) -> Vec<[[u32; 2]; 2]> {
    let [along_u, along_v] = [0, 1].map(|axis| {
        let last = sheet.size[axis] - 1;
        let is_inner_pole = |at: &usize| {
            [at - 1, at + 1].iter().all(|next| is_pole(sheet, axis, [*at, *next], tolerance))
        };
        let cuts =
            Vec::from_iter([0].into_iter().chain((1..last).filter(is_inner_pole)).chain([last]));
        Vec::from_iter(cuts.windows(2).map(|ends| [ends[0] as u32, ends[1] as u32]))
    });
    if along_u.len() * along_v.len() > MAX_SHEETS {
        return vec![sheet.steps];
    }
    along_v.iter().flat_map(|v| along_u.iter().map(move |u| [*u, *v])).collect()
}

fn close_poles(sheet: &mut Sheet, tolerance: Tolerance) {
    for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let last = sheet.size[axis] - 1;
        let lines = if end == 0 { [0, 1] } else { [last, last - 1] };
        sheet.poles[axis][end] = is_pole(sheet, axis, lines, tolerance);
        if sheet.poles[axis][end] {
            let vertices = Vec::from_iter(sheet.line(axis, lines[0]));
            let pole = sheet.positions[vertices[0]];
            vertices.into_iter().for_each(|vertex| sheet.positions[vertex] = pole);
        }
    }
}

/// The vertices round a sheet, counter-clockwise.
fn rim(sheet: &Sheet) -> Vec<usize> {
    let [columns, rows] = sheet.size;
    let sides = (sheet.line(1, 0).skip(1))
        .chain(sheet.line(0, columns - 1).skip(1))
        .chain(sheet.line(1, rows - 1).rev().skip(1))
        .chain(sheet.line(0, 0).rev().skip(1));
    sides.collect()
}

/// The length of the shortest edge at a vertex that has not collapsed into a pole.
fn shortest_edge(sheet: &Sheet, vertex: usize) -> f32 {
    let columns = sheet.size[0];
    let neighbours = [
        (!vertex.is_multiple_of(columns)).then(|| vertex - 1),
        (vertex % columns + 1 < columns).then_some(vertex + 1),
        vertex.checked_sub(columns),
        Some(vertex + columns),
    ];
    let points = neighbours.into_iter().filter_map(|other| sheet.positions.get(other?));
    let lengths = points.map(|point| point.distance(sheet.positions[vertex]));
    lengths.filter(|length| *length > 0.0).fold(f32::MAX, f32::min)
}

/// Moves each point onto an earlier one that lies within the reach of both.
fn weld(points: &mut [(Vec3, f32)]) {
    // No seam is likely to be perpendicular to this direction, so few points have the same depth along it.
    let direction = DVec3::new(0.473, 0.691, 0.5466);
    let depths = Vec::from_iter(points.iter().map(|(point, _)| point.as_dvec3().dot(direction)));
    let mut order = Vec::from_iter(0..points.len());
    order.sort_by(|a, b| depths[*a].total_cmp(&depths[*b]));
    for (rank, &index) in order.iter().enumerate() {
        let (point, reach) = points[index];
        let earlier = order[..rank].iter().rev();
        let near = earlier.take_while(|other| depths[index] - depths[**other] <= f64::from(reach));
        let mut candidates = near.map(|other| points[*other]);
        if let Some((twin, _)) =
            candidates.find(|(other, own)| other.distance(point) <= reach.min(*own))
        {
            points[index].0 = twin;
        }
    }
}

/// Closes the poles and the seams of all sheets.
pub fn close(sheets: &mut [Sheet], tolerance: Tolerance) -> Seams {
    sheets.iter_mut().for_each(|sheet| close_poles(sheet, tolerance));
    let rims = Vec::from_iter(sheets.iter().map(rim));
    let mut points = Vec::from_iter(sheets.iter().zip(&rims).flat_map(|(sheet, rim)| {
        let reach = |vertex: usize| tolerance.beside_edge(shortest_edge(sheet, vertex));
        rim.iter().map(move |vertex| (sheet.positions[*vertex], reach(*vertex)))
    }));
    weld(&mut points);
    let (numbers, count) =
        numbered(points.iter().map(|(point, _)| point.to_array().map(f32::to_bits)));

    let mut edges = Vec::new();
    let mut first = 0;
    for ((sheet, rim), face) in sheets.iter_mut().zip(&rims).zip(0..) {
        for (at, vertex) in rim.iter().enumerate() {
            sheet.positions[*vertex] = points[first + at].0;
            let [from, to] = [at, (at + 1) % rim.len()].map(|at| numbers[first + at]);
            edges.extend((from != to).then_some([HalfEdge { from, to, face }]));
        }
        first += rim.len();
    }
    let joined = join_faces(edges.iter().copied(), count, sheets.len());
    let shell = Vec::from_iter(joined.partition.set_of.iter().map(|set| *set as usize));
    let mut is_shell_closed = vec![true; sheets.len()];
    let open = joined.boundary.iter().chain(&joined.non_manifold).map(|edge| &edge.face);
    open.chain(&joined.one_sided).for_each(|sheet| is_shell_closed[shell[*sheet as usize]] = false);
    Seams {
        is_closed: shell.iter().map(|shell| is_shell_closed[*shell]).collect(),
        is_reversed: joined.partition.flips,
        is_one_sided: !joined.one_sided.is_empty(),
        shell,
    }
}
