//! What can move in a model: its nodes, skins and clips.

mod clip;
mod deformation;

use glam::{DAffine3, DMat3};

pub use clip::{Channel, Clip, LightProperty, MaterialProperty, Property, Spline};
pub use deformation::{Deformation, Influence, Vectors};

use super::{Piece, PieceInstance};
use crate::scene::Transform;

/// A model's nodes, skins and clips. A format without nodes has an empty rig.
#[derive(Default)]
pub struct Rig {
    /// The nodes as the file numbers them. Their names are unique.
    pub nodes: Vec<Node>,
    /// All nodes, each after its parent.
    pub order: Vec<usize>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
}

/// A node in its rest pose.
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub transform: Transform,
    /// The weights of its mesh's morph targets.
    pub weights: Vec<f64>,
    pub is_visible: bool,
    /// Whether the file's scene has the node. Any other can only be a joint.
    pub is_in_scene: bool,
}

/// The joints of a skin.
#[derive(Clone, Default)]
pub struct Skin {
    /// Each joint's node, and its inverse bind matrix.
    pub joints: Vec<(usize, DAffine3)>,
}

/// The state of all nodes at one time.
pub struct RigPose {
    pub transforms: Vec<Transform>,
    pub model_from_node: Vec<DAffine3>,
    pub weights: Vec<Vec<f64>>,
    /// Whether each node and all its ancestors are visible.
    pub is_shown: Vec<bool>,
}

impl Rig {
    pub fn node_named(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.is_in_scene && node.name == name)
    }

    /// The node, and then its ancestors.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |node| self.nodes[*node].parent)
    }

    /// The pose at `time` of a clip that loops, or without one the rest pose. The nodes that
    /// `is_hidden` names are not shown, whatever the file says.
    pub fn pose(
        &self,
        clip: Option<&Clip>,
        time: f64,
        is_hidden: impl Fn(&Node) -> bool,
    ) -> RigPose {
        let mut transforms = Vec::from_iter(self.nodes.iter().map(|node| node.transform));
        let mut weights = Vec::from_iter(self.nodes.iter().map(|node| node.weights.clone()));
        let mut is_shown = Vec::from_iter(self.nodes.iter().map(|node| node.is_visible));
        if let Some(clip) = clip {
            let time = clip.looped(time);
            for channel in &clip.channels {
                match channel.property {
                    Property::Translation(node) => {
                        transforms[node].position = channel.vector(time).truncate()
                    }
                    Property::Rotation(node) => transforms[node].rotation = channel.rotation(time),
                    Property::Scale(node) => {
                        transforms[node].scale = channel.vector(time).truncate()
                    }
                    Property::Weights(node) => weights[node] = channel.numbers(time).collect(),
                    Property::Visibility(node) => is_shown[node] = channel.vector(time).x != 0.0,
                    _ => {}
                }
            }
        }
        let mut model_from_node = Vec::from_iter(transforms.iter().map(Transform::matrix));
        for &index in &self.order {
            is_shown[index] &= !is_hidden(&self.nodes[index]);
            if let Some(parent) = self.nodes[index].parent {
                model_from_node[index] = model_from_node[parent] * model_from_node[index];
                is_shown[index] &= is_shown[parent];
            }
        }
        RigPose { transforms, model_from_node, weights, is_shown }
    }
}

/// What the rig lacks of a node's transform: a shear, or the way through another of its parents.
pub fn residual(in_rig: DAffine3, actual: DAffine3) -> DAffine3 {
    let residual = in_rig.inverse() * actual;
    let is_rounding = residual.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-5)
        && in_rig.translation.distance(actual.translation) <= 1e-5 * actual.translation.length();
    if is_rounding || !residual.is_finite() { DAffine3::IDENTITY } else { residual }
}

impl Skin {
    /// The joint matrices, which go from the bind pose to the model's space.
    pub fn matrices(&self, model_from_node: &[DAffine3]) -> impl Iterator<Item = DAffine3> {
        self.joints.iter().map(|(node, inverse_bind)| model_from_node[*node] * *inverse_bind)
    }
}

impl Piece {
    pub fn skin(&self) -> Option<usize> {
        self.deformation.as_ref()?.skin
    }

    /// The transform from the mesh's space to that of an instance's node.
    pub fn node_from_mesh(&self, instance: &PieceInstance) -> DAffine3 {
        instance.offset.as_deref().copied().unwrap_or_default()
            * DAffine3::from_translation(self.origin)
    }

    /// An instance's transform in a pose. Its joints alone move a skinned mesh.
    pub fn model_from_mesh(&self, instance: &PieceInstance, pose: &RigPose) -> DAffine3 {
        let node = instance.node.filter(|_| self.skin().is_none());
        node.map_or(instance.transform, |node| {
            pose.model_from_node[node] * self.node_from_mesh(instance)
        })
    }
}
