//! Joins patches along their boundaries: across meshes, and across cracks that rounding has left.

use foldhash::HashMap;
use glam::{DVec3, I64Vec3};

use super::Instance;
use crate::mesh::disjoint_sets::DisjointSets;
use crate::mesh::edges::{HalfEdge, Joined, join_faces};

/// Welds points on a uniform grid, giving one index to points that nearly coincide.
struct GridWelder {
    cell: f64,
    numbers: HashMap<I64Vec3, u32>,
}

impl GridWelder {
    /// The distance from a neighbouring cell, in cells, within which a point may be welded to the
    /// point in that cell.
    const MARGIN: f64 = 0.125;

    fn number(&mut self, point: DVec3) -> u32 {
        let scaled = point / self.cell;
        let cell_at = |offset: f64| (scaled + offset).round().as_i64vec3();
        let (low, high) = (cell_at(-Self::MARGIN), cell_at(Self::MARGIN));
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    if let Some(number) = self.numbers.get(&I64Vec3::new(x, y, z)) {
                        return *number;
                    }
                }
            }
        }
        let number = self.numbers.len() as u32;
        self.numbers.insert(cell_at(0.0), number);
        number
    }
}

/// Joins the patches of all instances, which are numbered in order as the faces of the result. Also
/// returns the number of holes.
pub fn join(instances: &[&Instance]) -> (Joined, usize) {
    let open = instances.iter().filter(|instance| !instance.patches.boundary.is_empty());
    // The smallest tolerance is used, so that a small part's holes stay open beside a large part.
    let cell = open.map(|instance| instance.tolerance() / 2.0).fold(f64::MAX, f64::min);
    let mut welder = GridWelder { cell, numbers: HashMap::default() };
    let mut edges = Vec::new();
    let mut faces = 0;
    for Instance { patches, transform, .. } in instances {
        let number =
            |point: &glam::Vec3| welder.number(transform.transform_point3(point.as_dvec3()));
        let numbers: Vec<_> = patches.boundary_points.iter().map(number).collect();
        let mirrors = transform.matrix3.determinant() < 0.0;
        for edge in &patches.boundary {
            let (from, to) = if mirrors { (edge.to, edge.from) } else { (edge.from, edge.to) };
            let (from, to) = (numbers[from as usize], numbers[to as usize]);
            if from != to {
                edges.push([HalfEdge { from, to, face: faces + edge.face }]);
            }
        }
        faces += patches.all.len() as u32;
    }
    let vertices = welder.numbers.len();
    let mut joined = join_faces(edges.iter().copied(), vertices, faces as usize);
    // Each of these is on the boundary of its patch, whatever else meets there.
    joined.boundary.append(&mut joined.non_manifold);
    let holes = count_loops(&joined.boundary, vertices);
    (joined, holes)
}

/// Counts the holes that boundary edges form. Two holes that share a vertex count as two. An open
/// chain, such as the free edge of a fin, counts as one.
fn count_loops(edges: &[HalfEdge], vertices: usize) -> usize {
    let mut chains = DisjointSets::new(vertices);
    let mut loops = Vec::new();
    for edge in edges {
        if chains.find(edge.from).0 == chains.find(edge.to).0 {
            loops.push(edge.from);
        }
        chains.join(edge.from, edge.to, false);
    }
    let mut is_counted = vec![false; vertices];
    let mut is_first =
        |vertex: u32| !std::mem::replace(&mut is_counted[chains.find(vertex).0 as usize], true);
    loops.iter().for_each(|vertex| _ = is_first(*vertex));
    loops.len() + edges.iter().filter(|edge| is_first(edge.from)).count()
}
