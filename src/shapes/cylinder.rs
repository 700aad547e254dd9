//! A cylinder, a frustum or a tube.

use std::f64::consts::PI;

use glam::dvec2;

use super::builders::{Revolved, Wall};
use super::keys::*;
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Kind, Param, Settings};

pub static CYLINDER: ShapeKind = ShapeKind {
    name: Choice::new("cylinder", "Cylinder"),
    params: &[&RADIUS, &TOP_RADIUS, &INNER_RADIUS, &HEIGHT, &ARC, &SEGMENTS, &STACKS],
    parts: &[SIDE, TOP, BOTTOM],
    complete: |own| own.fall_back(&TOP_RADIUS, own.value(&RADIUS)),
    bends: Some(|own| {
        vec![Bend::round_axis(own, own.number(&RADIUS).max(own.number(&TOP_RADIUS)))]
    }),
    plan: |own| frustum(own, 3),
    exact,
};

/// The default is a cone's.
static TOP_RADIUS: Param = Param::new("top_radius", "Top radius", Kind::Number(0.0))
    .at_least(0.0)
    .step(0.005)
    .unless_set("the same as `radius`")
    .help("The radius at the top. The same as at the bottom until set.");

/// The bottom is the last of its `parts`.
pub fn frustum(own: &Settings, parts: usize) -> Planned {
    require_below(own, &INNER_RADIUS, &RADIUS)?;
    require_below(own, &INNER_RADIUS, &TOP_RADIUS)?;
    let (hole, half) = (own.number(&INNER_RADIUS), own.number(&HEIGHT) / 2.0);
    let (bottom, top) = (dvec2(own.number(&RADIUS), -half), dvec2(own.number(&TOP_RADIUS), half));
    let walls = [
        Wall::cap(bottom.with_x(hole), bottom.x, parts - 1),
        Some(Wall::straight(bottom, top, own.count(&STACKS))),
        Wall::cap(top, hole, 1),
        (hole > 0.0).then(|| Wall::straight(top.with_x(hole), bottom.with_x(hole), 1)),
    ];
    Ok(Box::new(Revolved {
        parts,
        ..Revolved::new(own.count(&SEGMENTS), arc(own), walls.into_iter().flatten())
    }))
}

pub fn exact(own: &Settings) -> Size {
    let [bottom, top, hole, height] =
        [&RADIUS, &TOP_RADIUS, &INNER_RADIUS, &HEIGHT].map(|key| own.number(key));
    let walls = (bottom + top) * height.hypot(bottom - top) + 2.0 * hole * height;
    let area = PI * (walls + bottom * bottom + top * top - 2.0 * hole * hole);
    let volume = PI * height * ((bottom * bottom + bottom * top + top * top) / 3.0 - hole * hole);
    size_of_arc(own, Size { area, volume }, (bottom.midpoint(top) - hole) * height)
}
