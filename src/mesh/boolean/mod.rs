//! The union, the difference and the intersection of closed meshes, by the Manifold library.
//!
//! Manifold gets positions alone, and tells which triangle each of the result's lies on. The other
//! attributes are then taken from that one.

mod attributes;
mod degenerates;
mod snapping;
#[cfg(test)]
mod tests;

use std::ops::Range;

use foldhash::HashMap;
use glam::{DAffine3, DVec3, Vec3};
use manifold_rust::csg_tree::CsgNode;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL, OpType, WindingRule};
use rayon::prelude::*;

use super::Mesh;

/// The most triangles that one boolean takes.
pub const MAX_COMBINED_TRIANGLES: usize = 5_000_000;

/// An operation on solids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boolean {
    Union,
    /// The first operand without all later ones.
    Difference,
    Intersection,
}

/// The meshes of one object, which enclose a volume together.
pub struct Body<'a> {
    /// The operand that the body belongs to. An operand is the union of its bodies.
    pub operand: usize,
    /// Each mesh, with its transform to the space of the result.
    pub meshes: Vec<(&'a Mesh, DAffine3)>,
    /// Whether the body is known to face outward and not to cross itself, which is slow to check.
    pub is_simple: bool,
}

/// The result of a boolean.
pub struct Combined {
    pub mesh: Mesh,
    /// The transform from the mesh's space to that of the bodies.
    pub transform: DAffine3,
    /// For each part of the mesh, the source mesh, counted over all bodies, and the part of that.
    pub origins: Vec<[usize; 2]>,
}

/// Why bodies cannot be combined.
#[derive(Debug)]
pub enum Refusal {
    /// A body has edges with a triangle on one side only, or no triangles.
    Open { body: usize, edges: Vec<[DVec3; 2]> },
    /// The number of triangles, which is over the limit.
    TooLarge(usize),
    /// Manifold's own error.
    Failed(Error),
}

/// A source mesh in the space that the boolean works in.
struct Source<'a> {
    mesh: &'a Mesh,
    transform: DAffine3,
    positions: Vec<Vec3>,
    /// The number of triangles in all earlier sources.
    first_face: u32,
}

/// Triangles by position, each with the source triangle that it lies on.
struct Surface {
    positions: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    faces: Vec<u32>,
}

impl Boolean {
    /// Combines `operands` operands, of which some may have no body and so be empty.
    pub fn apply(self, operands: usize, bodies: &[Body]) -> Result<Combined, Refusal> {
        let meshes = Vec::from_iter(bodies.iter().flat_map(|body| body.meshes.iter().copied()));
        let count = meshes.iter().map(|(mesh, _)| mesh.triangles.len()).sum();
        if count > MAX_COMBINED_TRIANGLES {
            return Err(Refusal::TooLarge(count));
        }
        let transform = meshes.first().map_or(DAffine3::IDENTITY, snapping::working_space);
        let mut sources = sources(&meshes, transform.inverse());
        snapping::align_faces(&mut sources);

        let ranges = bodies.iter().scan(0, |end, body| {
            *end += body.meshes.len();
            Some(*end - body.meshes.len()..*end)
        });
        let solid = |(index, range): (usize, Range<usize>)| {
            solid(&sources[range], bodies[index].is_simple).map_err(|edges| {
                let in_place = |end: Vec3| transform.transform_point3(end.as_dvec3());
                let edges = edges.into_iter().map(|ends| ends.map(in_place)).collect();
                Refusal::Open { body: index, edges }
            })
        };
        let solids = Vec::from_par_iter(Vec::from_iter(ranges).into_par_iter().enumerate().map(solid));
        let mut unions = Vec::from_iter((0..operands).map(|_| Vec::new()));
        for (body, solid) in bodies.iter().zip(solids) {
            unions[body.operand].push(CsgNode::leaf(solid?.into_impl()));
        }
        let unions = unions.into_iter().map(|bodies| CsgNode::op_n(OpType::Add, bodies));
        let operation = match self {
            Self::Union => OpType::Add,
            Self::Difference => OpType::Subtract,
            Self::Intersection => OpType::Intersect,
        };
        let result = Manifold::from_impl(CsgNode::op_n(operation, unions.collect()).evaluate());
        if result.status() != Error::NoError {
            return Err(Refusal::Failed(result.status()));
        }
        let MeshGL { vert_properties, tri_verts, face_id, .. } = result.get_mesh_gl(-1);
        let mut surface = Surface {
            positions: bytemuck::cast_slice(&vert_properties).to_vec(),
            triangles: bytemuck::cast_slice(&tri_verts).to_vec(),
            faces: face_id,
        };
        let unmoved = surface.positions.clone();
        degenerates::mend(&mut surface);
        let (mesh, origins) = attributes::restore(&surface, &unmoved, &sources);
        Ok(Combined { mesh, transform, origins })
    }
}

fn sources<'a>(meshes: &[(&'a Mesh, DAffine3)], to_working: DAffine3) -> Vec<Source<'a>> {
    let mut first_face = 0;
    let source = |&(mesh, transform): &(&'a Mesh, DAffine3)| {
        let transform = snapping::tidied(to_working * transform);
        let positions = mesh.transformed_positions(transform).map(|point| point.as_vec3() + 0.0);
        let source = Source { mesh, transform, positions: positions.collect(), first_face };
        first_face += mesh.triangles.len() as u32;
        source
    };
    meshes.iter().map(source).collect()
}

impl Source<'_> {
    fn mirrors(&self) -> bool {
        self.transform.matrix3.determinant() < 0.0
    }
}

/// The triangles of one body, welded by position.
fn welded(sources: &[Source]) -> MeshGL {
    let points = Vec::from_iter(sources.iter().flat_map(|source| &source.positions).copied());
    let (numbers, count) = super::numbered(points.iter().map(|point| super::weld::bits(*point)));
    let mut positions = vec![Vec3::ZERO; count];
    numbers.iter().zip(points).for_each(|(number, point)| positions[*number as usize] = point);
    let vert_properties = bytemuck::cast_slice(&positions).to_vec();
    let mut mesh = MeshGL { num_prop: 3, vert_properties, ..MeshGL::default() };
    let mut numbers = &numbers[..];
    for source in sources {
        let mirrors = source.mirrors();
        for (triangle, face) in source.mesh.triangles.iter().zip(source.first_face..) {
            let [a, b, c] = triangle.map(|vertex| numbers[vertex as usize]);
            if a != b && b != c && c != a {
                mesh.tri_verts.extend(if mirrors { [a, c, b] } else { [a, b, c] });
                mesh.face_id.push(face);
            }
        }
        numbers = &numbers[source.positions.len()..];
    }
    mesh
}

/// One body as Manifold takes it, or else its open edges.
fn solid(sources: &[Source], is_simple: bool) -> Result<Manifold, Vec<[Vec3; 2]>> {
    if sources.iter().all(|source| source.mesh.triangles.is_empty()) {
        return Err(Vec::new());
    }
    let mut mesh = welded(sources);
    let is_sound = |solid: &Manifold| solid.status() == Error::NoError;
    // A scale of 0 leaves nothing to enclose.
    if sources.iter().all(|source| source.transform.matrix3.determinant() == 0.0) {
        return Ok(Manifold::empty());
    } else if let Some(solid) = is_simple.then(|| Manifold::from_mesh_gl(&mesh)).filter(is_sound) {
        return Ok(solid);
    }
    if !open_edges(&mesh).is_empty() {
        // Files keep few digits, so the two sides of a seam may differ by rounding.
        mesh.merge();
        let twins = HashMap::from_iter(mesh.merge_from_vert.drain(..).zip(mesh.merge_to_vert.drain(..)));
        mesh.tri_verts.iter_mut().for_each(|vertex| *vertex = *twins.get(vertex).unwrap_or(vertex));
    }
    let solid = Manifold::from_mesh_gl_robust(&mesh);
    if !is_sound(&solid) {
        return Err(open_edges(&mesh));
    }
    let solid = solid.repair_orientation();
    let is_tangled = solid.as_impl().is_soup || solid.has_self_intersections();
    Ok(if is_tangled { solid.rebuild_solid(WindingRule::Nonzero) } else { solid })
}

/// The edges that triangles use more often in one direction than in the other.
fn open_edges(mesh: &MeshGL) -> Vec<[Vec3; 2]> {
    let triangles = mesh.tri_verts.as_chunks::<3>().0.iter();
    let edges = triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from != to);
    let mut uses = Vec::from_iter(edges.map(|[from, to]| ([from.min(to), from.max(to)], from < to)));
    uses.par_sort_unstable();
    let is_open = |uses: &&[(_, bool)]| 2 * uses.iter().filter(|(_, rises)| *rises).count() != uses.len();
    let open = uses.chunk_by(|a, b| a.0 == b.0).filter(is_open);
    open.map(|uses| uses[0].0.map(|vertex| mesh.get_vert_pos(vertex as usize).into())).collect()
}
