//! A box, whose edges can be rounded. Each face shows the whole image.

use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DVec3, dvec2};

use super::builders::{Grid, GridVertex, MIN_RELATIVE_STEP, fraction};
use super::keys::{BACK, BOTTOM, FRONT, TOP};
use super::sphere::ball;
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, TINY, params};
use crate::text::{number, tr};

pub static BOX: ShapeKind = ShapeKind {
    name: Choice::new("box", "Box"),
    params: &params![SIZE, BEVEL, BEVEL_STEPS],
    parts: &[FRONT, BACK, Choice::new("left", "Left"), Choice::new("right", "Right"), TOP, BOTTOM],
    complete: |_| {},
    // The long diagonal of a cell at a corner sags 8/3 times as far as a step along an edge.
    bends: Some(|settings| {
        vec![Bend::new(&BEVEL_STEPS, 8.0 / 3.0 * settings.get(&BEVEL), FRAC_PI_4)]
    }),
    plan,
    exact: Some(exact),
};

static SIZE: Param<DVec3> = Param::extent("size", "Size", 1.0)
    .at_least(TINY)
    .help("The length of the edges along X, Y and Z.");
static BEVEL: Param<f64> = Param::number("bevel", "Bevel", 0.0)
    .at_least(0.0)
    .step(0.002)
    .help("The radius to which the edges and corners are rounded.");
static BEVEL_STEPS: Param<u32> = Param::count("bevel_steps", "Bevel steps", 4)
    .help("The number of steps from a face to the middle of a rounded edge.");

/// The normal of each face, and the direction of its image's top edge.
const FACES: [(DVec3, DVec3); 6] = [
    (DVec3::Z, DVec3::Y),
    (DVec3::NEG_Z, DVec3::Y),
    (DVec3::NEG_X, DVec3::Y),
    (DVec3::X, DVec3::Y),
    (DVec3::Y, DVec3::NEG_Z),
    (DVec3::NEG_Y, DVec3::Z),
];

/// Plans the box as all points within `bevel` of a smaller box, its core.
fn plan(settings: &Settings) -> Planned {
    let half = settings.get(&SIZE) / 2.0;
    let bevel = settings.get(&BEVEL);
    if bevel > half.min_element() {
        return Err(BEVEL.problem(
            tr!(
                "`bevel` is {found}, which is more than half of the shortest edge.",
                found = number(bevel)
            ),
            tr!("Use at most {limit}.", limit = number(half.min_element())),
        ));
    }
    let core =
        (half - bevel).map(|extent| if extent > bevel * MIN_RELATIVE_STEP { extent } else { 0.0 });
    let steps = if bevel > 0.0 { settings.get(&BEVEL_STEPS) } else { 0 };
    let bands = move |axis: DVec3| 2 * steps + u32::from(axis.abs().dot(core) > 0.0);
    // For a grid line along `axis`: the core's side, the slope of the normal, and the UV
    // coordinate.
    let grid_line = move |axis: DVec3, line: u32| {
        let (side, from_end) = if line <= steps { (-1.0, line) } else { (1.0, bands(axis) - line) };
        let angle = if steps > 0 { FRAC_PI_4 * fraction(steps - from_end, steps) } else { 0.0 };
        let slope = if angle == FRAC_PI_4 { 1.0 } else { angle.tan() };
        let flat = axis.abs().dot(core);
        (
            axis * side,
            axis * side * slope,
            0.5 + 0.5 * side * (flat + bevel * angle) / (flat + bevel * FRAC_PI_4),
        )
    };
    let vertex = move |face: usize, column, row| {
        let (outward, up) = FACES[face];
        let (across, along) = (grid_line(up.cross(outward), column), grid_line(up, row));
        let normal = (outward + across.1 + along.1).normalize();
        GridVertex {
            position: (outward + across.0 + along.0) * core + normal * bevel,
            normal,
            uv: dvec2(across.2, along.2),
        }
    };
    let sheets = FACES.map(|(outward, up)| [bands(up.cross(outward)), bands(up)]).into();
    let is_resolved =
        steps == 0 || bevel / f64::from(steps) / 2.0 > MIN_RELATIVE_STEP * half.max_element();
    Ok(Box::new(Grid { sheets, vertex, is_resolved }))
}

/// The exact size by Steiner's formula: the core, its faces, its edges and its corners.
fn exact(settings: &Settings) -> Size {
    let bevel = settings.get(&BEVEL);
    let core = settings.get(&SIZE) - 2.0 * bevel;
    let faces = 2.0 * (core.x * core.y + core.y * core.z + core.z * core.x);
    let edges = PI * bevel * core.element_sum();
    Size {
        area: faces + 2.0 * edges + ball(bevel).area,
        volume: core.element_product() + (faces + edges) * bevel + ball(bevel).volume,
    }
}
