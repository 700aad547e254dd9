//! A lathe's profile on its small graph. A place on the graph runs from 0 to 1, from the top left.

use glam::DVec2;

use super::Editor;
use super::fields::Field;
use crate::param::Value;
use crate::text::{rounded, tidy};

/// The graph's aspect ratio, which matches `ProfileField.qml`.
const ASPECT: f64 = 1.2;
/// The horizontal position of the lathe's axis. The profile's mirror image is drawn to its left.
const AXIS: f64 = 0.5;

struct Graph {
    middle: f64,
    /// The graph's height in the profile's units.
    height: f64,
}

fn points(numbers: &[f64]) -> Vec<DVec2> {
    numbers.chunks_exact(2).map(DVec2::from_slice).collect()
}

impl Graph {
    /// A graph that fits `points`, with room to drag a point outward.
    fn fitting(points: &[DVec2]) -> Self {
        let low = points.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = points.iter().copied().fold(low, DVec2::max);
        Self {
            middle: low.y.midpoint(high.y),
            height: 1.25 * (high.y - low.y).max(2.0 * high.x / ASPECT),
        }
    }

    fn place(&self, point: DVec2) -> DVec2 {
        DVec2::new(
            AXIS + point.x / self.height / ASPECT,
            0.5 - (point.y - self.middle) / self.height,
        )
    }

    fn point(&self, place: DVec2) -> DVec2 {
        let step = 10f64.powf((self.height / 100.0).log10().floor());
        let point = DVec2::new(
            (place.x - AXIS).max(0.0) * ASPECT * self.height,
            self.middle + (0.5 - place.y) * self.height,
        );
        point.map(|coordinate| tidy((coordinate / step).round() * step))
    }
}

impl Editor {
    /// The graph for a profile. Its scale stays fixed during a drag.
    fn graph(&self, numbers: &[f64]) -> Graph {
        Graph::fitting(&points(
            self.panel
                .dragged_from
                .as_deref()
                .filter(|from| from.len() == numbers.len())
                .unwrap_or(numbers),
        ))
    }

    /// Each point's place on the graph, and then its radius and height.
    pub(super) fn graph_texts(&self, numbers: &[f64]) -> Vec<String> {
        let graph = self.graph(numbers);
        let text = |point: DVec2| {
            format!(
                "{} {} {} {}",
                rounded(graph.place(point).x, 5),
                rounded(graph.place(point).y, 5),
                point.x,
                point.y
            )
        };
        points(numbers).into_iter().map(text).collect()
    }

    fn store_points(&mut self, field: &Field, change: impl FnOnce(&mut Vec<DVec2>, &Graph)) {
        let mut points = points(&field.numbers);
        // A profile that ends where it began goes on doing so.
        let join = points.first().copied().filter(|first| Some(first) == points.last());
        change(&mut points, &self.graph(&field.numbers));
        match (join, &mut points[..]) {
            (Some(join), [first, .., last]) if *first == join => *first = *last,
            (Some(_), [first, .., last]) => *last = *first,
            _ => {}
        }
        self.store(field, Ok(Some(Value::Points(points.into()))));
    }

    pub fn move_point(&mut self, field: &Field, index: usize, place: DVec2) {
        if self.is_in_gesture() {
            self.panel.dragged_from.get_or_insert_with(|| field.numbers.clone());
        }
        self.store_points(field, |points, graph| {
            if let Some(point) = points.get_mut(index) {
                *point = graph.point(place);
            }
        });
    }

    /// Inserts a point into the segment of the profile that it lengthens least.
    pub fn add_point(&mut self, field: &Field, place: DVec2) {
        self.store_points(field, |points, graph| {
            let new = graph.point(place);
            let detour = |index: &usize| {
                let [from, to] = [points[index - 1], points[*index]];
                from.distance(new) + new.distance(to) - from.distance(to)
            };
            let index = (1..points.len()).min_by(|a, b| detour(a).total_cmp(&detour(b)));
            points.insert(index.unwrap_or(0), new);
        });
    }

    pub fn remove_point(&mut self, field: &Field, index: usize) {
        self.store_points(field, |points, _| {
            if index < points.len() {
                points.remove(index);
            }
        });
    }
}
