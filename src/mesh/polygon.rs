//! Triangulates a polygon of n corners into n − 2 triangles with the polygon's winding.

use earcut::Earcut;
use glam::DVec3;

use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

/// The most corners of a concave polygon. The time for a tangled outline grows faster than their
/// square.
const MAX_CONCAVE_CORNERS: usize = 10_000;

/// Triangulates polygons, reusing its buffers from one to the next.
#[derive(Default)]
pub struct Triangulator {
    earcut: Earcut<f64>,
    points: Vec<DVec3>,
    /// Indices into the polygon, three for each triangle.
    indices: Vec<u32>,
}

impl Triangulator {
    /// Triangulates a polygon of at least three `corners`. Returns indices into them, three for
    /// each triangle.
    pub fn cut(&mut self, corners: impl ExactSizeIterator<Item = DVec3>) -> Result<&[u32]> {
        let count = corners.len();
        if count == 3 {
            return Ok(&[0, 1, 2]);
        }
        self.points.clear();
        self.points.extend(corners);
        let first = self.points[0];
        self.points.iter_mut().for_each(|point| *point -= first);
        let points = &self.points;
        let normal: DVec3 = points.windows(2).map(|pair| pair[0].cross(pair[1])).sum();
        let is_reflex = |at: &usize| {
            let [previous, current, next] =
                [count - 1, 0, 1].map(|step| points[(at + step) % count]);
            (current - previous).cross(next - current).dot(normal) < 0.0
        };
        // A corner that is written twice would hide its turn.
        let repeats = |at: &usize| count > 4 && points[*at] == points[(at + 1) % count];
        self.indices.clear();
        match (0..count).find(|at| is_reflex(at) || repeats(at)) {
            Some(_) if count > MAX_CONCAVE_CORNERS => return Err(too_many(count)),
            Some(_) if count > 4 && normal.try_normalize().is_some() => {
                self.clip_ears(normal.normalize())
            }
            fan_centre => {
                let at = |step: usize| ((fan_centre.unwrap_or(0) + step) % count) as u32;
                self.indices
                    .extend((1..count - 1).flat_map(|step| [at(0), at(step), at(step + 1)]));
            }
        }
        Ok(&self.indices)
    }

    fn clip_ears(&mut self, normal: DVec3) {
        let count = self.points.len();
        let (across, up) = normal.any_orthonormal_pair();
        let flat = self.points.iter().map(|point| [point.dot(across), point.dot(up)]);
        self.earcut.earcut(flat, &[], &mut self.indices);
        let triangles = self.indices.as_chunks_mut::<3>().0;
        for triangle in triangles {
            // Corners in the order of the outline have the outline's winding.
            triangle.sort_unstable();
        }
        // Corners on a straight edge may have been left out. Triangles without area bring them
        // back, so that the faces beside this one still meet it.
        let mut used = self.indices.clone();
        used.sort_unstable();
        used.dedup();
        let ends =
            used.iter().skip(1).copied().chain(used.first().map(|first| first + count as u32));
        for (&from, to) in used.iter().zip(ends) {
            self.indices.extend(
                (from + 1..to).flat_map(|at| [from, at % count as u32, (at + 1) % count as u32]),
            );
        }
        self.indices.resize(3 * (count - 2), 0);
    }
}

fn too_many(found: usize) -> Problem {
    Problem::new(
        tr!(
            "A concave face has {found} corners, and the limit is {limit}.",
            found = grouped(found as u64),
            limit = grouped(MAX_CONCAVE_CORNERS as u64)
        ),
        tr!("Export it as triangles."),
    )
}
