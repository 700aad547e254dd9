//! Makes a result sound for readers that know positions alone, as those of STL do.

use foldhash::{HashMap, HashSet};
use glam::{DVec3, Vec3};

use super::Surface;
use crate::mesh::{numbered, weld};

const ROUNDS: usize = 8;

/// Leaves no two vertices in one place, and no triangle without an area. Vertices move by about `step`.
pub fn mend(surface: &mut Surface, step: f32) {
    for round in 1..=ROUNDS {
        let has_moved = separate_twins(surface, step, round);
        if !flip_flat_triangles(surface, step) && !has_moved {
            break;
        }
    }
}

impl Surface {
    fn corners(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize].as_dvec3())
    }

    fn area_vector(&self, triangle: [u32; 3]) -> DVec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }
}

/// Where solids touch along an edge or at a point, each has vertices of its own there. These draw back toward
/// their own neighbours, so that welding them does not put four triangles on one edge.
fn separate_twins(surface: &mut Surface, step: f32, round: usize) -> bool {
    // The cells are offset, so that none of their borders lies on a round number.
    let cell = |point: &Vec3| weld::bits((*point * (2.0 / step) + 0.381).floor());
    let (numbers, count) = numbered(surface.positions.iter().map(cell));
    if count == numbers.len() {
        return false;
    }
    let mut copies = vec![0_u32; count];
    numbers.iter().for_each(|number| copies[*number as usize] += 1);
    let mut pulls = vec![Vec3::ZERO; numbers.len()];
    for &[a, b, c] in &surface.triangles {
        for [from, to] in [[a, b], [b, c], [c, a]].map(|ends| ends.map(|end| end as usize)) {
            if copies[numbers[from] as usize] > 1 {
                pulls[from] +=
                    (surface.positions[to] - surface.positions[from]).normalize_or_zero();
            }
        }
    }
    let mut ranks = vec![0_u16; count];
    for (vertex, number) in numbers.iter().map(|number| *number as usize).enumerate() {
        if copies[number] > 1 {
            // Equal pulls would leave the twins together, so later rounds move each by another length.
            let steps = if round == 1 { 1.0 } else { f32::from(ranks[number] % 16) };
            ranks[number] = ranks[number].wrapping_add(1);
            surface.positions[vertex] += pulls[vertex].normalize_or(Vec3::ONE) * steps * step;
        }
    }
    true
}

/// A triangle whose corners lie on a line trades its longest edge with its neighbour there, which it splits.
fn flip_flat_triangles(surface: &mut Surface, step: f32) -> bool {
    let is_flat = |index: &usize| surface.area_vector(surface.triangles[*index]) == DVec3::ZERO;
    let flat = Vec::from_iter((0..surface.triangles.len()).filter(is_flat));
    if flat.is_empty() {
        return false;
    }
    let involved = HashSet::from_iter(flat.iter().flat_map(|index| surface.triangles[*index]));
    let mut by_edge = HashMap::default();
    for (index, &[a, b, c]) in surface.triangles.iter().enumerate() {
        let edges = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let near = edges.filter(|[from, ..]| involved.contains(from));
        by_edge.extend(near.map(|[from, to, apex]| ([from, to], (index, apex))));
    }
    let mut changed = HashSet::default();
    for index in flat {
        let [a, b, c] = surface.triangles[index];
        let length = |edge: &[u32; 3]| {
            let [from, to, _] = surface.corners(*edge);
            from.distance_squared(to)
        };
        let longest = [[a, b, c], [b, c, a], [c, a, b]]
            .into_iter()
            .max_by(|x, y| length(x).total_cmp(&length(y)));
        let [from, to, middle] = longest.unwrap_or([a, b, c]);
        let Some(&(neighbour, apex)) = by_edge.get(&[to, from]) else { continue };
        if changed.contains(&index) || changed.contains(&neighbour) {
            continue;
        }
        changed.extend([index, neighbour]);
        if middle == apex || by_edge.contains_key(&[middle, apex]) {
            // The flip would double an edge, so the corner steps off the line.
            let [start, end, _] = surface.corners([from, to, middle]);
            let away = surface.area_vector(surface.triangles[neighbour]).cross(end - start);
            let away = away
                .try_normalize()
                .unwrap_or_else(|| (end - start).any_orthogonal_vector().normalize_or(DVec3::X));
            surface.positions[middle as usize] += away.as_vec3() * step;
            continue;
        }
        by_edge.extend([([middle, apex], (neighbour, to)), ([apex, middle], (index, from))]);
        surface.triangles[index] = [middle, from, apex];
        surface.triangles[neighbour] = [to, middle, apex];
        surface.faces[index] = surface.faces[neighbour];
    }
    true
}
