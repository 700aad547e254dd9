//! A flat circle, ring or sector that faces +Y.

use std::f64::consts::PI;

use glam::DVec2;

use super::builders::{Revolved, Wall};
use super::keys::*;
use super::{Bend, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, params};

pub static DISC: ShapeKind = ShapeKind {
    name: Choice::new("disc", "Disc"),
    params: &params![RADIUS, INNER_RADIUS, ARC, SEGMENTS],
    parts: &[],
    complete: |_| {},
    bends: Some(|settings| vec![Bend::round_axis(settings, settings.get(&RADIUS))]),
    plan: |settings| {
        require_below(settings, &INNER_RADIUS, &RADIUS)?;
        let face = Wall::cap(DVec2::X * settings.get(&RADIUS), settings.get(&INNER_RADIUS), 0);
        Ok(Box::new(Revolved::new(settings.get(&SEGMENTS), arc(settings), face)))
    },
    exact: Some(|settings| Size {
        area: PI
            * (settings.get(&RADIUS).powi(2) - settings.get(&INNER_RADIUS).powi(2))
            * arc(settings),
        volume: 0.0,
    }),
};
