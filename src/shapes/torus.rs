//! A ring. The middle of its image lies on the outside.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::builders::{Revolved, Ring, Wall, fraction, radial};
use super::keys::{self, ARC, SEGMENTS, TUBE, TUBE_RINGS, arc, require_below, size_of_arc};
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, params};
use crate::text::tidy;

pub static TORUS: ShapeKind = ShapeKind {
    name: Choice::new("torus", "Torus"),
    params: &params![RADIUS, TUBE, ARC, SEGMENTS, TUBE_RINGS],
    parts: &[],
    complete: |settings| settings.fall_back(&TUBE, tidy(0.3 * settings.get(&RADIUS))),
    bends: Some(|settings| {
        let tube = settings.get(&TUBE);
        vec![
            Bend::round_axis(settings, settings.get(&RADIUS) + tube),
            Bend::new(&TUBE_RINGS, tube, TAU),
        ]
    }),
    plan,
    exact: Some(|settings| {
        size_of_arc(
            settings,
            tube_size(settings, TAU * settings.get(&RADIUS)),
            PI * settings.get(&TUBE).powi(2),
        )
    }),
};

pub static RADIUS: Param<f64> =
    keys::radius().help("The distance from the axis to the tube's centre, at its furthest.");

/// The size of a tube around a closed curve of this length.
pub fn tube_size(settings: &Settings, length: f64) -> Size {
    let tube = settings.get(&TUBE);
    Size { area: TAU * tube * length, volume: PI * tube * tube * length }
}

fn plan(settings: &Settings) -> Planned {
    require_below(settings, &TUBE, &RADIUS)?;
    let radius = settings.get(&RADIUS);
    let tube = settings.get(&TUBE);
    let rings = settings.get(&TUBE_RINGS);
    let wall = Wall::curved(rings, move |ring| {
        let DVec2 { x: up, y: out } = radial(fraction(ring, rings));
        let normal = DVec2::new(out, up);
        Ring { point: DVec2::X * radius + normal * tube, normal, v: fraction(ring, rings) }
    });
    Ok(Box::new(Revolved::new(settings.get(&SEGMENTS), arc(settings), [wall])))
}
