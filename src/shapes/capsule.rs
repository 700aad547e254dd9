//! A cylinder with a half sphere at each end.

use std::f64::consts::PI;

use glam::DVec2;

use super::builders::{MIN_RELATIVE_STEP, Revolved, Ring, Wall, fraction};
use super::keys::{HEIGHT, RADIUS, SEGMENTS};
use super::sphere::{ball, meridian};
use super::{Bend, Planned, ShapeKind, too_fine};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, params};
use crate::text::{number, tr};

pub static CAPSULE: ShapeKind = ShapeKind {
    name: Choice::new("capsule", "Capsule"),
    params: &params![RADIUS, HEIGHT, SEGMENTS, RINGS],
    parts: &[],
    complete: |_| {},
    bends: Some(|settings| {
        vec![
            Bend::round_axis(settings, settings.get(&RADIUS)),
            Bend::new(&RINGS, settings.get(&RADIUS), PI / 2.0),
        ]
    }),
    plan,
    exact: Some(|settings| {
        let radius = settings.get(&RADIUS);
        let ends = ball(settings.get(&RADIUS));
        let length = settings.get(&HEIGHT) - 2.0 * radius;
        Size {
            area: ends.area + 2.0 * PI * radius * length,
            volume: ends.volume + PI * radius * radius * length,
        }
    }),
};

static RINGS: Param<u32> =
    Param::count("rings", "Rings", 18).help("The number of steps in each rounded end.");

fn plan(settings: &Settings) -> Planned {
    let radius = settings.get(&RADIUS);
    let height = settings.get(&HEIGHT);
    let rings = settings.get(&RINGS);
    if height < 2.0 * radius * (1.0 - 1e-12) {
        return Err(HEIGHT.problem(
            tr!(
                "`height` is {found} from tip to tip, and the two rounded ends alone take {least}.",
                found = number(height),
                least = number(2.0 * radius)
            ),
            tr!("Keep `height` at or above twice the `radius`."),
        ));
    }
    if radius / f64::from(rings) < height * MIN_RELATIVE_STEP {
        return Err(too_fine());
    }
    let has_middle = height - 2.0 * radius > height * MIN_RELATIVE_STEP;
    let length = if has_middle { height - 2.0 * radius } else { 0.0 };
    let wall = Wall::curved(2 * rings + u32::from(has_middle), move |ring| {
        let is_upper = has_middle && ring > rings;
        let turn = fraction(ring - u32::from(is_upper), 2 * rings);
        let rise = if is_upper { length } else { 0.0 };
        let v = (PI * radius * turn + rise) / (PI * radius + length);
        Ring {
            point: meridian(turn) * radius + DVec2::Y * (rise - length / 2.0),
            normal: meridian(turn),
            v,
        }
    });
    Ok(Box::new(Revolved::new(settings.get(&SEGMENTS), 1.0, [wall])))
}
