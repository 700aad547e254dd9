//! Any profile, revolved around the axis. An end that is off the axis gets a flat cap.

use std::borrow::Cow;
use std::f64::consts::PI;

use glam::{DVec2, dvec2};

use super::builders::{
    CREASE_COSINE, MIN_RELATIVE_STEP, Revolved, Ring, Wall, crosses_itself, signed_area,
};
use super::keys::{ARC, SEGMENTS, arc, size_of_arc};
use super::{Bend, Planned, ShapeKind};
use crate::mesh::Size;
use crate::param::{Choice, Param, Settings, params};
use crate::text::tr;

pub static LATHE: ShapeKind = ShapeKind {
    name: Choice::new("lathe", "Lathe"),
    params: &params![PROFILE, ARC, SEGMENTS],
    parts: &[],
    complete: |_| {},
    bends: Some(|settings| {
        vec![Bend::round_axis(
            settings,
            profile(settings).iter().fold(0.0, |max, point| point.x.max(max)),
        )]
    }),
    plan,
    exact: Some(exact),
};

const PAWN: &[DVec2] = &[
    dvec2(0.65, -1.0),
    dvec2(0.65, -0.8),
    dvec2(0.35, -0.6),
    dvec2(0.22, -0.25),
    dvec2(0.18, 0.25),
    dvec2(0.38, 0.45),
    dvec2(0.42, 0.65),
    dvec2(0.34, 0.85),
    dvec2(0.18, 0.97),
    dvec2(0.0, 1.0),
];
static PROFILE: Param<Cow<[DVec2]>> = Param::points("profile", "Profile", PAWN)
    .help("Points of radius and height, from bottom to top. Drag one, double-click to add one, and right-click to remove one. Keys: Page Up and Down, arrows, Insert, Backspace.");

const MAX_POINTS: usize = 500;

/// The profile's points, snapped to the axis and to the first point. A profile from sines and
/// cosines misses those by rounding alone.
fn profile(settings: &Settings) -> Vec<DVec2> {
    let mut points = settings.get(&PROFILE).to_vec();
    let noise = points.iter().fold(DVec2::ZERO, |max, point| max.max(point.abs()))
        * MIN_RELATIVE_STEP
        / 8.0;
    points.iter_mut().filter(|point| point.x.abs() < noise.x).for_each(|point| point.x = 0.0);
    if let [first, .., last] = &mut points[..]
        && (*last - *first).abs().cmple(noise).all()
    {
        *last = *first;
    }
    points.dedup();
    points
}

/// The closed outline: the profile, and the points where its caps reach the axis. A profile that
/// ends where it began has no caps.
fn outline(profile: &[DVec2]) -> Vec<DVec2> {
    let mut outline = match profile {
        [first, .., last] if first != last => {
            [&[first.with_x(0.0)], profile, &[last.with_x(0.0)]].concat()
        }
        _ => profile.iter().skip(1).copied().collect(),
    };
    outline.dedup();
    outline
}

fn check(profile: &[DVec2]) -> Result<(), (String, String)> {
    let outline = outline(profile);
    if profile.len() > MAX_POINTS {
        let cause = tr!(
            "`profile` has {found} points, and the limit is {limit}.",
            found = profile.len(),
            limit = MAX_POINTS
        );
        Err((cause, tr!("Remove some points.")))
    } else if profile.iter().any(|point| point.x < 0.0) {
        Err((tr!("`profile` has a radius below zero."), tr!("Write each point as [radius, y].")))
    } else if outline.len() < 3 || signed_area(&outline) == 0.0 {
        Err((
            tr!("`profile` encloses nothing."),
            tr!("Give at least two points at different heights, one of them off the axis."),
        ))
    } else if crosses_itself(&outline)
        || outline[1..outline.len() - 1]
            .iter()
            .chain(profile.first().filter(|first| Some(*first) == profile.last()))
            .any(|point| point.x == 0.0)
    {
        Err((
            tr!("`profile` touches itself, a cap or, between its ends, the axis."),
            tr!("Move the points apart."),
        ))
    } else if signed_area(&outline) < 0.0 {
        Err((
            tr!("`profile` runs downward, so the solid would be inside out."),
            tr!("List the points from bottom to top."),
        ))
    } else {
        Ok(())
    }
}

fn plan(settings: &Settings) -> Planned {
    let points = profile(settings);
    check(&points).map_err(|(cause, advice)| PROFILE.problem(cause, advice))?;
    let (first, last) = (points[0], points[points.len() - 1]);
    let normals: Vec<_> =
        points.windows(2).map(|ends| -(ends[1] - ends[0]).perp().normalize()).collect();
    let (leaving, arriving) = (normals[0], normals[normals.len() - 1]);
    let join = (first == last && leaving.dot(arriving) > CREASE_COSINE)
        .then(|| (leaving + arriving).normalize());
    let mut lengths = vec![0.0];
    points
        .windows(2)
        .for_each(|ends| lengths.push(lengths[lengths.len() - 1] + ends[0].distance(ends[1])));

    let mut walls =
        Vec::from_iter(Wall::cap(first.with_x(0.0), first.x, 0).filter(|_| first != last));
    let mut start = 0;
    for run in normals.chunk_by(|below, above| below.dot(*above) > CREASE_COSINE) {
        let ring = |step: usize| Ring {
            point: points[start + step],
            normal: join.filter(|_| points[start + step] == first).unwrap_or_else(|| {
                (run[step.saturating_sub(1)] + run[step.min(run.len() - 1)]).normalize()
            }),
            v: lengths[start + step] / lengths[lengths.len() - 1],
        };
        let rings: Vec<_> = (0..=run.len()).map(ring).collect();
        walls.push(Wall::curved(run.len() as u32, move |step| rings[step as usize]));
        start += run.len();
    }
    walls.extend(Wall::cap(last, 0.0, 0).filter(|_| first != last));
    Ok(Box::new(Revolved {
        is_convex: false,
        ..Revolved::new(settings.get(&SEGMENTS), arc(settings), walls)
    }))
}

/// The exact size, as a stack of conical frustums.
fn exact(settings: &Settings) -> Size {
    let outline = outline(&profile(settings));
    let mut whole = Size::default();
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        whole.area += PI * (from.x + to.x) * from.distance(*to);
        whole.volume +=
            PI / 3.0 * (to.y - from.y) * (from.x * from.x + from.x * to.x + to.x * to.x);
    }
    size_of_arc(settings, whole, signed_area(&outline))
}
