//! A sphere of meridians and parallels.

use std::f64::consts::PI;

use glam::DVec2;

use super::builders::{Revolved, Ring, Wall, fraction, sin_cos};
use super::keys::{self, ARC, RADIUS, arc, size_of_arc};
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, params};

pub static SPHERE: ShapeKind = ShapeKind {
    name: Choice::new("sphere", "Sphere"),
    params: &params![RADIUS, ARC, SEGMENTS, RINGS],
    parts: &[],
    complete: |settings| settings.fall_back(&SEGMENTS, settings.get(&SEGMENTS)),
    bends: Some(|settings| {
        vec![
            Bend::round_axis(settings, settings.get(&RADIUS)),
            Bend::new(&RINGS, settings.get(&RADIUS), PI),
        ]
    }),
    plan,
    exact: Some(|settings| {
        size_of_arc(settings, ball(settings.get(&RADIUS)), PI * settings.get(&RADIUS).powi(2) / 2.0)
    }),
};

static SEGMENTS: Param<u32> = keys::segments(60);
static RINGS: Param<u32> =
    Param::count("rings", "Rings", 60).at_least(2.0).help("The number of steps from pole to pole.");

/// The area and volume of a sphere.
pub fn ball(radius: f64) -> Size {
    Size { area: 4.0 * PI * radius.powi(2), volume: 4.0 / 3.0 * PI * radius.powi(3) }
}

/// The normal at a fraction of the way from the bottom pole to the top one.
pub fn meridian(fraction: f64) -> DVec2 {
    sin_cos(fraction / 2.0) * DVec2::new(1.0, -1.0)
}

fn plan(settings: &Settings) -> Planned {
    let radius = settings.get(&RADIUS);
    let rings = settings.get(&RINGS);
    let wall = Wall::curved(rings, move |ring| {
        let v = fraction(ring, rings);
        let normal = meridian(fraction(ring, rings));
        Ring { point: normal * radius, normal, v }
    });
    Ok(Box::new(Revolved::new(settings.get(&SEGMENTS), arc(settings), [wall])))
}
