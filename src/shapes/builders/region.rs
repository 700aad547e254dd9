//! Regions of the plane, given by contours that have the region on their left.

use clipper2_rust::{
    EndType, FillRule, JoinType, Path64, Paths64, Point64, inflate_paths_64, simplify_paths,
    union_subjects_64,
};
use foldhash::HashSet;
use glam::{DVec2, dvec2};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::signed_area;

/// The corners of a closed contour. The last is not the first again.
pub type Polygon = Vec<DVec2>;

/// The cells of an [`IntegerGrid`] along a region's longer side. 32-bit floats keep them apart.
const CELLS: f64 = (1 << 21) as f64;
/// Details of fewer cells than this are rounding errors.
const NOISE: f64 = 3.0;

/// The lowest and the highest corner of the box round some points.
pub fn extent(points: impl Iterator<Item = DVec2>) -> [DVec2; 2] {
    points.fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// The integer coordinates that Clipper works in.
#[derive(Clone, Copy)]
pub struct IntegerGrid {
    origin: DVec2,
    cell: f64,
}

impl IntegerGrid {
    /// A grid for these points. Its cell is a power of two, so that round numbers stay exact.
    pub fn round(points: impl Iterator<Item = DVec2>) -> Self {
        let [low, high] = extent(points);
        let cell = ((high - low).max_element().max(1e-30) / CELLS).log2().ceil().exp2();
        Self { origin: (low / cell).round() * cell, cell }
    }

    pub fn path(self, points: impl Iterator<Item = DVec2>) -> Path64 {
        let cells = points.map(|point| ((point - self.origin) / self.cell).round().as_i64vec2());
        cells.map(|cell| Point64::new(cell.x, cell.y)).collect()
    }

    /// The contours of a region that Clipper has made, without slivers and without points where they touch.
    pub fn contours(self, paths: Paths64) -> Vec<Polygon> {
        let mut paths =
            union_subjects_64(&simplify_paths(&paths, NOISE / 2.0, true), FillRule::Positive);
        // Where two corners touch, four walls would share an edge. A hair's breadth joins them.
        for _ in 0..3 {
            if triangulate(&self.polygons(&paths)).is_none() {
                paths =
                    inflate_paths_64(&paths, NOISE, JoinType::Miter, EndType::Polygon, 2.0, 0.0);
            } else {
                break;
            }
        }
        self.polygons(&paths)
    }

    fn polygons(self, paths: &Paths64) -> Vec<Polygon> {
        let point = |cell: &Point64| self.origin + dvec2(cell.x as f64, cell.y as f64) * self.cell;
        let is_wide = |polygon: &Polygon| {
            let [low, high] = extent(polygon.iter().copied());
            signed_area(polygon).abs() > NOISE * self.cell * low.distance(high)
        };
        paths.iter().map(|path| path.iter().map(point).collect()).filter(is_wide).collect()
    }
}

/// What is left of a region when its edges move inward by `distance`.
pub fn inset(contours: &[Polygon], distance: f64) -> Vec<Polygon> {
    let grid = IntegerGrid::round(contours.iter().flatten().copied());
    let paths = Vec::from_iter(contours.iter().map(|contour| grid.path(contour.iter().copied())));
    let cells = -distance / grid.cell;
    grid.contours(inflate_paths_64(&paths, cells, JoinType::Miter, EndType::Polygon, 2.0, 0.0))
}

/// The constrained Delaunay triangulation of a region, counter-clockwise. Its indices run on from one contour
/// to the next. It is `None` if contours cross or touch, or if one has the region on both sides.
pub fn triangulate(contours: &[Polygon]) -> Option<Vec<[u32; 3]>> {
    let points = contours
        .iter()
        .flatten()
        .map(|point| spade::mitigate_underflow(Point2::new(point.x, point.y)));
    let points = Vec::from_iter(points);
    let mut edges = Vec::with_capacity(points.len());
    for contour in contours {
        let first = edges.len();
        edges.extend((0..contour.len()).map(|at| [first + at, first + (at + 1) % contour.len()]));
    }
    if HashSet::from_iter(
        points.iter().map(|point| [point.x, point.y].map(|own| (own + 0.0).to_bits())),
    )
    .len()
        < points.len()
    {
        return None;
    }
    let mut crosses = false;
    let mesh =
        ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(points, edges.clone(), |_| {
            crosses = true
        });
    let mesh = mesh.ok().filter(|_| !crosses)?;

    // An edge that is not there whole has been split by a corner that touches it.
    let edge = |ends: &[usize; 2]| {
        let [from, to] = ends.map(FixedVertexHandle::from_index);
        mesh.get_edge_from_neighbors(from, to)
    };
    let edges = edges.iter().map(edge).collect::<Option<Vec<_>>>()?;
    let mut is_inside = vec![false; mesh.num_all_faces()];
    let mut waiting = Vec::from_iter(edges.iter().map(|edge| edge.face()));
    let mut triangles = Vec::new();
    while let Some(face) = waiting.pop() {
        if !std::mem::replace(&mut is_inside[face.index()], true) {
            let face = face.as_inner()?;
            triangles.push(face.vertices().map(|vertex| vertex.index() as u32));
            let open = face.adjacent_edges().into_iter().filter(|edge| !edge.is_constraint_edge());
            waiting.extend(open.map(|edge| edge.rev().face()));
        }
    }
    edges.iter().all(|edge| !is_inside[edge.rev().face().index()]).then_some(triangles)
}
