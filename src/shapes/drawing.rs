//! A flat drawing, as an SVG file or a font gives it, and the region that it covers.

use std::path::Path;
use std::sync::Arc;

use clipper2_rust::{ClipType, FillRule, Paths64, boolean_op_64, union_subjects_64};
use glam::DVec2;

use super::builders::{IntegerGrid, Polygon};
use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

/// The most points that the curves of a drawing may come to.
pub const MAX_POINTS: usize = 200_000;

/// What a shape needs from the disk.
pub enum DrawingSource {
    Svg(Arc<Path>),
    Text { text: Arc<str>, font: Option<Arc<Path>> },
}

/// A cubic Bézier curve, by its control points.
pub type Curve = [DVec2; 4];

/// Layers of paint, from the bottom. Y is up.
#[derive(Default)]
pub struct Drawing {
    pub layers: Vec<Layer>,
}

/// One step of a drawing.
pub enum Layer {
    /// Closed contours that add to the region, or that erase what is under them.
    Fill { contours: Vec<Vec<Curve>>, is_even_odd: bool, erases: bool },
    /// A drawing that counts only within another.
    Clipped { content: Drawing, clip: Drawing },
}

pub fn line(from: DVec2, to: DVec2) -> Curve {
    [from, from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0), to]
}

pub fn quadratic([from, control, to]: [DVec2; 3]) -> Curve {
    [from, from.lerp(control, 2.0 / 3.0), to.lerp(control, 2.0 / 3.0), to]
}

pub fn too_many_points() -> Problem {
    Problem::new(
        tr!("The outline has more than {limit} points.", limit = grouped(MAX_POINTS as u64)),
        tr!("Simplify the drawing, or raise `tolerance`."),
    )
}

/// The chords that keep within `tolerance` of a curve, by Wang's formula.
fn step_count([a, b, c, d]: Curve, tolerance: f64) -> usize {
    let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
    ((0.75 * bend / tolerance).sqrt().ceil() as usize).clamp(1, MAX_POINTS + 1)
}

/// The points of a curve after its start.
fn flattened(curve @ [a, b, c, d]: Curve, tolerance: f64) -> impl Iterator<Item = DVec2> {
    let steps = step_count(curve, tolerance);
    (1..=steps).map(move |step| {
        let t = step as f64 / steps as f64;
        let s = 1.0 - t;
        s * s * s * a + 3.0 * s * t * (s * b + t * c) + t * t * t * d
    })
}

impl Drawing {
    fn curves(&self) -> Vec<&Curve> {
        let of_layers = self.layers.iter().flat_map(|layer| match layer {
            Layer::Fill { contours, .. } => contours.iter().flatten().collect(),
            Layer::Clipped { content, clip } => [content.curves(), clip.curves()].concat(),
        });
        of_layers.collect()
    }

    /// The longer side of the box round all control points.
    pub fn span(&self) -> f64 {
        let points = self.curves().into_iter().flatten();
        let [low, high] = super::builders::extent(points.copied());
        (high - low).max_element()
    }

    /// The contours of the covered region, with that on their left. Curves are flattened to `tolerance`.
    pub fn region(&self, tolerance: f64) -> Result<Vec<Polygon>> {
        let curves = self.curves();
        if curves.iter().map(|curve| step_count(**curve, tolerance)).sum::<usize>() > MAX_POINTS {
            return Err(too_many_points());
        }
        let grid = IntegerGrid::round(curves.into_iter().flatten().copied());
        let paths = self.painted(Paths64::new(), grid, tolerance)?;
        Ok(grid.contours(paths))
    }

    /// The region `below`, with this drawing painted over it.
    fn painted(&self, mut below: Paths64, grid: IntegerGrid, tolerance: f64) -> Result<Paths64> {
        let kind = |layer: &Layer| match layer {
            Layer::Fill { erases, .. } => Some(*erases),
            Layer::Clipped { .. } => None,
        };
        for run in self.layers.chunk_by(|a, b| kind(a).is_some() && kind(a) == kind(b)) {
            let mut paint = Paths64::new();
            for layer in run {
                match layer {
                    Layer::Fill { contours, is_even_odd, .. } => {
                        let paths = Vec::from_iter(contours.iter().map(|curves| {
                            let points =
                                curves.iter().flat_map(|curve| flattened(*curve, tolerance));
                            grid.path(
                                curves.first().map(|curve| curve[0]).into_iter().chain(points),
                            )
                        }));
                        let rule = if *is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
                        paint.extend(union_subjects_64(&paths, rule));
                    }
                    Layer::Clipped { content, clip } => {
                        let window = clip.painted(Paths64::new(), grid, tolerance)?;
                        let over = content.painted(below.clone(), grid, tolerance)?;
                        paint = boolean_op_64(
                            ClipType::Intersection,
                            FillRule::NonZero,
                            &over,
                            &window,
                        );
                        below =
                            boolean_op_64(ClipType::Difference, FillRule::NonZero, &below, &window);
                    }
                }
            }
            let operation =
                if kind(&run[0]) == Some(true) { ClipType::Difference } else { ClipType::Union };
            below = boolean_op_64(operation, FillRule::NonZero, &below, &paint);
            if below.iter().map(Vec::len).sum::<usize>() > MAX_POINTS {
                return Err(too_many_points());
            }
        }
        Ok(below)
    }
}
