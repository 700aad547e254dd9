//! A tube along a curve that winds round a torus: `p` times round its axis, `q` through its hole.

use std::f64::consts::TAU;
use std::sync::OnceLock;

use glam::{DVec3, dvec2};
use num_integer::Integer;

use super::builders::{Corner, FINEST, Grid, share, sin_cos, spoke};
use super::keys::{self, TUBE_RINGS};
use super::torus::{RADIUS, pipe};
use super::{Bend, Planned, ShapeKind};
use crate::param::{Choice, Kind, Param, Settings, Value};
use crate::text::{significant, tr};

pub static KNOT: ShapeKind = ShapeKind {
    name: Choice::new("knot", "Knot"),
    params: &[&RADIUS, &TUBE, &P, &Q, &SEGMENTS, &TUBE_RINGS],
    parts: &[],
    complete: |own| {
        let curve = Curve::of(own);
        own.fall_back(
            &TUBE,
            Value::Number(significant(0.6 * curve.room() * own.number(&RADIUS), 2)),
        );
        own.fall_back(&SEGMENTS, Value::Number(40.0 * curve.windings()));
    },
    // The tube twists as it bends, which can double each sag.
    bends: Some(|own| {
        let (tube, turns) = (own.number(&TUBE), Curve::of(own).windings());
        let along = Bend::new(&SEGMENTS, 2.0 * (own.number(&RADIUS) + tube), TAU * turns);
        vec![Bend { least: MIN_STEPS * turns, ..along }, Bend::new(&TUBE_RINGS, 2.0 * tube, TAU)]
    }),
    plan,
    exact: |own| {
        let speeds =
            (0..1024).map(|step| Curve::of(own).at(share(step, 1024) / own.number(&Q))[1].length());
        pipe(own, own.number(&RADIUS) * TAU * speeds.sum::<f64>() / 1024.0)
    },
};

const MAX_WINDINGS: usize = 24;
/// With fewer segments for each winding, the tube would fold over itself.
const MIN_STEPS: f64 = 8.0;

static TUBE: Param = keys::TUBE.unless_set("0.6 of the thickest that fits");
static P: Param = Param::new("p", "Turns round (p)", Kind::Count(2))
    .range(1.0, MAX_WINDINGS as f64)
    .step(0.04)
    .help("How many times the tube goes round the axis.");
static Q: Param = Param::new("q", "Loops (q)", Kind::Count(3))
    .range(1.0, MAX_WINDINGS as f64)
    .step(0.04)
    .help("How many times the tube goes through the middle.");
static SEGMENTS: Param = Param::new("segments", "Segments", Kind::Count(200))
    .at_least(3.0)
    .step(1.0)
    .unless_set("40 × (`p` + `q`)")
    .help("The number of steps along the tube.");

/// Of radius 1.
#[derive(Clone, Copy)]
struct Curve {
    p: u32,
    q: u32,
}

impl Curve {
    fn of(own: &Settings) -> Self {
        Self { p: own.count(&P), q: own.count(&Q) }
    }

    fn windings(self) -> f64 {
        (self.p + self.q).into()
    }

    /// The point at a share of the way, its derivative by the angle, and the torus's normal.
    fn at(self, share: f64) -> [DVec3; 3] {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        let (round, through) = (spoke(p * share), sin_cos(q * share));
        let (out, ahead) = (DVec3::new(round.x, 0.0, round.y), DVec3::new(round.y, 0.0, -round.x));
        let normal = out * through.y + DVec3::Y * through.x;
        let velocity = ahead * p * (2.0 + through.y) + (DVec3::Y * through.y - out * through.x) * q;
        [(out * 2.0 + normal) / 3.0, velocity / 3.0, normal]
    }

    /// The torus's normal twists about the curve, at 2pq over the speed. This gives the turns that
    /// take most of that out and still meet at the seam, so that the quadrilaterals are not skewed.
    fn untwist(self) -> impl Fn(f64) -> f64 {
        let (p, q) = (f64::from(self.p), f64::from(self.q));
        let [inside, above, outside] =
            [1.0, 2.0, 3.0].map(|distance| 2.0 * p * q / q.hypot(p * distance));
        let (whole, wave) =
            (((inside + 2.0 * above + outside) / 4.0).round(), (inside - outside) / 2.0);
        move |share| wave * sin_cos(q * share).x / q / TAU - whole * share
    }

    /// The thickest tube that does not cut itself: the smallest circle that touches the curve at
    /// one point and passes through another.
    fn room(self) -> f64 {
        static KNOWN: [[OnceLock<f64>; MAX_WINDINGS]; MAX_WINDINGS] =
            [const { [const { OnceLock::new() }; MAX_WINDINGS] }; MAX_WINDINGS];
        *KNOWN[self.p as usize - 1][self.q as usize - 1].get_or_init(|| {
            let per_loop = 200 * (self.p + self.q) / self.q;
            let points: Vec<_> = (0..per_loop * self.q)
                .map(|step| self.at(share(step, per_loop * self.q)))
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

fn plan(own: &Settings) -> Planned {
    let (curve, radius, tube) = (Curve::of(own), own.number(&RADIUS), own.number(&TUBE));
    let (segments, rings, least) =
        (own.count(&SEGMENTS), own.count(&TUBE_RINGS), MIN_STEPS * curve.windings());
    if curve.p.gcd(&curve.q) > 1 {
        let cause = tr!(
            "`p` and `q` share the factor {factor}, so the tube would run over itself.",
            factor = curve.p.gcd(&curve.q)
        );
        return Err(
            Q.conflict(cause, tr!("Use two numbers without a common factor, such as 2 and 3."))
        );
    }
    if tube > curve.room() * radius * (1.0 + 1e-5) {
        let cure = tr!("Use at most {limit}.", limit = significant(curve.room() * radius, 6));
        return Err(
            TUBE.conflict(tr!("`tube` is so thick that the knot would cut through itself."), cure)
        );
    }
    if f64::from(segments) < least {
        return Err(SEGMENTS.conflict(
            tr!("So few `segments` cannot follow the knot."),
            tr!("Use at least {limit}.", limit = least),
        ));
    }
    let untwist = curve.untwist();
    let corner = move |_, segment: u32, ring: u32| {
        let along = share(segment % segments, segments);
        let ([centre, velocity, out], round) =
            (curve.at(along), spoke(share(ring % rings, rings) + untwist(along)));
        let normal = out * round.y + out.cross(velocity.normalize()) * round.x;
        Corner {
            position: centre * radius + normal * tube,
            normal,
            uv: dvec2(share(segment, segments), share(ring, rings)),
        }
    };
    let is_resolved =
        tube / f64::from(rings) > FINEST * radius && f64::from(segments) * FINEST < 0.1;
    Ok(Box::new(Grid { sheets: vec![[segments, rings]], corner, is_resolved }))
}
