//! Brings the vertices of a glTF primitive into their default pose.

use glam::{DAffine3, DMat3, DVec3};

use super::accessor::Accessor;
use super::data::Data;
use super::schema::Primitive;
use crate::formats::model::out_of_range;
use crate::mesh::normal_matrix;
use crate::problem::Result;

/// The morph weights and the joint matrices of a mesh's default pose.
pub struct Pose {
    weights: Vec<f64>,
    joints: Option<Vec<DAffine3>>,
}

/// The attributes that a pose deforms, for the vertices in use. Normals and tangents may be empty.
pub struct Vectors {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    pub tangents: Vec<DVec3>,
}

impl Pose {
    pub fn new(weights: &[u64], joints: Option<Vec<DAffine3>>) -> Self {
        Self { weights: weights.iter().copied().map(f64::from_bits).collect(), joints }
    }

    /// Morphs and skins `vectors`. `used` lists the primitive's vertices that they hold, out of
    /// `count`.
    pub fn apply(
        &self,
        primitive: &Primitive,
        (used, count): (&[u32], usize),
        vectors: &mut Vectors,
        data: &Data,
    ) -> Result<()> {
        for (target, weight) in
            primitive.targets.iter().zip(&self.weights).filter(|(_, weight)| **weight != 0.0)
        {
            for (name, list) in [
                ("POSITION", &mut vectors.positions),
                ("NORMAL", &mut vectors.normals),
                ("TANGENT", &mut vectors.tangents),
            ] {
                if let Some(index) = target.get(name) {
                    let deltas = Accessor::new(data, *index, name, &[3], count)?;
                    data.charge(list.len())?;
                    list.iter_mut().zip(used).for_each(|(vector, at)| {
                        *vector += deltas.vector(*at as usize).truncate() * weight
                    });
                }
            }
        }
        self.joints
            .as_ref()
            .map_or(Ok(()), |joints| skin(joints, primitive, (used, count), vectors, data))
    }
}

fn skin(
    joints: &[DAffine3],
    primitive: &Primitive,
    (used, count): (&[u32], usize),
    vectors: &mut Vectors,
    data: &Data,
) -> Result<()> {
    let open = |name: String| {
        primitive.attributes.get(&name).map(|index| Accessor::new(data, *index, &name, &[4], count))
    };
    let sets =
        (0..).map_while(|set| open(format!("JOINTS_{set}")).zip(open(format!("WEIGHTS_{set}"))));
    let sets: Vec<_> =
        sets.map(|(joints, weights)| Ok((joints?, weights?))).collect::<Result<_>>()?;
    data.charge(used.len() * sets.len())?;
    for (vertex, at) in used.iter().map(|at| *at as usize).enumerate() {
        let mut linear = DMat3::ZERO;
        let mut translation = DVec3::ZERO;
        let mut total_weight = 0.0;
        let influences = sets.iter().flat_map(|(joints, weights)| {
            joints.vector(at).to_array().into_iter().zip(weights.vector(at).to_array())
        });
        for (joint, weight) in influences.filter(|(_, weight)| *weight > 0.0) {
            let matrix = joints
                .get(joint as usize)
                .ok_or_else(|| out_of_range("joints", joint, joints.len()))?;
            linear += matrix.matrix3 * weight;
            translation += matrix.translation * weight;
            total_weight += weight;
        }
        if total_weight > 0.0 {
            vectors.positions[vertex] =
                (linear * vectors.positions[vertex] + translation) / total_weight;
            if let Some(normal) = vectors.normals.get_mut(vertex) {
                *normal = normal_matrix(linear) * *normal;
            }
            if let Some(tangent) = vectors.tangents.get_mut(vertex) {
                *tangent = linear * *tangent;
            }
        }
    }
    Ok(())
}
