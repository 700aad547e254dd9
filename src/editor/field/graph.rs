//! The small graph on which a profile or an outline is drawn. A position on it runs from 0 to 1, from the top
//! left.

use glam::{DVec2, dvec2};

use crate::text::tidy;

/// The graph's aspect ratio, which matches `GraphField.qml`.
const ASPECT: f64 = 1.2;

/// The mapping between points and positions on the graph.
pub struct Graph {
    centre: DVec2,
    /// The graph's height in the points' units.
    height: f64,
}

impl Graph {
    /// A graph that fits `points`, with room to drag one outward. A lathe's profile `is_mirrored` in the
    /// middle. During a drag it fits the coordinates in `drag_start` instead, so that its scale stays fixed.
    pub fn new(points: &[DVec2], is_mirrored: bool, drag_start: Option<&[f64]>) -> Self {
        let points = match drag_start.filter(|start| start.len() == 2 * points.len()) {
            Some(start) => start.chunks_exact(2).map(DVec2::from_slice).collect(),
            None => points.to_vec(),
        };
        let low = points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = points.iter().copied().fold(low, DVec2::max);
        let low = if is_mirrored { low.with_x(-high.x) } else { low };
        Self {
            centre: low.midpoint(high),
            height: 1.25 * (high.y - low.y).max((high.x - low.x) / ASPECT),
        }
    }

    pub fn position_of(&self, point: DVec2) -> DVec2 {
        0.5 + (point - self.centre) / self.height / dvec2(ASPECT, -1.0)
    }

    /// The point at a position, rounded to what the graph can resolve.
    pub fn point_at(&self, position: DVec2) -> DVec2 {
        self.rounded(self.centre + (position - 0.5) * dvec2(ASPECT, -1.0) * self.height)
    }

    pub fn rounded(&self, point: DVec2) -> DVec2 {
        let step = 10f64.powf((self.height / 100.0).log10().floor());
        point.map(|coordinate| tidy((coordinate / step).round() * step) + 0.0)
    }
}

/// How much longer a segment gets if it passes through a point.
pub fn detour([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    from.distance(point) + point.distance(to) - from.distance(to)
}
