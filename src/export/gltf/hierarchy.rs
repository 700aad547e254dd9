//! The nodes of the objects and of their models, with the meshes that they carry.

use std::collections::{HashMap, HashSet};
use std::io;

use glam::{DAffine3, DMat3, DVec3};
use serde_json::{Value, json};

use super::Document;
use crate::export::Export;
use crate::formats::model::rig::Rig;
use crate::frame::{Item, LoadedModel};
use crate::progress::Progress;
use crate::scene::{Hierarchy, Id, Light, Object, Transform, light};

/// Which glTF node stands for what.
#[derive(Default)]
pub struct Nodes<'a> {
    /// The objects in the order in which they were written.
    pub objects: Vec<(&'a Object, usize)>,
    by_id: HashMap<Id, usize>,
    pub models: Vec<ModelNodes<'a>>,
    pub lights: Vec<(Id, usize)>,
    /// The camera's node, and how far in front of the eye that stands.
    pub camera: Option<(usize, f64)>,
}

/// The glTF nodes of one object's model.
pub struct ModelNodes<'a> {
    pub object: &'a Object,
    pub rig: &'a Rig,
    /// The node for each of the rig's, if that is written.
    pub nodes: Vec<Option<usize>>,
    /// Each node that has morph targets, with the rig's node and the number of targets.
    pub morphed: Vec<(usize, usize, usize)>,
}

pub fn node(name: &str, transform: &Transform) -> Value {
    let rotation = transform.rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0));
    json!({ "name": name, "translation": transform.position.to_array(), "rotation": rotation, "scale": transform.scale.to_array() })
}

/// Splits a mesh's transform into what a node can hold, and the matrix to bake into the mesh. That is a
/// shear, which no node can have, or a mirror, because not every reader reverses the winding under a
/// mirroring scale, as glTF asks.
fn split(outer: Transform, inner: DAffine3, mirrors: bool) -> (Transform, DMat3) {
    let mirror = DVec3::new(if mirrors { -1.0 } else { 1.0 }, 1.0, 1.0);
    let (matrix, baked) = (outer.matrix() * inner, DMat3::from_diagonal(mirror));
    if inner.matrix3 == DMat3::IDENTITY {
        return (
            Transform { position: matrix.translation, scale: outer.scale * mirror, ..outer },
            baked,
        );
    }
    let axes = matrix.matrix3 * baked;
    let nearest = Transform::nearest(DAffine3 { matrix3: axes, ..matrix });
    if nearest.matrix().matrix3.abs_diff_eq(axes, 1e-5 * nearest.scale.abs().min_element()) {
        (nearest, baked)
    } else {
        (Transform { position: matrix.translation, ..Transform::IDENTITY }, matrix.matrix3)
    }
}

impl Nodes<'_> {
    /// The node of a light's parent, or of the model's node that it is tied to.
    pub fn parent_of(&self, light: &Light, export: &Export) -> Option<usize> {
        let of_model = || {
            let name = light.settings.text(&light::NODE)?;
            let model = self.models.iter().find(|model| Some(model.object.id) == light.parent)?;
            model.nodes
                [export.render_scene.models.get(&model.object.id)?.model.rig.node_named(name)?]
        };
        of_model().or_else(|| self.by_id.get(&light.parent?).copied())
    }
}

impl Document {
    /// Adds the exported objects with their ancestors. An export of the whole scene has the empty groups too.
    pub fn add_objects<'a>(
        &mut self,
        export: &Export<'a>,
        progress: &Progress,
    ) -> io::Result<Nodes<'a>> {
        let (scene, time) = (export.scene, export.render_scene.time);
        let hierarchy = Hierarchy::of(scene);
        let chunks = export.items.chunk_by(|a, b| a.object.id == b.object.id);
        let items = HashMap::<_, _>::from_iter(chunks.map(|items| (items[0].object.id, items)));
        let is_whole = export.camera.is_some();
        let mut is_wanted =
            Vec::from_iter(
                scene.objects.iter().zip(&hierarchy.is_shown).map(|(object, is_shown)| {
                    items.contains_key(&object.id) || is_whole && *is_shown
                }),
            );
        for &index in hierarchy.order.iter().rev() {
            hierarchy.parents[index]
                .into_iter()
                .for_each(|parent| is_wanted[parent] |= is_wanted[index]);
        }
        let parents = scene
            .objects
            .iter()
            .map(|object| object.parent)
            .chain(scene.lights().iter().map(|light| light.parent));
        let parents = HashSet::<_>::from_iter(parents.flatten());
        let tracks = scene.tracks_by_object();

        let mut nodes = Nodes::default();
        for object in hierarchy
            .order
            .iter()
            .filter(|index| is_wanted[**index])
            .map(|index| &*scene.objects[*index])
        {
            let id = object.id;
            let parent = object.parent.and_then(|parent| nodes.by_id.get(&parent).copied());
            let own = items.get(&id).copied().unwrap_or_default();
            let transform = object.transform_at(tracks.get(&id).map_or(&[], Vec::as_slice), time);
            let loaded = export
                .render_scene
                .models
                .get(&id)
                .filter(|loaded| !loaded.model.rig.nodes.is_empty());
            if let [item] = own
                && !(parents.contains(&id)
                    || tracks.contains_key(&id)
                    || transform.spins()
                    || loaded.is_some())
            {
                let (transform, baked) =
                    split(transform, item.instance.inner, item.instance.mirrors());
                let mesh = progress
                    .step(|| self.add_mesh(item, baked, progress))
                    .map_err(io::Error::other)??;
                let index = self.add_node(parent, node(object.name(), &transform));
                self.node(index)["mesh"] = mesh.into();
                continue;
            }
            let index = self.add_node(parent, node(object.name(), &transform));
            nodes.objects.push((object, index));
            nodes.by_id.insert(id, index);
            match loaded.filter(|_| !own.is_empty()) {
                Some(loaded) => nodes.models.push(self.add_model(
                    (object, index),
                    loaded,
                    own,
                    time,
                    progress,
                )?),
                None => own
                    .iter()
                    .try_for_each(|item| self.attach(index, item.instance.inner, item, progress))?,
            }
        }
        Ok(nodes)
    }

    /// Gives a node a rigid mesh, which lies at `offset` within it.
    fn attach(
        &mut self,
        holder: usize,
        offset: DAffine3,
        item: &Item,
        progress: &Progress,
    ) -> io::Result<()> {
        let (transform, baked) = split(Transform::IDENTITY, offset, item.instance.mirrors());
        let mesh =
            progress.step(|| self.add_mesh(item, baked, progress)).map_err(io::Error::other)??;
        let carrier = self.carrier(holder, &transform);
        self.node(carrier)["mesh"] = mesh.into();
        Ok(())
    }

    /// The node that takes a mesh at `offset` within `holder`: that itself if it can, or else a new child.
    fn carrier(&mut self, holder: usize, offset: &Transform) -> usize {
        if offset.matrix() == DAffine3::IDENTITY && self.node(holder).get("mesh").is_none() {
            return holder;
        }
        let name = self.node(holder)["name"].as_str().unwrap_or_default().to_owned();
        self.add_node(Some(holder), node(&name, offset))
    }

    fn add_model<'a>(
        &mut self,
        (object, holder): (&'a Object, usize),
        loaded: &'a LoadedModel,
        items: &[Item],
        time: f64,
        progress: &Progress,
    ) -> io::Result<ModelNodes<'a>> {
        let (rig, pose) = (&loaded.model.rig, loaded.pose(object, time));
        let root = self.carrier(holder, &Transform::nearest(loaded.object_from_model(object)));
        let mut model =
            ModelNodes { object, rig, nodes: vec![None; rig.nodes.len()], morphed: Vec::new() };
        let mut is_wanted = Vec::from_iter(rig.nodes.iter().map(|node| node.is_in_scene));
        for (joint, _) in rig.skins.iter().flat_map(|skin| &skin.joints) {
            rig.lineage(*joint).for_each(|index| is_wanted[index] = true);
        }
        for &index in rig.order.iter().filter(|index| is_wanted[**index]) {
            let parent = rig.nodes[index].parent.and_then(|parent| model.nodes[parent]);
            model.nodes[index] = Some(self.add_node(
                parent.or(Some(root)),
                node(&rig.nodes[index].name, &pose.transforms[index]),
            ));
        }

        let (mut skins, mut meshes) = (HashMap::new(), HashMap::new());
        for (item, of_model) in
            items.iter().filter_map(|item| Some((item, item.instance.of_model?)))
        {
            let (piece, source) =
                (&loaded.model.pieces[of_model.piece as usize], of_model.node as usize);
            let instance = &piece.instances[of_model.instance as usize];
            let holder = model.nodes[source].unwrap_or(root);
            let Some(deformation) = &piece.deformation else {
                self.attach(holder, piece.node_from_mesh(instance), item, progress)?;
                continue;
            };
            let known = meshes.get(&item.batch_index).copied();
            let add = || {
                known.map_or_else(
                    || {
                        self.add_deformable(
                            item,
                            &loaded.mesh_assets[piece.mesh],
                            deformation,
                            progress,
                        )
                    },
                    Ok,
                )
            };
            let mesh = progress.step(add).map_err(io::Error::other)??;
            meshes.insert(item.batch_index, mesh);
            let carrier = match deformation.skin {
                // No transform moves a skinned mesh, and the validator warns of one that has a parent.
                Some(skin) => {
                    let skin = *skins
                        .entry(skin)
                        .or_insert_with(|| self.add_skin(&rig.skins[skin], &model.nodes));
                    self.add_node(None, json!({ "name": rig.nodes[source].name, "skin": skin }))
                }
                None => self.carrier(
                    holder,
                    &instance
                        .offset
                        .as_deref()
                        .copied()
                        .map_or(Transform::IDENTITY, Transform::nearest),
                ),
            };
            self.node(carrier)["mesh"] = mesh.into();
            let count = deformation.targets.len();
            if count > 0 {
                self.node(carrier)["weights"] = pose.weights[source]
                    .iter()
                    .chain([0.0].iter().cycle())
                    .take(count)
                    .copied()
                    .collect();
                model.morphed.push((carrier, source, count));
            }
        }
        Ok(model)
    }
}
