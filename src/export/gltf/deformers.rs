//! Skins, and the meshes that skins and morph targets deform.

use std::io;
use std::sync::Arc;

use glam::{DMat4, DVec3, Vec3};
use serde_json::{Map, Value, json};

use super::{ARRAY_BUFFER, Document};
use crate::formats::model::rig::{Deformation, Influence, Skin, Vectors};
use crate::frame::{Item, MeshAsset};
use crate::progress::Progress;

const UNSIGNED_SHORT: u32 = 5123;

impl Document {
    /// Adds a skin. `nodes` has the glTF node for each of the rig's.
    pub fn add_skin(&mut self, skin: &Skin, nodes: &[Option<usize>]) -> usize {
        let numbers = skin
            .joints
            .iter()
            .flat_map(|(_, matrix)| DMat4::from(*matrix).as_mat4().to_cols_array());
        let matrices = self.accessor(&Vec::from_iter(numbers), 16, None);
        let matrices = self.add("accessors", matrices);
        let joints = Vec::from_iter(skin.joints.iter().map(|(node, _)| nodes[*node]));
        self.add("skins", json!({ "joints": joints, "inverseBindMatrices": matrices }))
    }

    /// Adds a mesh in its bind pose, with its joints, weights and morph targets.
    pub fn add_deformable(
        &mut self,
        item: &Item,
        rest: &Arc<MeshAsset>,
        deformation: &Deformation,
        progress: &Progress,
    ) -> io::Result<usize> {
        let rest = &rest.with_tangents(progress).map_err(io::Error::other)?.mesh;
        let mut mesh = rest.deformed(&deformation.evaluate(&[], std::iter::empty()), DVec3::ZERO);
        // A skinned mesh's node has no transform that could say that it is mirrored.
        if deformation.skin.is_some() && item.instance.mirrors() {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            mesh.given_tangents.iter_mut().for_each(|tangent| tangent.w = -tangent.w);
        }
        let mut attributes = self.add_attributes(&mesh);
        if deformation.skin.is_some() {
            let influences = Vec::from_iter(
                rest.sources.iter().map(|source| deformation.influences_of(*source as usize)),
            );
            self.add_influences(&influences, &mut attributes);
        }
        let targets = Vec::from_iter(
            deformation
                .targets
                .iter()
                .map(|target| self.add_target(target, &rest.sources, &attributes)),
        );
        let mut primitives = self.primitives(item, &mesh, &attributes)?;
        for primitive in primitives.iter_mut().filter(|_| !targets.is_empty()) {
            primitive["targets"] = targets.clone().into();
        }
        Ok(self.add("meshes", json!({ "name": item.object.name(), "primitives": primitives })))
    }

    /// Adds as many sets of four joints and weights as the vertices need.
    fn add_influences(&mut self, vertices: &[&[Influence]], attributes: &mut Value) {
        let sets = vertices.iter().map(|own| own.len().div_ceil(4)).max().unwrap_or(0).max(1);
        for set in 0..sets {
            let (joints, weights): (Vec<u16>, Vec<f32>) = vertices
                .iter()
                .flat_map(|own| {
                    (4 * set..4 * set + 4).map(move |slot| match own.get(slot) {
                        Some(influence) => (influence.joint as u16, influence.weight),
                        // glTF has no vertex without a joint.
                        None => (0, f32::from(slot == 0)),
                    })
                })
                .unzip();
            let view = self.add_view(bytemuck::cast_slice(&joints), Some(ARRAY_BUFFER));
            let joints = json!({ "bufferView": view, "componentType": UNSIGNED_SHORT, "count": vertices.len(), "type": "VEC4" });
            let weights = self.accessor(&weights, 4, Some(ARRAY_BUFFER));
            attributes[format!("JOINTS_{set}")] = self.add("accessors", joints).into();
            attributes[format!("WEIGHTS_{set}")] = self.add("accessors", weights).into();
        }
    }

    fn add_target(
        &mut self,
        target: &[(u32, Vectors<Vec3>)],
        sources: &[u32],
        attributes: &Value,
    ) -> Value {
        let of_vertex = |source: &u32| {
            let found = target.binary_search_by_key(source, |(vertex, _)| *vertex);
            found.map_or([Vec3::ZERO; 3], |at| {
                [target[at].1.position, target[at].1.normal, target[at].1.tangent]
            })
        };
        let displacements = Vec::from_iter(sources.iter().map(of_vertex));
        let mut entry = Map::new();
        for (slot, name) in ["POSITION", "NORMAL", "TANGENT"].into_iter().enumerate() {
            let vectors = Vec::from_iter(displacements.iter().map(|own| own[slot]));
            if slot > 0
                && (attributes.get(name).is_none()
                    || vectors.iter().all(|vector| *vector == Vec3::ZERO))
            {
                continue;
            }
            let mut accessor = self.floats(&vectors);
            for (key, pick) in [("min", Vec3::min as fn(Vec3, Vec3) -> Vec3), ("max", Vec3::max)] {
                accessor[key] = json!(
                    vectors.iter().copied().reduce(pick).unwrap_or_default().as_dvec3().to_array()
                );
            }
            entry.insert(name.into(), self.add("accessors", accessor).into());
        }
        entry.into()
    }
}
