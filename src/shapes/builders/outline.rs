//! Counter-clockwise polygons in the plane: triangulation, and tests for whether it is possible.

use glam::DVec2;

use super::MIN_RELATIVE_STEP;

/// The least height at which a triangle does not degenerate in 32-bit floats, for coordinates up to
/// 1.
const MIN_TRIANGLE_HEIGHT: f64 = MIN_RELATIVE_STEP / 8.0;

fn edges(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]])
}

pub fn signed_area(points: &[DVec2]) -> f64 {
    edges(points).map(|[from, to]| (from - points[0]).perp_dot(to - points[0]) / 2.0).sum()
}

/// Scales each axis so that its largest magnitude is 1, since the precision of floats on an axis
/// depends only on that axis's values.
fn normalised(points: &[DVec2]) -> Vec<DVec2> {
    let extent =
        points.iter().fold(DVec2::splat(f64::MIN_POSITIVE), |max, point| max.max(point.abs()));
    points.iter().map(|point| point / extent).collect()
}

pub fn is_non_degenerate([a, b, c]: [DVec2; 3]) -> bool {
    (b - a).perp_dot(c - a)
        > MIN_TRIANGLE_HEIGHT * a.distance(b).max(b.distance(c)).max(c.distance(a))
}

fn distance(point: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// Whether a polygon intersects or touches itself.
pub fn crosses_itself(points: &[DVec2]) -> bool {
    let points = normalised(points);
    let edges: Vec<_> = edges(&points).collect();
    let straddles = |[from, to]: [DVec2; 2], other: [DVec2; 2]| {
        let [first, second] = other.map(|point| (to - from).normalize().perp_dot(point - from));
        first.min(second) < -MIN_TRIANGLE_HEIGHT && first.max(second) > MIN_TRIANGLE_HEIGHT
    };
    edges.iter().enumerate().any(|(index, edge)| {
        let mut others = (2..edges.len()).map(|ahead| edges[(index + ahead) % edges.len()]);
        others.any(|other| {
            distance(other[0], *edge) < MIN_RELATIVE_STEP
                || straddles(*edge, other) && straddles(other, *edge)
        })
    })
}

/// Triangulates a simple polygon into n − 2 triangles by ear clipping. Returns `None` if the
/// polygon is so fine that a triangle would degenerate.
pub fn clip_ears(points: &[DVec2]) -> Option<Vec<[u32; 3]>> {
    let points = normalised(points);
    let mut remaining = Vec::from_iter(0..points.len() as u32);
    let mut triangles = Vec::new();
    let mut at = 0;
    while remaining.len() > 2 {
        let ear_at =
            |index: usize| [0, 1, 2].map(|ahead| remaining[(index + ahead) % remaining.len()]);
        at = (at..at + remaining.len()).find(|index| {
            let ear = ear_at(*index);
            let corners @ [a, b, c] = ear.map(|index| points[index as usize]);
            let is_in_the_way = |point: DVec2| {
                distance(point, [a, c]) < MIN_RELATIVE_STEP
                    || edges(&corners).all(|[from, to]| (to - from).perp_dot(point - from) > 0.0)
            };
            is_non_degenerate([a, b, c])
                && !remaining
                    .iter()
                    .any(|other| !ear.contains(other) && is_in_the_way(points[*other as usize]))
        })?;
        triangles.push(ear_at(at));
        at = (at + 1) % remaining.len();
        remaining.remove(at);
    }
    Some(triangles)
}

/// Triangulates a convex polygon of consecutive vertices. Halving gives far fewer slivers than a
/// fan.
pub fn fill_by_halves(triangles: &mut Vec<[u32; 3]>, first: u32, last: u32) {
    if last - first >= 2 {
        let middle = first.midpoint(last);
        triangles.push([first, middle, last]);
        fill_by_halves(triangles, first, middle);
        fill_by_halves(triangles, middle, last);
    }
}
