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

/// The most places where edges cross, and the most pairs of edges that share some height.
const MAX_CROSSINGS: usize = 500_000;
const MAX_NEIGHBOURS: usize = 1_000_000_000;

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
        let chords = curves.iter().flat_map(|curve| {
            flattened(**curve, tolerance)
                .scan(curve[0], |from, to| Some([std::mem::replace(from, to), to]))
        });
        check_crossings(chords.collect())?;
        let grid = IntegerGrid::round(curves.into_iter().flatten().copied());
        Ok(grid.contours(Paint::of(&self.layers, grid, tolerance).added))
    }
}

/// Refuses edges that would keep Clipper busy for minutes. It sweeps along Y, and stops at each crossing.
fn check_crossings(mut edges: Vec<[DVec2; 2]>) -> Result<()> {
    edges.iter_mut().for_each(|ends| ends.sort_by(|a, b| a.y.total_cmp(&b.y)));
    edges.sort_unstable_by(|a, b| a[0].y.total_cmp(&b[0].y));
    let beside = |at: usize| {
        let later = &edges[at + 1..];
        &later[..later.partition_point(|other| other[0].y < edges[at][1].y)]
    };
    let straddles = |[from, to]: [DVec2; 2], [a, b]: [DVec2; 2]| {
        (to - from).perp_dot(a - from) * (to - from).perp_dot(b - from) < 0.0
    };
    let mut crossings = (0..edges.len()).flat_map(|at| {
        let edge = edges[at];
        beside(at).iter().filter(move |other| straddles(edge, **other) && straddles(**other, edge))
    });
    if (0..edges.len()).map(|at| beside(at).len()).sum::<usize>() > MAX_NEIGHBOURS
        || crossings.nth(MAX_CROSSINGS).is_some()
    {
        return Err(Problem::new(
            tr!("The drawing has too many edges that cross or lie side by side."),
            tr!("Simplify the drawing, or raise `tolerance`."),
        ));
    }
    Ok(())
}

/// What some layers do to a region under them: they erase some of it, and then add their own.
#[derive(Default)]
struct Paint {
    erased: Paths64,
    added: Paths64,
}

fn clipped(operation: ClipType, subject: Paths64, clip: &Paths64) -> Paths64 {
    if clip.is_empty() && operation != ClipType::Intersection {
        return subject;
    }
    boolean_op_64(operation, FillRule::NonZero, &subject, clip)
}

impl Paint {
    /// Joins the layers by halves, since painting them one by one takes quadratic time.
    fn of(layers: &[Layer], grid: IntegerGrid, tolerance: f64) -> Self {
        let of = |layers| Self::of(layers, grid, tolerance);
        match layers {
            [] => Self::default(),
            [Layer::Fill { contours, is_even_odd, erases }] => {
                let paths = Vec::from_iter(contours.iter().map(|curves| {
                    let points = curves.iter().flat_map(|curve| flattened(*curve, tolerance));
                    grid.path(curves.first().map(|curve| curve[0]).into_iter().chain(points))
                }));
                let region = union_subjects_64(
                    &paths,
                    if *is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero },
                );
                if *erases {
                    Self { erased: region, added: Vec::new() }
                } else {
                    Self { erased: Vec::new(), added: region }
                }
            }
            [Layer::Clipped { content, clip }] => {
                let (Self { erased, added }, window) =
                    (of(&content.layers), of(&clip.layers).added);
                let [erased, added] =
                    [erased, added].map(|paths| clipped(ClipType::Intersection, paths, &window));
                Self { erased, added }
            }
            _ => {
                let (lower, upper) = layers.split_at(layers.len() / 2);
                let (lower, upper) = (of(lower), of(upper));
                let kept = clipped(ClipType::Difference, lower.added, &upper.erased);
                Self {
                    erased: clipped(ClipType::Union, lower.erased, &upper.erased),
                    added: clipped(ClipType::Union, kept, &upper.added),
                }
            }
        }
    }
}
