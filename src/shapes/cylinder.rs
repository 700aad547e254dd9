//! A cylinder, a frustum or a tube.

use std::f64::consts::PI;

use glam::dvec2;

use super::builders::{Revolved, Wall};
use super::keys::*;
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, params};

pub static CYLINDER: ShapeKind = ShapeKind {
    name: Choice::new("cylinder", "Cylinder"),
    params: &params![RADIUS, TOP_RADIUS, INNER_RADIUS, HEIGHT, ARC, SEGMENTS, STACKS],
    parts: &[SIDE, TOP, BOTTOM],
    complete: |settings| settings.fall_back(&TOP_RADIUS, settings.get(&RADIUS)),
    bends: Some(|settings| {
        vec![Bend::round_axis(settings, settings.get(&RADIUS).max(settings.get(&TOP_RADIUS)))]
    }),
    plan: |settings| frustum(settings, 3),
    exact: Some(exact),
};

/// The radius at the top. Its default of 0 serves the cone, which has no such key.
static TOP_RADIUS: Param<f64> = Param::number("top_radius", "Top radius", 0.0)
    .at_least(0.0)
    .step(0.005)
    .default_text("the same as `radius`")
    .help("The radius at the top. The same as at the bottom until set.");

/// Plans a conical frustum, for a cylinder or a cone. The bottom cap is the last of the `parts`.
pub fn frustum(settings: &Settings, parts: usize) -> Planned {
    require_below(settings, &INNER_RADIUS, &RADIUS)?;
    require_below(settings, &INNER_RADIUS, &TOP_RADIUS)?;
    let hole = settings.get(&INNER_RADIUS);
    let half_height = settings.get(&HEIGHT) / 2.0;
    let (bottom, top) =
        (dvec2(settings.get(&RADIUS), -half_height), dvec2(settings.get(&TOP_RADIUS), half_height));
    let walls = [
        Wall::cap(bottom.with_x(hole), bottom.x, parts - 1),
        Some(Wall::straight(bottom, top, settings.get(&STACKS))),
        Wall::cap(top, hole, 1),
        (hole > 0.0).then(|| Wall::straight(top.with_x(hole), bottom.with_x(hole), 1)),
    ];
    Ok(Box::new(Revolved {
        parts,
        ..Revolved::new(settings.get(&SEGMENTS), arc(settings), walls.into_iter().flatten())
    }))
}

pub fn exact(settings: &Settings) -> Size {
    let [bottom, top, hole, height] =
        [&RADIUS, &TOP_RADIUS, &INNER_RADIUS, &HEIGHT].map(|key| settings.get(key));
    let walls = (bottom + top) * height.hypot(bottom - top) + 2.0 * hole * height;
    let area = PI * (walls + bottom * bottom + top * top - 2.0 * hole * hole);
    let volume = PI * height * ((bottom * bottom + bottom * top + top * top) / 3.0 - hole * hole);
    size_of_arc(settings, Size { area, volume }, (bottom.midpoint(top) - hole) * height)
}
