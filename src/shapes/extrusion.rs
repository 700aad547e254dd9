//! An outline with holes, or the drawing of an SVG file, given a thickness.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use glam::{DVec2, dvec2};

use super::builders::{
    CHAMFER, DEPTH, EXTRUDED_PARTS, Extruder, Plan, Polygon, extent, rounded, signed_area,
    triangulate,
};
use super::keys::CURVE_TOLERANCE;
use super::{Drawing, Planned, ShapeKind};
use crate::mesh::Mesh;
use crate::param::{Choice, KeyProblem, Param, Settings, TINY, params};
use crate::text::{grouped, tidy, tr};

pub static EXTRUSION: ShapeKind = ShapeKind {
    name: Choice::new("extrusion", "Extrusion"),
    params: &params![OUTLINE, HOLES, SVG, SIZE, DEPTH, CHAMFER, CURVE_TOLERANCE],
    parts: EXTRUDED_PARTS,
    complete: |settings| settings.fall_back(&CURVE_TOLERANCE, tidy(settings.get(&SIZE) / 2000.0)),
    bends: None,
    plan,
    exact: None,
};

const BRACKET: &[DVec2] = &[
    dvec2(-1.0, -1.0),
    dvec2(1.0, -1.0),
    dvec2(1.0, -0.2),
    dvec2(-0.2, -0.2),
    dvec2(-0.2, 1.0),
    dvec2(-1.0, 1.0),
];
pub static OUTLINE: Param<Cow<[DVec2]>> = Param::points("outline", "Outline", BRACKET)
    .help("The corners in X and Y, either way round. Drag one, double-click to add one, and right-click to remove one. Keys: Page Up and Down, arrows, Insert, Backspace.")
    .applies_when(|settings| !settings.has(&SVG));
pub static HOLES: Param<Vec<Cow<[DVec2]>>> = Param::polygons("holes", "Holes")
    .help("The corners of each hole within the outline.")
    .applies_when(|settings| !settings.has(&SVG));
pub static SVG: Param<Option<Arc<Path>>> = Param::file("svg", "SVG")
    .help("An SVG file, whose fills and strokes take the place of the outline.");
static SIZE: Param<f64> = Param::number("size", "Size", 2.0)
    .at_least(TINY)
    .help("The longer side of the SVG's drawing, which is centred.")
    .applies_when(|settings| settings.has(&SVG));

/// The most points of an outline and its holes together.
const MAX_POINTS: usize = 20_000;
/// A guess at the triangles of a drawing that has yet to be read.
const TYPICAL_TRIANGLES: u64 = 10_000;

/// An extrusion of the scene's own points.
struct OfOutline {
    extruder: Extruder,
    contours: Vec<Polygon>,
}

/// An extrusion of an SVG file.
struct OfSvg {
    extruder: Extruder,
    size: f64,
    tolerance: f64,
}

fn plan(settings: &Settings) -> Planned {
    let extruder = Extruder::new(settings)?;
    if settings.has(&SVG) {
        let (size, tolerance) = (settings.get(&SIZE), settings.get(&CURVE_TOLERANCE));
        return Ok(Box::new(OfSvg { extruder, size, tolerance }));
    }
    let given = [settings.get(&OUTLINE)].into_iter().chain(settings.get(&HOLES));
    let mut contours = rounded(given.map(Cow::into_owned).collect());
    for (index, contour) in contours.iter_mut().enumerate() {
        if !contour.is_empty() && (signed_area(contour) > 0.0) != (index == 0) {
            contour.reverse();
        }
    }
    Ok(Box::new(OfOutline { extruder, contours }))
}

impl OfOutline {
    fn point_count(&self) -> usize {
        self.contours.iter().map(Vec::len).sum()
    }

    /// Finds the first contour that keeps the region from being triangulated.
    fn blame(&self) -> KeyProblem {
        let is_sound = |count: &usize| {
            self.contours[..*count].iter().all(|contour| contour.len() >= 3)
                && triangulate(&self.contours[..*count]).is_some()
        };
        match Vec::from_iter(1..=self.contours.len()).partition_point(is_sound) {
            0 => OUTLINE.problem(
                tr!("`outline` encloses nothing, or crosses or touches itself."),
                tr!("Give at least three corners, in their order round the shape."),
            ),
            hole => HOLES.problem(
                tr!(
                    "Hole {number} encloses nothing, lies outside the shape, or touches itself, the outline or another hole.",
                    number = hole
                ),
                tr!("Give it at least three corners, and keep it clear of the other edges."),
            ),
        }
    }
}

impl Plan for OfOutline {
    fn triangles(&self) -> u64 {
        4 * self.point_count() as u64
    }

    fn check(&self) -> Result<(), KeyProblem> {
        if self.point_count() > MAX_POINTS {
            let cause = tr!(
                "The outline has more than {limit} points.",
                limit = grouped(MAX_POINTS as u64)
            );
            return Err(OUTLINE.problem(cause, tr!("Remove some points.")));
        }
        if self.contours.iter().any(|contour| contour.len() < 3)
            || triangulate(&self.contours).is_none()
        {
            return Err(self.blame());
        }
        self.extruder.mesh(self.contours.clone()).map(drop)
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        self.extruder.mesh(self.contours.clone())
    }
}

/// Centres contours on the origin, and multiplies them by `scale`.
pub fn centred(mut contours: Vec<Polygon>, scale: f64) -> Vec<Polygon> {
    let [low, high] = extent(contours.iter().flatten().copied());
    contours.iter_mut().flatten().for_each(|point| *point = (*point - low.midpoint(high)) * scale);
    contours
}

impl Plan for OfSvg {
    fn triangles(&self) -> u64 {
        TYPICAL_TRIANGLES
    }

    fn build(&self, drawing: &Drawing) -> Result<Mesh, KeyProblem> {
        let region = |span: f64| {
            let contours = drawing.region(self.tolerance * span / self.size);
            let contours = contours.map_err(|problem| SVG.problem(problem.cause, problem.cure))?;
            if contours.is_empty() {
                return Err(SVG.problem(
                    tr!("The SVG has no fill and no stroke that covers anything."),
                    tr!("Turn its text and images into paths. In Inkscape, use Path > Object to Path."),
                ));
            }
            let [low, high] = extent(contours.iter().flatten().copied());
            Ok((contours, (high - low).max_element()))
        };
        // The tolerance is in the scene's units, and the scale is known only once the drawing is flattened.
        let guess = 0.8 * drawing.span();
        let (contours, span) = region(guess)?;
        let (contours, span) = if span < guess { region(span)? } else { (contours, span) };
        self.extruder.mesh(centred(contours, self.size / span))
    }
}
