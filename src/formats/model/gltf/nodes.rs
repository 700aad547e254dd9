//! The node tree of a glTF document: where its meshes, cameras and lights stand.

use foldhash::{HashMap, HashSet};
use glam::{DAffine3, DMat4, DQuat, DVec3};
use rayon::prelude::*;

use super::accessor::Accessor;
use super::data::Data;
use super::extensions::{INSTANCING, LIGHTS, VISIBILITY};
use super::geometry::element_count;
use super::schema::{Instancing, Lights, Node, Root, Visibility, Whole};
use super::views::{add_camera, add_light};
use crate::formats::model::rig::{self, Clip, Deformation, Property, Rig, Skin, residual};
use crate::formats::model::{
    MAX_DEPTH, ModelReader, PieceInstance, check_instance_count, check_triangle_count, damaged,
    unique_names,
};
use crate::problem::{Problem, Result};
use crate::scene::Transform;
use crate::text::{grouped, tr};

/// The node hierarchy of a glTF document, checked for cycles and depth. The specification gives a node
/// one parent, but some exporters give it several.
pub struct Tree<'a> {
    root: &'a Root,
    /// All nodes, each after its children.
    children_first: Vec<usize>,
    /// Each node's transform into model space. A node with several parents follows the last. Only
    /// skins need it, so it is empty without any.
    model_from_node: Vec<DAffine3>,
    root_nodes: Vec<usize>,
    parents: Vec<Option<usize>>,
}

/// The skin and the morph weights that deform a mesh.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Deformers {
    pub skin: Option<Whole>,
    /// Whether the mesh is skinned and its node is mirrored.
    pub is_mirrored: bool,
    /// The weights of the morph targets, as the bits of `f64`s.
    pub weights: Vec<u64>,
    /// The node, if a clip changes its weights. It then shares its mesh with no other.
    pub morphed_node: Option<usize>,
}

/// A glTF mesh in one pose, with the transform of each of its instances.
pub struct InstancedMesh {
    pub mesh: usize,
    pub pose: Deformers,
    pub instances: Vec<PieceInstance>,
}

fn transform(scale: DVec3, rotation: [f64; 4], position: DVec3) -> Transform {
    let rotation = DQuat::from_vec4(glam::DVec4::from(rotation).normalize_or(glam::DVec4::W));
    Transform { position, rotation, scale, ..Transform::IDENTITY }
}

pub fn affine(matrix: DMat4) -> DAffine3 {
    let [x, y, z, w] = [0, 1, 2, 3].map(|column| matrix.col(column).truncate());
    DAffine3::from_cols(x, y, z, w)
}

fn given_matrix(node: &Node) -> Option<DAffine3> {
    let matrix = node.matrix.as_deref().map(DMat4::from_cols_array);
    matrix.filter(|matrix| *matrix != DMat4::IDENTITY).map(affine)
}

fn local_transform(node: &Node) -> Transform {
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    let of_parts = || transform(scale, node.rotation.unwrap_or_default(), node.translation.into());
    given_matrix(node).map_or_else(of_parts, Transform::nearest)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    given_matrix(node).unwrap_or_else(|| local_transform(node).matrix())
}

fn is_visible(node: &Node) -> Result<bool> {
    Ok(node.extensions.get::<Visibility>(VISIBILITY)?.unwrap_or_default().visible != Some(false))
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Root) -> Result<Self> {
        let nodes = &root.nodes;
        let mut parents = vec![0usize; nodes.len()];
        for child in nodes.iter().flat_map(|node| &node.children) {
            child.within(nodes, "nodes")?;
            parents[child.0] += 1;
        }
        // A node is taken once all its parents are, so those in a loop never are.
        let mut order: Vec<_> = (0..nodes.len()).filter(|node| parents[*node] == 0).collect();
        let orphans = order.clone();
        let mut depths = vec![1; nodes.len()];
        let has_skins = !root.skins.is_empty();
        let mut model_from_node =
            Vec::from_iter(nodes.iter().filter(|_| has_skins).map(parent_from_node));
        let mut last_parents = vec![None; nodes.len()];
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            for &Whole(child) in &nodes[node].children {
                depths[child] = depths[child].max(depths[node] + 1);
                if has_skins {
                    model_from_node[child] =
                        model_from_node[node] * parent_from_node(&nodes[child]);
                }
                last_parents[child] = Some(node);
                parents[child] -= 1;
                order.extend((parents[child] == 0).then_some(child));
            }
            next += 1;
        }
        if let Some(index) = parents.iter().position(|left| *left > 0) {
            return Err(damaged(tr!(
                "The nodes form a loop (a cycle) at or above `nodes[{index}]`.",
                index = index
            )));
        }
        if let Some(found) = depths.into_iter().max().filter(|depth| *depth > MAX_DEPTH) {
            return Err(Problem::new(
                tr!(
                    "The nodes are {found} deep, and the limit is {limit}.",
                    found = grouped(found as u64),
                    limit = grouped(MAX_DEPTH as u64)
                ),
                tr!("Flatten the hierarchy before exporting it."),
            ));
        }
        let root_nodes = match root.scene.or((!root.scenes.is_empty()).then_some(Whole(0))) {
            None => orphans,
            Some(scene) => scene
                .within(&root.scenes, "scenes")?
                .nodes
                .iter()
                .map(|root_node| root_node.within(nodes, "nodes").map(|_| root_node.0))
                .collect::<Result<_>>()?,
        };
        order.reverse();
        Ok(Self { root, children_first: order, model_from_node, root_nodes, parents: last_parents })
    }

    /// The nodes in their rest pose, with the clips. The skins are left empty until a mesh needs them.
    pub fn rig(&self, clips: Vec<Clip>) -> Result<Rig> {
        let root = self.root;
        let mut is_in_scene = vec![false; root.nodes.len()];
        self.root_nodes.iter().for_each(|index| is_in_scene[*index] = true);
        let order = Vec::from_iter(self.children_first.iter().rev().copied());
        for &index in &order {
            root.nodes[index]
                .children
                .iter()
                .for_each(|child| is_in_scene[child.0] |= is_in_scene[index]);
        }
        let names =
            unique_names(&Vec::from_iter(root.nodes.iter().map(|node| &node.name[..])), "node");
        let visible = root.nodes.iter().map(is_visible).collect::<Result<Vec<_>>>()?;
        let node = |(index, (node, name)): (usize, (&Node, String))| {
            let mesh = node.mesh.and_then(|mesh| root.meshes.get(mesh.0));
            let of_mesh = mesh
                .map(|mesh| &mesh.weights)
                .filter(|weights| node.weights.is_empty() && !weights.is_empty());
            rig::Node {
                name,
                parent: self.parents[index],
                transform: local_transform(node),
                weights: of_mesh.unwrap_or(&node.weights).clone(),
                is_visible: visible[index],
                is_in_scene: is_in_scene[index],
            }
        };
        let nodes = root.nodes.par_iter().zip(names).enumerate().map(node).collect();
        Ok(Rig { nodes, order, skins: vec![Skin::default(); root.skins.len()], clips })
    }

    /// Reads a skin into the rig, and returns its joint matrices in the rest pose.
    pub fn read_skin(&self, index: Whole, data: &Data, rig: &mut Rig) -> Result<Vec<DAffine3>> {
        let skin = index.within(&self.root.skins, "skins")?;
        data.charge(skin.joints.len())?;
        let open =
            |index| Accessor::new(data, index, "inverseBindMatrices", &[16], skin.joints.len());
        let inverse_bind = skin.inverse_bind_matrices.map(open).transpose()?;
        let joint = |(at, node): (usize, &Whole)| {
            node.within(&self.root.nodes, "nodes")?;
            let matrix = inverse_bind.as_ref().map(|matrices| affine(matrices.matrix(at)));
            Ok((node.0, matrix.unwrap_or_default()))
        };
        rig.skins[index.0].joints =
            skin.joints.iter().enumerate().map(joint).collect::<Result<_>>()?;
        Ok(rig.skins[index.0].matrices(&self.model_from_node).collect())
    }

    /// Adds the cameras and the lights to the model, and returns the meshes.
    pub fn walk(&self, data: &Data, reader: &mut ModelReader) -> Result<Vec<InstancedMesh>> {
        let root = self.root;
        if root.nodes.is_empty() {
            let alone = |mesh| InstancedMesh {
                mesh,
                pose: deformers(root, mesh, &Node::default()),
                instances: vec![PieceInstance::default()],
            };
            return Ok((0..root.meshes.len()).map(alone).collect());
        }
        self.check_size(data)?;
        let lights = root.extensions.get::<Lights>(LIGHTS)?.unwrap_or_default();
        let rest = self.may_differ_from_rig().then(|| reader.model.rig.pose(None, 0.0, |_| false));
        let (mut morphed, mut blinking) = (HashSet::default(), HashSet::default());
        for channel in reader.model.rig.clips.iter().flat_map(|clip| &clip.channels) {
            match channel.property {
                Property::Weights(node) => _ = morphed.insert(node),
                Property::Visibility(node) => _ = blinking.insert(node),
                _ => {}
            }
        }
        let mut instanced = Vec::<InstancedMesh>::new();
        let mut known = HashMap::default();
        let mut root_nodes = self.root_nodes.iter().map(|index| (*index, DAffine3::IDENTITY, true));
        let mut stack = Vec::new();
        while let Some((index, parent, is_parent_visible)) =
            stack.pop().or_else(|| root_nodes.next())
        {
            let node = &root.nodes[index];
            let is_visible = is_parent_visible
                && (reader.model.rig.nodes[index].is_visible || blinking.contains(&index));
            reader.task.check()?;
            data.charge(node.weights.len() + node.extensions.names().count())?;
            let transform = parent * parent_from_node(node);
            stack.extend(node.children.iter().rev().map(|child| (child.0, transform, is_visible)));
            add_camera(root, index, transform, reader)?;
            // `KHR_node_visibility` hides meshes and lights, and leaves cameras alone.
            if !is_visible {
                continue;
            }
            add_light(&lights, (node, index), transform, reader)?;
            if let Some(Whole(mesh)) = node.mesh {
                data.charge(root.meshes[mesh].weights.len())?;
                let mut pose = deformers(root, mesh, node);
                pose.is_mirrored = pose.skin.is_some() && transform.matrix3.determinant() < 0.0;
                pose.morphed_node = morphed.get(&index).copied();
                let (transform, residual) = match pose.skin {
                    Some(_) => (Deformation::mirror(pose.is_mirrored), DAffine3::IDENTITY),
                    None => (
                        transform,
                        rest.as_ref().map_or(DAffine3::IDENTITY, |rest| {
                            residual(rest.model_from_node[index], transform)
                        }),
                    ),
                };
                let at = *known.entry((mesh, pose.clone())).or_insert(instanced.len());
                instanced.extend((at == instanced.len()).then(|| InstancedMesh {
                    mesh,
                    pose,
                    instances: Vec::new(),
                }));
                if !node.extensions.has(INSTANCING) && residual == DAffine3::IDENTITY {
                    instanced[at].instances.push(PieceInstance {
                        transform,
                        node: Some(index),
                        offset: None,
                    });
                    continue;
                }
                instanced[at].instances.extend(Instances::of(node, data)?.transforms().map(
                    |instance| {
                        PieceInstance {
                            transform: transform * instance,
                            node: Some(index),
                            offset: Some(residual * instance)
                                .filter(|offset| *offset != DAffine3::IDENTITY)
                                .map(Box::new),
                        }
                    },
                ));
            }
        }
        Ok(instanced)
    }

    /// Whether any node has a matrix, which may shear, or can be reached in several ways.
    fn may_differ_from_rig(&self) -> bool {
        let nodes = &self.root.nodes;
        let links: usize = nodes.iter().map(|node| node.children.len()).sum();
        nodes.iter().any(|node| node.matrix.is_some())
            || links != self.parents.iter().flatten().count()
            || self.root_nodes.iter().any(|node| self.parents[*node].is_some())
    }

    /// Checks the limits on triangles and instances, without expanding the hierarchy.
    fn check_size(&self, data: &Data) -> Result<()> {
        let meshes = self.root.meshes.iter().map(|mesh| {
            mesh.primitives.iter().map(|primitive| element_count(primitive, data)).sum()
        });
        let meshes: Vec<u64> = meshes.collect::<Result<_>>()?;
        let sum = |[a, b]: [u64; 2], [c, d]: [u64; 2]| [a.saturating_add(c), b.saturating_add(d)];
        let mut totals = vec![[0; 2]; self.root.nodes.len()];
        for &index in &self.children_first {
            let node = &self.root.nodes[index];
            let count = Instances::of(node, data)?.count as u64;
            let triangles = node
                .mesh
                .map_or(Ok(&0), |mesh| mesh.within(&meshes, "meshes"))?
                .saturating_mul(count);
            totals[index] = node
                .children
                .iter()
                .map(|child| totals[child.0])
                .fold([triangles, count.max(1)], sum);
        }
        let [triangles, instances] =
            self.root_nodes.iter().map(|root_node| totals[*root_node]).fold([0; 2], sum);
        check_triangle_count(triangles)?;
        check_instance_count(instances)
    }
}

fn deformers(root: &Root, mesh: usize, node: &Node) -> Deformers {
    let mesh = &root.meshes[mesh];
    let weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights };
    let weights =
        &weights[..weights.iter().rposition(|weight| *weight != 0.0).map_or(0, |last| last + 1)];
    Deformers {
        skin: node.skin.filter(|_| {
            mesh.primitives.iter().any(|primitive| primitive.attributes.contains_key("JOINTS_0"))
        }),
        weights: weights.iter().map(|weight| weight.to_bits()).collect(),
        ..Deformers::default()
    }
}

/// A node's `EXT_mesh_gpu_instancing` instances. A node without the extension has one.
struct Instances<'a> {
    count: usize,
    /// The accessors of the scales, rotations and translations.
    lists: [Option<Accessor<'a>>; 3],
}

impl<'a> Instances<'a> {
    fn of(node: &Node, data: &'a Data) -> Result<Self> {
        let Some(Instancing { attributes }) = node.extensions.get(INSTANCING)? else {
            return Ok(Self { count: 1, lists: [None, None, None] });
        };
        let counts = attributes
            .values()
            .map(|index| Ok(index.within(&data.root.accessors, "accessors")?.count.0));
        let count = counts.collect::<Result<Vec<_>>>()?.into_iter().max().unwrap_or(1);
        let open = |name, width| {
            attributes
                .get(name)
                .map(|index| Accessor::new(data, *index, name, &[width], count))
                .transpose()
        };
        Ok(Self {
            count,
            lists: [open("SCALE", 3)?, open("ROTATION", 4)?, open("TRANSLATION", 3)?],
        })
    }

    fn transforms(self) -> impl Iterator<Item = DAffine3> {
        (0..self.count).map(move |at| {
            let [scale, rotation, translation] =
                self.lists.each_ref().map(|list| list.as_ref().map(|accessor| accessor.vector(at)));
            transform(
                scale.map_or(DVec3::ONE, |scale| scale.truncate()),
                rotation.unwrap_or_default().into(),
                translation.unwrap_or_default().truncate(),
            )
            .matrix()
        })
    }
}
