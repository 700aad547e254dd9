//! A cone with its tip at +Y.

use super::keys::*;
use super::{Bend, ShapeKind, cylinder};
use crate::param::{Choice, params};

pub static CONE: ShapeKind = ShapeKind {
    name: Choice::new("cone", "Cone"),
    params: &params![RADIUS, HEIGHT, ARC, SEGMENTS, STACKS],
    parts: &[SIDE, BOTTOM],
    complete: |_| {},
    bends: Some(|settings| vec![Bend::round_axis(settings, settings.get(&RADIUS))]),
    plan: |settings| cylinder::frustum(settings, 2),
    exact: Some(cylinder::exact),
};
