//! Reads the joints, the weights and the morph targets of a glTF primitive.

use glam::Vec3;

use super::accessor::Accessor;
use super::data::Data;
use super::schema::Primitive;
use crate::formats::model::out_of_range;
use crate::formats::model::rig::{Deformation, Influence, Vectors};
use crate::problem::Result;

/// The vertices of a primitive that are in use.
#[derive(Clone, Copy)]
pub struct UsedVertices<'a> {
    pub primitive: &'a Primitive,
    pub indices: &'a [u32],
    /// How many vertices the primitive has in all.
    pub count: usize,
}

/// Adds the morph targets of the vertices that come next in a deformation.
pub fn add_targets(deformation: &mut Deformation, used: UsedVertices, data: &Data) -> Result<()> {
    let targets = &used.primitive.targets;
    if targets.is_empty() {
        return Ok(());
    }
    data.charge(used.count + targets.len())?;
    let mut renumbered = vec![None; used.count];
    for (index, new) in used.indices.iter().zip(deformation.vertices.len() as u32..) {
        renumbered[*index as usize] = Some(new);
    }
    deformation.targets.resize(deformation.targets.len().max(targets.len()), Vec::new());
    for (target, displacements) in targets.iter().zip(&mut deformation.targets) {
        for (slot, name) in ["POSITION", "NORMAL", "TANGENT"].into_iter().enumerate() {
            let Some(index) =
                target.get(name).filter(|_| used.primitive.attributes.contains_key(name))
            else {
                continue;
            };
            let deltas = Accessor::new(data, *index, name, &[3], used.count)?;
            let indices: Vec<_> = deltas
                .sparse_indices()
                .map_or_else(|| (0..used.count).collect(), Iterator::collect);
            data.charge(indices.len())?;
            displacements.extend(indices.into_iter().filter_map(|index| {
                let mut vectors = [Vec3::ZERO; 3];
                vectors[slot] = deltas.vector(index).truncate().as_vec3();
                let [position, normal, tangent] = vectors;
                let vertex = renumbered.get(index)?.filter(|_| vectors[slot] != Vec3::ZERO)?;
                Some((vertex, Vectors { position, normal, tangent }))
            }));
        }
        merge(displacements);
    }
    Ok(())
}

/// Joins the displacements of each vertex into one.
fn merge(displacements: &mut Vec<(u32, Vectors<Vec3>)>) {
    displacements.sort_by_key(|(vertex, _)| *vertex);
    displacements.dedup_by(|(vertex, later), (earlier_vertex, earlier)| {
        if vertex == earlier_vertex {
            earlier.position += later.position;
            earlier.normal += later.normal;
            earlier.tangent += later.tangent;
        }
        vertex == earlier_vertex
    });
    displacements.shrink_to_fit();
}

/// Adds the influences of the vertices that come next, for a skin of `joint_count` joints.
pub fn add_influences(
    deformation: &mut Deformation,
    used: UsedVertices,
    joint_count: usize,
    data: &Data,
) -> Result<()> {
    let open = |name: String| {
        let index = used.primitive.attributes.get(&name)?;
        Some(Accessor::new(data, *index, &name, &[4], used.count))
    };
    let sets =
        (0..).map_while(|set| open(format!("JOINTS_{set}")).zip(open(format!("WEIGHTS_{set}"))));
    let sets: Vec<_> =
        sets.map(|(joints, weights)| Ok((joints?, weights?))).collect::<Result<_>>()?;
    data.charge(used.indices.len() * sets.len())?;
    for vertex in used.indices.iter().map(|index| *index as usize) {
        let pairs = sets.iter().flat_map(|(joints, weights)| {
            joints.vector(vertex).to_array().into_iter().zip(weights.vector(vertex).to_array())
        });
        let pairs = pairs.filter(|(_, weight)| *weight > 0.0);
        let mut stray = None;
        deformation.add_influences(pairs.map(|(joint, weight)| {
            stray = stray.or((!(0.0..joint_count as f64).contains(&joint)).then_some(joint));
            Influence { joint: joint as u32, weight: weight as f32 }
        }));
        if let Some(joint) = stray {
            return Err(out_of_range("joints", joint, joint_count));
        }
    }
    Ok(())
}
