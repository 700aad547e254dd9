//! A tube along a curve that winds round a torus: `p` times round its axis, `q` through its hole.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use glam::{DVec3, dvec2};
use num_integer::Integer;

use super::builders::{Grid, GridVertex, MIN_RELATIVE_STEP, fraction, radial, sin_cos};
use super::keys::{self, TUBE_RINGS};
use super::torus::{RADIUS, tube_size};
use super::{Bend, Planned, ShapeKind};
use crate::param::{Choice, Param, Settings, params};
use crate::text::{significant, tr};

pub static KNOT: ShapeKind = ShapeKind {
    name: Choice::new("knot", "Knot"),
    params: &params![RADIUS, TUBE, P, Q, SEGMENTS, TUBE_RINGS],
    parts: &[],
    complete: |settings| {
        let curve = Curve::of(settings);
        settings.fall_back(
            &TUBE,
            significant(0.6 * curve.max_tube_radius() * settings.get(&RADIUS), 2),
        );
        settings.fall_back(&SEGMENTS, 40 * (curve.p + curve.q));
    },
    // The tube twists as it bends, which can double each sag.
    bends: Some(|settings| {
        let tube = settings.get(&TUBE);
        let turns = Curve::of(settings).windings();
        let along = Bend::new(&SEGMENTS, 2.0 * (settings.get(&RADIUS) + tube), TAU * turns);
        vec![Bend { least: MIN_STEPS * turns, ..along }, Bend::new(&TUBE_RINGS, 2.0 * tube, TAU)]
    }),
    plan,
    exact: Some(|settings| {
        let speeds = (0..1024).map(|step| {
            Curve::of(settings).at(fraction(step, 1024) / f64::from(settings.get(&Q)))[1].length()
        });
        tube_size(settings, settings.get(&RADIUS) * TAU * speeds.sum::<f64>() / 1024.0)
    }),
};

const MAX_WINDINGS: usize = 24;
/// The fewest segments for each winding. With fewer, the tube would fold over itself.
const MIN_STEPS: f64 = 8.0;

static TUBE: Param<f64> = keys::tube().default_text("0.6 of the thickest that fits");
static P: Param<u32> = Param::count("p", "Turns round (p)", 2)
    .range(1.0, MAX_WINDINGS as f64)
    .step(0.04)
    .help("How many times the tube goes round the axis.");
static Q: Param<u32> = Param::count("q", "Loops (q)", 3)
    .range(1.0, MAX_WINDINGS as f64)
    .step(0.04)
    .help("How many times the tube goes through the middle.");
static SEGMENTS: Param<u32> = Param::count("segments", "Segments", 200)
    .at_least(3.0)
    .step(1.0)
    .default_text("40 × (`p` + `q`)")
    .help("The number of steps along the tube.");

/// The centre line of a (p, q) torus knot of radius 1.
#[derive(Clone, Copy)]
struct Curve {
    p: u32,
    q: u32,
}

impl Curve {
    fn of(settings: &Settings) -> Self {
        Self { p: settings.get(&P), q: settings.get(&Q) }
    }

    fn windings(self) -> f64 {
        (self.p + self.q).into()
    }

    /// The point at a fraction of the curve, its derivative by the angle, and the torus's normal.
    fn at(self, fraction: f64) -> [DVec3; 3] {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        let (around, through) = (radial(p * fraction), sin_cos(q * fraction));
        let (out, ahead) =
            (DVec3::new(around.x, 0.0, around.y), DVec3::new(around.y, 0.0, -around.x));
        let normal = out * through.y + DVec3::Y * through.x;
        let velocity = ahead * p * (2.0 + through.y) + (DVec3::Y * through.y - out * through.x) * q;
        [(out * 2.0 + normal) / 3.0, velocity / 3.0, normal]
    }

    /// A function from a fraction of the curve to a counter-rotation in turns. The torus's normal
    /// twists about the curve, at 2pq over the speed. This removes most of that twist and still
    /// meets at the seam, so that the quads are not skewed.
    fn untwist(self) -> impl Fn(f64) -> f64 {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        let [inside, above, outside] =
            [1.0, 2.0, 3.0].map(|distance| 2.0 * p * q / q.hypot(p * distance));
        let whole = ((inside + 2.0 * above + outside) / 4.0).round();
        let wave = (inside - outside) / 2.0;
        move |fraction| wave * sin_cos(q * fraction).x / q / TAU - whole * fraction
    }

    /// The radius of the thickest tube that does not intersect itself: that of the smallest circle
    /// that touches the curve at one point and passes through another.
    fn max_tube_radius(self) -> f64 {
        static CACHE: [[OnceLock<f64>; MAX_WINDINGS]; MAX_WINDINGS] =
            [const { [const { OnceLock::new() }; MAX_WINDINGS] }; MAX_WINDINGS];
        *CACHE[self.p as usize - 1][self.q as usize - 1].get_or_init(|| {
            let per_loop = 200 * (self.p + self.q) / self.q;
            let points: Vec<_> = (0..per_loop * self.q)
                .map(|step| self.at(fraction(step, per_loop * self.q)))
                .collect();
            let circles =
                points.iter().take(per_loop as usize).step_by(per_loop as usize / 200).flat_map(
                    |[here, velocity, _]| {
                        let tangent = velocity.normalize();
                        let chords = points
                            .iter()
                            .map(move |[other, ..]| other - here)
                            .filter(|chord| chord.length() > 1e-9);
                        chords.map(move |chord| {
                            chord.length_squared() / chord.cross(tangent).length() / 2.0
                        })
                    },
                );
            significant(0.98 * circles.fold(1.0, f64::min), 3)
        })
    }
}

fn plan(settings: &Settings) -> Planned {
    let curve = Curve::of(settings);
    let radius = settings.get(&RADIUS);
    let tube = settings.get(&TUBE);
    let segments = settings.get(&SEGMENTS);
    let rings = settings.get(&TUBE_RINGS);
    let least = MIN_STEPS * curve.windings();
    if curve.p.gcd(&curve.q) > 1 {
        let cause = tr!(
            "`p` and `q` share the factor {factor}, so the tube would run over itself.",
            factor = curve.p.gcd(&curve.q)
        );
        return Err(
            Q.problem(cause, tr!("Use two numbers without a common factor, such as 2 and 3."))
        );
    }
    if tube > curve.max_tube_radius() * radius * (1.0 + 1e-5) {
        let advice =
            tr!("Use at most {limit}.", limit = significant(curve.max_tube_radius() * radius, 6));
        return Err(
            TUBE.problem(tr!("`tube` is so thick that the knot would cut through itself."), advice)
        );
    }
    if f64::from(segments) < least {
        return Err(SEGMENTS.problem(
            tr!("So few `segments` cannot follow the knot."),
            tr!("Use at least {limit}.", limit = least),
        ));
    }
    let untwist = curve.untwist();
    let vertex = move |_, segment: u32, ring: u32| {
        let along = fraction(segment % segments, segments);
        let [centre, velocity, out] = curve.at(along);
        let around = radial(fraction(ring % rings, rings) + untwist(along));
        let normal = out * around.y + out.cross(velocity.normalize()) * around.x;
        GridVertex {
            position: centre * radius + normal * tube,
            normal,
            uv: dvec2(fraction(segment, segments), fraction(ring, rings)),
        }
    };
    let is_resolved = tube / f64::from(rings) > MIN_RELATIVE_STEP * radius
        && f64::from(segments) * MIN_RELATIVE_STEP < 0.1;
    Ok(Box::new(Grid { sheets: vec![[segments, rings]], vertex, is_resolved }))
}
