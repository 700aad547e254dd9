//! A lathe's profile on its small graph. A position on the graph runs from 0 to 1, from the top left.

use glam::DVec2;

use crate::text::tidy;

/// The graph's aspect ratio, which matches `ProfileField.qml`.
const ASPECT: f64 = 1.2;
/// The horizontal position of the lathe's axis. The profile's mirror image is drawn to its left.
const AXIS: f64 = 0.5;

/// The mapping between a profile's points and positions on the graph.
pub struct Graph {
    middle: f64,
    /// The graph's height in the profile's units.
    height: f64,
}

impl Graph {
    /// A graph that fits `points`, with room to drag a point outward. During a drag it fits the
    /// coordinates in `drag_start` instead, so that its scale stays fixed.
    pub fn new(points: &[DVec2], drag_start: Option<&[f64]>) -> Self {
        let points = match drag_start.filter(|start| start.len() == 2 * points.len()) {
            Some(start) => start.chunks_exact(2).map(DVec2::from_slice).collect(),
            None => points.to_vec(),
        };
        let low = points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = points.iter().copied().fold(low, DVec2::max);
        Self {
            middle: low.y.midpoint(high.y),
            height: 1.25 * (high.y - low.y).max(2.0 * high.x / ASPECT),
        }
    }

    pub fn position_of(&self, point: DVec2) -> DVec2 {
        DVec2::new(
            AXIS + point.x / self.height / ASPECT,
            0.5 - (point.y - self.middle) / self.height,
        )
    }

    /// The point at a position, rounded to what the graph can resolve.
    pub fn point_at(&self, position: DVec2) -> DVec2 {
        let step = 10f64.powf((self.height / 100.0).log10().floor());
        let point = DVec2::new(
            (position.x - AXIS).max(0.0) * ASPECT * self.height,
            self.middle + (0.5 - position.y) * self.height,
        );
        point.map(|coordinate| tidy((coordinate / step).round() * step))
    }
}

/// `points` after `change`. A profile that ends where it began goes on doing so.
pub fn changed(points: &[DVec2], change: impl FnOnce(&mut Vec<DVec2>)) -> Vec<DVec2> {
    let mut points = points.to_vec();
    let join = points.first().copied().filter(|first| Some(first) == points.last());
    change(&mut points);
    match (join, &mut points[..]) {
        (Some(join), [first, .., last]) if *first == join => *first = *last,
        (Some(_), [first, .., last]) => *last = *first,
        _ => {}
    }
    points
}

/// Inserts a point into the segment of the profile that it lengthens least.
pub fn insert(points: &mut Vec<DVec2>, new: DVec2) {
    let detour = |index: &usize| {
        let [from, to] = [points[index - 1], points[*index]];
        from.distance(new) + new.distance(to) - from.distance(to)
    };
    let index = (1..points.len()).min_by(|a, b| detour(a).total_cmp(&detour(b)));
    points.insert(index.unwrap_or(0), new);
}
