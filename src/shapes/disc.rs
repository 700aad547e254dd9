//! A flat circle, ring or sector that faces +Y.

use std::f64::consts::PI;

use glam::DVec2;

use super::builders::{Revolved, Wall};
use super::keys::*;
use super::{Bend, ShapeKind};
use crate::mesh::Size;
use crate::param::Choice;

pub static DISC: ShapeKind = ShapeKind {
    name: Choice::new("disc", "Disc"),
    params: &[&RADIUS, &INNER_RADIUS, &ARC, &SEGMENTS],
    parts: &[],
    complete: |_| {},
    bends: Some(|settings| vec![Bend::round_axis(settings, settings.number(&RADIUS))]),
    plan: |settings| {
        require_below(settings, &INNER_RADIUS, &RADIUS)?;
        let face =
            Wall::cap(DVec2::X * settings.number(&RADIUS), settings.number(&INNER_RADIUS), 0);
        Ok(Box::new(Revolved::new(settings.count(&SEGMENTS), arc(settings), face)))
    },
    exact: |settings| Size {
        area: PI
            * (settings.number(&RADIUS).powi(2) - settings.number(&INNER_RADIUS).powi(2))
            * arc(settings),
        volume: 0.0,
    },
};
